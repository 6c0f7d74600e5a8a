//! A backfill's report, in words.

use super::report::{Paths, Report};
use crate::text::one_line;
use crate::user::Dirs;
use std::cmp::Reverse;
use std::path::Path;

/// How many items of one list are printed. `--json` has all.
const SHOWN: usize = 10;
/// Fewer scripted runs than this are not pointed out.
const MANY_SCRIPTED: usize = 10;

pub fn print(report: &Report, dirs: &Dirs) {
    let verb = match report.dry_run {
        true => "Would write",
        false => "Wrote",
    };
    for (vault, notes) in &report.notes {
        say!("{verb} in {}:", show(vault, dirs));
        list(notes.iter().map(|note| one_line(note, 1000)));
    }
    if !report.notices.is_empty() {
        say!("Notices:");
        list(report.notices.iter().map(|notice| one_line(notice, 1000)));
    }
    if !report.kept_out_files.is_empty() {
        say!("Kept out (to export one after all: `vaulthook backfill --include-kept-out FILE`):");
        list_files(&report.kept_out_files, dirs);
    }
    if !report.problems.is_empty() {
        match report.damaged {
            0 => say!("Not exported:"),
            _ => say!("Not exported, or only in part:"),
        }
        list_files(&report.problems, dirs);
    }
    print_counts(report);
    print_scripted(report, dirs);
}

fn print_counts(report: &Report) {
    let exported = match report.dry_run {
        true => "would be exported",
        false => "exported",
    };
    let counts = [
        (report.exported, exported),
        (report.unchanged, "with nothing new to export"),
        (
            report.damaged,
            "of the above with lines that cannot be read",
        ),
        (report.older, "older than --since"),
        (report.ignored, "in ignored projects"),
        (report.kept_out, "kept out"),
        (report.elsewhere, "for other vaults"),
        (
            report.no_vault,
            "with no vault; see `vaulthook vault --help`",
        ),
        (
            report.no_exporter,
            "for which the vault runs no exporter; see `vaulthook plugin list`",
        ),
        (report.empty, "passed over as no conversation"),
        (report.held, "held back"),
        (report.failed, "failed"),
        (
            report.gone,
            "still in an agent's list of prompts, but with the transcript already deleted",
        ),
    ];
    let counts: Vec<_> = counts.iter().filter(|(count, _)| *count > 0).collect();
    if counts.is_empty() {
        say!(
            "Found no past conversations. To read them from elsewhere, name their files or folders."
        );
    } else if report.exported + report.kept_out + report.notices.len() + report.problems.len() > 0 {
        say!();
    }
    for (count, what) in counts {
        say!("{count:>6} {what}");
    }
}

/// Says so if most conversations are scripted runs, as another tool's background sessions can far
/// outnumber the user's own.
fn print_scripted(report: &Report, dirs: &Dirs) {
    let (scripted, all) = (report.scripted.values().sum::<usize>(), report.exported);
    if scripted < MANY_SCRIPTED || scripted * 2 <= all {
        return;
    }
    say!("\n{scripted} of the {all} conversations are scripted runs. They ran in:");
    let mut folders = Vec::from_iter(&report.scripted);
    folders.sort_by_key(|(_, count)| Reverse(**count));
    let line = |(folder, count): (&String, _)| format!("{count:>4} {}", show(folder, dirs));
    list(folders.into_iter().map(line));
    say!("To keep a folder out, run `vaulthook vault ignore DIR`.");
    say!("To remove the notes that it already has, run `vaulthook erase --project DIR`.");
}

fn list_files(by_reason: &Paths, dirs: &Dirs) {
    let mut lines = Vec::new();
    for (reason, files) in by_reason {
        // One cause, such as a vault that is not mounted, can hold back thousands.
        let (reason, more) = (one_line(reason, 1000), files.len() - 1);
        let (named, others) = match more < SHOWN {
            true => (SHOWN, String::new()),
            false => (1, format!(" and {more} more")),
        };
        let files = files.iter().take(named).map(|file| show(file, dirs));
        lines.extend(files.map(|file| format!("{file}{others}: {reason}")));
    }
    list(lines.into_iter());
}

fn show(path: &str, dirs: &Dirs) -> String {
    dirs.show(Path::new(path))
}

fn list(items: impl ExactSizeIterator<Item = String>) {
    let hidden = items.len().saturating_sub(SHOWN);
    for item in items.take(SHOWN) {
        say!("  {item}");
    }
    if hidden > 0 {
        say!("  … and {hidden} more; --json lists all");
    }
}
