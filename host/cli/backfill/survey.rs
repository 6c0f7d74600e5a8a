//! What the report says of a conversation itself, whichever plugins took it.

use crate::transcript::{Kind, Past};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Survey {
    pub interactive: Option<bool>,
    /// How many damaged lines it has.
    pub unreadable: usize,
}

impl Survey {
    /// Reads the conversation with all of its text skipped, so that none is unescaped or redacted.
    pub fn of(past: &Past) -> anyhow::Result<Self> {
        let skip = SKIPPED.map(|kind| kind.name().to_owned());
        let mut reader = past.transcript.open(None, &skip, &[])?;
        while !reader.next()?.is_empty() {}
        Ok(serde_json::from_str(&reader.info())?)
    }
}

const SKIPPED: [Kind; 10] = [
    Kind::User,
    Kind::Assistant,
    Kind::Thinking,
    Kind::ToolCall,
    Kind::ToolResult,
    Kind::ToolError,
    Kind::FileChange,
    Kind::Subagent,
    Kind::Notice,
    Kind::Summary,
];
