//! Tells a new session the open items in todo.md.

use serde::Deserialize;
use vaulthook_sdk::{Event, Kind, Result, optional, reply, settings, vault};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Settings {
    max_items: Option<usize>,
}

fn handle(event: Event) -> Result {
    match event.kind {
        Kind::SessionStart(_) => tell_open_items(),
        _ => Ok(()),
    }
}

fn tell_open_items() -> Result {
    let settings: Settings = settings()?;
    let note = optional(vault::read("todo.md"))?.unwrap_or_default();
    let items: Vec<_> = note
        .trim_start_matches('\u{feff}')
        .lines()
        .filter_map(|line| line.trim().strip_prefix("- [ ] "))
        .take(settings.max_items.unwrap_or(5))
        .collect();
    if !items.is_empty() {
        let text = format!("Open to-dos:\n- {}", items.join("\n- "));
        reply::context(&text, &vault::locate("todo.md")?, 100)?;
    }
    Ok(())
}
