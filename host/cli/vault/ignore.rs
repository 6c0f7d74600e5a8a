//! Leaves projects out, and says what has already been exported from them.

use crate::cli::recorded::{self, Recorded};
use crate::dispatch::Host;
use crate::files::quoted;
use crate::routing::Rule;
use crate::text::count;
use crate::user::Registry;
use anyhow::Result;
use std::path::PathBuf;

/// How many notes are named. `erase` shows them all.
const SHOWN: usize = 10;

pub fn run(host: &Host, typed: &[PathBuf]) -> Result<()> {
    let dirs = &host.dirs;
    let names = (typed.iter()).map(|typed| recorded::folders_or_patterns(typed, &dirs.home));
    let names = names.collect::<Result<Vec<_>>>()?.concat();
    Registry::update(dirs, |registry| {
        registry.routes.retain(|routed, _| !names.contains(routed));
        registry.ignored.extend(names.iter().cloned());
        Ok(())
    })?;
    for name in &names {
        say!("Nothing runs for sessions in {}.", dirs.show(name));
    }
    if typed.len() > 1 {
        say!("If your shell expanded a pattern, quote it: then it also covers folders made later.");
    }

    let rules: Vec<_> = names.iter().map(|name| Rule::new(name)).collect();
    let mut recorded = Recorded::find(host, None);
    recorded.keep_from(host, &rules);
    let notes = &recorded.notes;
    if !notes.is_empty() {
        let number = count(notes.len(), "note");
        say!("\nAlready exported from there: {number}");
        recorded::list(host, &notes[..notes.len().min(SHOWN)]);
        if notes.len() > SHOWN {
            say!("  … and {} more", notes.len() - SHOWN);
        }
        let project = match (&names[..], typed) {
            ([name], _) | (_, [name]) => quoted(name),
            _ => "DIR".into(),
        };
        say!("To review and remove them: vaulthook erase --project {project}");
    }
    Ok(())
}
