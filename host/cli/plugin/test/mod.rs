//! Runs a built plugin in the real sandbox against cases on disk.

mod case;
mod conversation;
mod event;
mod expectation;
mod observed;
mod played;
mod stage;
mod values;

use crate::files;
use crate::system::paths::with_slashes;
use crate::user::{Dirs, unused_code};
use anyhow::{Context, Result, ensure};
use case::Case;
use observed::Observed;
use stage::Stage;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  vaulthook plugin test guard.wasm                           Run every case in tests/
  vaulthook plugin test guard.wasm tests/new.toml --record   Keep what it does as the expectation

A case:
  [files]
  "todo.md" = "- [ ] Water the plants"

  [[event]]
  on = "session-start"
  expect.context = "Open to-dos:\n- Water the plants""#)]
pub struct Args {
    /// A .wasm file, or bundled:NAME
    plugin: String,
    /// Case files (.toml), or folders of them
    #[arg(default_value = "tests")]
    cases: Vec<PathBuf>,
    /// Write the replies and writes into the cases as their expectation
    #[arg(long)]
    record: bool,
    /// Show the plugin's log for cases that pass, too
    #[arg(long, short)]
    verbose: bool,
}

/// The verdict on a case that failed. The others are `ok` and `recorded`.
const FAILED: &str = "FAILED";

pub fn run(args: &Args) -> Result<()> {
    let paths = find_cases(&args.cases)?;
    let user = Dirs::find()?;
    let mut stage = Stage::new(&args.plugin, &user.cache)?;
    unused_code::remove(&user);

    let mut failures = 0;
    for path in &paths {
        let report = Case::read(path, &stage.plugin.manifest)
            .and_then(|case| judge(&case, &stage.play(&case)?, args));
        let (verdict, lines) = report.unwrap_or_else(|error| (FAILED, vec![format!("{error:#}")]));
        say!("{verdict:8} {}", with_slashes(path));
        lines.iter().for_each(|line| say!("  {line}"));
        failures += usize::from(verdict == FAILED);
    }
    if let Some(reason) = stage.host.cache_failure() {
        warn!("{reason}");
    }
    let total = paths.len();
    let unenforced = stage.plugin.manifest.unenforced_keywords();
    unenforced.iter().for_each(|keyword| warn!("{keyword}"));
    ensure!(failures == 0, "{failures} of {total} failed");
    say!("{total} of {total} passed");
    ensure!(
        unenforced.is_empty(),
        "its manifest has keywords that vaulthook does not enforce; take them out, and check those values in the plugin"
    );
    Ok(())
}

fn find_cases(places: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut cases = Vec::new();
    for place in places {
        let before = cases.len();
        let walk = walkdir::WalkDir::new(place).follow_links(true);
        // Names that start with a dot are skipped: editors keep their locks and backups under them.
        let entries = (walk.sort_by_file_name().into_iter()).filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        for entry in entries.filter(|_| place.exists()) {
            let path = entry?.into_path();
            let is_toml = (path.extension()).is_some_and(|end| end.eq_ignore_ascii_case("toml"));
            cases.extend((is_toml && path.is_file()).then_some(path));
        }
        ensure!(
            cases.len() > before,
            "found no cases in {}; a case is a .toml file, as `vaulthook plugin test --help` shows",
            with_slashes(place)
        );
    }
    Ok(cases)
}

/// The verdict on a case, and the lines that explain it.
fn judge(case: &Case, observed: &[Observed], args: &Args) -> Result<(&'static str, Vec<String>)> {
    let (mut passed, mut lines, mut recordings) = (true, Vec::new(), Vec::new());
    for (index, (event, seen)) in case.events.iter().zip(observed).enumerate() {
        let expected = event.expect.clone().unwrap_or_default();
        let problems = expected.problems(&seen.error, &seen.refused);
        let mut remarks = expected.effects.differences(&seen.effects);
        let differs = !remarks.is_empty() || event.expect.is_none();
        // A crash or a refusal is never recorded, and the events after one may depend on it.
        if !problems.is_empty() {
            passed = false;
            // After an error every expected effect is missing, which is not worth listing.
            remarks.retain(|_| seen.error.is_none());
            remarks.splice(..0, problems);
        } else if differs && args.record {
            recordings.push((index, &seen.effects));
        } else if differs {
            passed = false;
            let advice = "it has no `expect`; if this is right, run again with --record";
            remarks.extend(event.expect.is_none().then(|| advice.into()));
        }
        if !remarks.is_empty() || args.verbose {
            let skipped = "the plugin was not called, as its `tools` or `where` leave this out";
            remarks.extend((!seen.was_called).then(|| skipped.into()));
            remarks.extend(seen.log.iter().map(|line| format!("log: {line}")));
        }
        if !remarks.is_empty() {
            lines.push(format!("line {}, {}:", case.line_of_event(index), event.on));
            let indented = remarks.iter().flat_map(|remark| remark.lines());
            lines.extend(indented.map(|line| format!("  {line}")));
        }
    }
    if !passed || recordings.is_empty() {
        return Ok((if passed { "ok" } else { FAILED }, lines));
    }
    let text = expectation::record(&case.text, &recordings)?;
    files::replace(&case.path, text.as_bytes()).context("cannot record")?;
    Ok(("recorded", lines))
}
