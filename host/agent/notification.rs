//! Turns an agent's notification into the `needs-input` event.

use super::Payload;
use crate::event::{Kind, Wait};
use crate::transcript::Redactor;
use anyhow::Result;

/// Reads a `Notification` as Claude Code and Copilot CLI send it. `None` if nothing waits, as after
/// a login or when a background job is done.
pub fn decode(payload: &Payload) -> Result<Option<Kind>> {
    let message = payload.text("message");
    let reason = match payload.text("notification_type").as_str() {
        "permission_prompt" => "permission",
        "elicitation_dialog" => "question",
        "idle_prompt" => "idle",
        // Claude Code names the type from 2.0.37 on.
        "" if message.contains("permission") => "permission",
        "" if message.contains("waiting for your input") => "idle",
        _ => return Ok(None),
    };
    needs_input(reason, message).map(Some)
}

/// A message can quote a command, and the plugins that get it have not been allowed to see secrets.
pub fn needs_input(reason: &str, mut message: String) -> Result<Kind> {
    Redactor::new(&[])?.redact(&mut message);
    let reason = reason.into();
    Ok(Kind::NeedsInput(Wait { reason, message }))
}
