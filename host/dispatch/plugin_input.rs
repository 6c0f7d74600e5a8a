//! An event as one plugin gets it.

use super::{Notice, Topic};
use crate::config::{Config, Entry, Manifest, Permission, schema};
use crate::event::{Event, Kind};
use crate::transcript::Redactor;
use anyhow::{Context, Result};
use serde_json::Value;

/// Converts a command's arguments to the types of its schema, and checks them. For a plugin that can
/// write, it also redacts those arguments and the project's name, which could end up in the vault.
pub fn for_plugin(
    event: &Event,
    config: &Config,
    entry: &Entry,
    manifest: &Manifest,
    notices: &mut Vec<Notice>,
) -> Result<Event> {
    let mut event = event.clone();
    let can_write = entry.authority.grants.can_write();
    // A guard compares paths with the project's folder, so it needs the real one.
    if can_write && !config.redact.is_empty() && !entry.authority.allows(Permission::Block) {
        let redactor = Redactor::new(&config.redact)?;
        redactor.remove_own(&mut event.session.project_dir);
        redactor.remove_own(&mut event.session.project_name);
    }
    if let Kind::Command(call) = &mut event.kind {
        let command = manifest.command(&call.name)?;
        let mut arguments = serde_json::from_str(&call.arguments)?;
        schema::coerce(&mut arguments, &command.arguments);
        schema::check(&arguments, &command.arguments).context("bad arguments")?;
        if can_write && !command.read_only {
            let as_sent = arguments.clone();
            redact(&mut arguments, &Redactor::new(&config.redact)?);
            notices.extend((arguments != as_sent).then(|| {
                Topic::Redacted.notice("secrets or private text were removed from the arguments")
            }));
        }
        call.arguments = arguments.to_string();
    }
    Ok(event)
}

fn redact(value: &mut Value, redactor: &Redactor) {
    match value {
        Value::String(text) => redactor.redact(text),
        Value::Array(items) => items.iter_mut().for_each(|item| redact(item, redactor)),
        Value::Object(fields) => fields.values_mut().for_each(|it| redact(it, redactor)),
        _ => {}
    }
}
