//! An event as one plugin gets it.

use crate::config::{self, Entry, Manifest, schema};
use crate::interface::{Event, Kind};
use anyhow::{Context, Result};
use std::sync::Arc;

/// A command's arguments are converted to the types of its schema, and checked.
pub fn for_plugin(event: &Arc<Event>, _entry: &Entry, manifest: &Manifest) -> Result<Arc<Event>> {
    let mut event = event.clone();
    if let Kind::Command(call) = &event.kind {
        let schema = &manifest.command(&call.name)?.arguments;
        let mut arguments = serde_json::from_str(&call.arguments)?;
        config::coerce(&mut arguments, schema);
        schema::check(&arguments, schema).context("bad arguments")?;
        if let Kind::Command(call) = &mut Arc::make_mut(&mut event).kind {
            call.arguments = arguments.to_string();
        }
    }
    Ok(event)
}
