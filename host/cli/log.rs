//! Shows the log: what ran, how long it took, what it wrote and what it was refused.

use super::target::Target;
use super::terminal;
use crate::event::Kind;
use crate::text::{bare_id, one_line, shorten, suggestion};
use crate::user::Dirs;
use crate::user::log::{self, Record, Status};
use anyhow::{Context, Result, bail};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime, civil};

#[derive(clap::Args)]
#[command(after_help = "\
Without --vault, the runs of all vaults are shown.

Examples:
  vaulthook log --failed
  vaulthook log --plugin NAME --since 2h")]
pub struct Args {
    /// Only this plugin, by its name in vaulthook.toml
    #[arg(long, value_name = "NAME")]
    plugin: Option<String>,
    /// Only this event
    #[arg(long, value_parser = Kind::NAMES, ignore_case = true)]
    event: Option<String>,
    /// Only the sessions whose id starts with this
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Only what failed, was skipped or was refused something
    #[arg(long)]
    failed: bool,
    /// Only from this time on: 30m, 2h, 3d, 2026-05-04 or "2026-05-04 09:30"
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<Timestamp>,
    /// How many of the newest runs to show
    #[arg(short = 'n', value_name = "COUNT", default_value_t = 20)]
    count: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let (dirs, vault) = (Dirs::find()?, target.named());
    let all = log::read(&dirs)?;
    let in_vault = |record: &&Record| vault.is_none() || record.vault == vault;
    let matching = Vec::from_iter(all.iter().filter(in_vault).filter(|it| args.selects(it)));
    let (earlier, shown) = matching.split_at(matching.len().saturating_sub(args.count));
    if args.json {
        return terminal::json(&shown);
    }
    if all.is_empty() {
        say!("No plugin has run yet. If one should have, run `vaulthook doctor`.");
    } else if matching.is_empty() {
        say!("Nothing in the log matches{}", args.hint(&all));
    } else if !earlier.is_empty() {
        say!("({} earlier; show more with -n)", earlier.len());
    }
    print(&dirs, shown);
    Ok(())
}

impl Args {
    fn selects(&self, record: &Record) -> bool {
        (self.plugin.is_none() || record.plugin == self.plugin)
            && (self.event.as_ref()).is_none_or(|event| event.eq_ignore_ascii_case(&record.event))
            && (self.session.as_ref()).is_none_or(|id| {
                [&record.session, bare_id(&record.session)]
                    .iter()
                    .any(|it| it.starts_with(id))
            })
            && self.since.is_none_or(|since| record.time >= since)
            && (!self.failed || record.went_wrong())
    }

    /// Ends the line that says that nothing matches. It points out a mistyped name, which would
    /// otherwise look like a plugin that had no trouble.
    fn hint(&self, all: &[Record]) -> String {
        let names: std::collections::BTreeSet<_> =
            all.iter().filter_map(|it| it.plugin.as_deref()).collect();
        match self.plugin.as_deref().filter(|name| !names.contains(name)) {
            Some(name) => format!(": no plugin `{name}` has run; {}", suggestion(name, names)),
            None => ".".into(),
        }
    }
}

/// A heading for each stretch of one session, a line for each run, and its details below that.
fn print(dirs: &Dirs, records: &[&Record]) {
    let zone = TimeZone::system();
    let event = |record: &Record| match &record.subject {
        Some(subject) => format!("{} {}", record.event, one_line(subject, 40)),
        None => record.event.clone(),
    };
    let plugin = |record: &Record| record.plugin.clone().unwrap_or("vaulthook".into());
    let event_width = terminal::width(records.iter().map(|it| event(it)));
    let plugin_width = terminal::width(records.iter().map(|it| plugin(it)));
    let mut last_heading = String::new();
    for record in records {
        let time = record.time.to_zoned_datetime(zone.clone());
        let mut heading = vec![time.date().to_string()];
        heading.extend(record.vault.as_deref().map(|vault| dirs.show(vault)));
        heading.extend([
            record.agent.clone(),
            shorten(bare_id(&record.session), 8).0.into(),
        ]);
        heading.retain(|part| !part.is_empty());
        let heading = heading.join("  ");
        if heading != last_heading {
            say!("{heading}");
            last_heading = heading;
        }
        let outcome = match record.outcome {
            Status::Ok if record.replies.is_empty() => "ok".into(),
            Status::Ok => format!("ok: {}", record.replies.join(", ")),
            Status::Failed => "FAILED".into(),
            Status::Skipped => "SKIPPED".into(),
        };
        say!(
            "  {}  {:event_width$}  {:plugin_width$} {:>7.1} ms  {outcome}",
            time.strftime("%H:%M:%S"),
            event(record),
            plugin(record),
            record.ms
        );
        let program = record.program.as_ref();
        let program = program.map(|it| format!("{} after {} ms", it.ending, it.ms));
        for (label, lines) in [
            ("program", program.as_slice()),
            ("error", record.error.as_slice()),
            ("refused", &record.refused),
            ("wrote", &record.written),
            ("log", &record.log),
        ] {
            for line in lines {
                say!("            {label}: {}", one_line(line, 1000));
            }
        }
    }
}

fn parse_time(text: &str) -> Result<Timestamp> {
    if let Ok(exact) = text.parse() {
        Ok(exact)
    } else if let Ok(local) = text.parse::<civil::DateTime>() {
        Ok(local.to_zoned_datetime(TimeZone::system())?.timestamp())
    } else if let Ok(span) = text.parse::<Span>() {
        let then = ZonedDateTime::now().checked_sub(span.abs());
        Ok(then.context("that is too long ago")?.timestamp())
    } else {
        bail!("write a span such as 30m, 2h or 3d, or a date such as 2026-05-04")
    }
}
