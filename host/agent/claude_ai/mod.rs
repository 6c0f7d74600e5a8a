//! claude.ai's data export: what its conversations and their messages mean.

mod archive;
#[cfg(test)]
mod tests;
mod tools;

pub use archive::{is_export, is_part, listed_zips, read};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use crate::transcript::content::{self, Arguments, Content, Raw};
use crate::transcript::{
    Details, Format, Kind, Parent, Past, Record, Role, Transcript, fingerprint,
};

pub const ID: &str = "claude-ai";

/// The sender of a line that we add before an answer that replaces an earlier one.
const RETRY: &str = "vaulthook-retry";
/// The parent of a conversation's first message.
const ROOT: &str = "00000000-0000-4000-8000-000000000000";

static FORMAT: Format = Format {
    opening: r#"{"uuid":"#,
    skim: |_, _| false,
    parse,
    subagent: |_, _| None,
};

/// Lays a conversation out as a transcript: a line for each message, and then one for its name,
/// so that a later export with more messages or another name continues this one.
fn conversation(json: &RawValue) -> Result<Past> {
    #[derive(Deserialize)]
    struct Conversation<'a> {
        uuid: String,
        #[serde(borrow)]
        name: Raw<'a>,
        updated_at: Raw<'a>,
        chat_messages: Vec<&'a RawValue>,
    }
    let conversation: Conversation =
        serde_json::from_str(json.get()).context("it is not in claude.ai's format")?;
    let mut lines = String::with_capacity(json.get().len());
    let mut previous = None;
    for message in conversation.chat_messages {
        // The reader itself notices an edited prompt, but not a second answer to the same one.
        let link: Link = serde_json::from_str(message.get()).unwrap_or_default();
        if let (Some("assistant"), Some(id), Some(parent)) =
            (link.sender, link.uuid, link.parent_message_uuid)
            && parent != ROOT
            && previous.is_some_and(|previous| previous != parent)
        {
            let retry = json!({"uuid": format!("{id}.retry"), "sender": RETRY, "created_at": link.created_at});
            lines += &format!("{retry}\n");
        }
        previous = link.uuid;
        lines.extend(message.get().split('\n'));
        lines.push('\n');
    }
    lines.extend(conversation.name.map(|name| format!("{{\"name\":{name}}}")));
    Ok(Past {
        id: conversation.uuid,
        opened: None,
        changed: content::text(conversation.updated_at).parse().ok(),
        transcript: Transcript::in_memory(lines.into(), &FORMAT),
    })
}

/// A message's place in the conversation.
#[derive(Default, Deserialize)]
struct Link<'a> {
    uuid: Option<&'a str>,
    parent_message_uuid: Option<&'a str>,
    sender: Option<&'a str>,
    created_at: Option<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    name: Option<String>,
    uuid: Option<String>,
    parent_message_uuid: Option<&'a str>,
    sender: Option<&'a str>,
    created_at: Option<String>,
    text: Raw<'a>,
    content: Content<'a>,
    attachments: Option<Vec<Upload<'a>>>,
    files: Option<Vec<Upload<'a>>>,
}

#[derive(Deserialize)]
struct Upload<'a> {
    file_name: Option<String>,
    #[serde(borrow)]
    extracted_content: Raw<'a>,
}

fn parse(json: &str, record: &mut Record) -> serde_json::Result<()> {
    let message: Message = serde_json::from_str(json)?;
    record.id = message.uuid.clone().unwrap_or_default();
    record.time = (message.created_at.as_ref()).and_then(|time| time.parse().ok());
    record.parent = match message.parent_message_uuid {
        None => Parent::Unstated,
        Some(ROOT) => Parent::Start,
        Some(parent) => Parent::Record(fingerprint(parent)),
    };
    match message.sender {
        Some("human" | "user") => prompt(&message, record),
        Some(RETRY) => record.add_text(Kind::Rewind, String::new),
        Some("system") => record.add_text(Kind::Notice, || words(&message).join("\n\n")),
        Some(_) if message.content.blocks.is_empty() => {
            record.add_text(Kind::Assistant, || words(&message).concat());
        }
        Some(_) => answer(&message.content, record),
        None if message.uuid.is_some() || message.name.is_none() => {
            return Err(serde::de::Error::missing_field("sender"));
        }
        None => {
            record.facts.title = message.name.filter(|name| !name.trim().is_empty());
            record.facts.interactive = Some(true);
        }
    }
    Ok(())
}

/// `text` repeats the blocks, and is all that an old export has.
fn words(message: &Message) -> Vec<String> {
    let mut texts: Vec<_> = message.content.texts().collect();
    if texts.is_empty() {
        texts.push(content::text(message.text));
    }
    texts
}

fn prompt(message: &Message, record: &mut Record) {
    record.role = Role::Prompt;
    record.add(Kind::User, || {
        let (mut texts, mut details) = (words(message), Details::default());
        let uploads = || message.attachments.iter().chain(&message.files).flatten();
        for upload in uploads() {
            match upload.file_name.clone().unwrap_or_default() {
                name if is_paste(&name) => texts.push(content::text(upload.extracted_content)),
                name if details.attachments.contains(&name) => {}
                name => details.attachments.push(name),
            }
        }
        texts.retain(|text| !text.is_empty());
        if texts.is_empty() && details.attachments.is_empty() {
            (details.attachments).extend(uploads().map(|_| "unnamed file".into()));
        }
        (texts.join("\n\n"), details)
    });
}

/// A long paste is stored like a file, such as `paste-2.txt`, but is part of what was said.
fn is_paste(name: &str) -> bool {
    let mut letters = name.to_ascii_lowercase();
    letters.retain(char::is_alphabetic);
    let letters = letters.trim_end_matches("txt");
    name.is_empty() || ["paste", "pasted", "pastedtext", "pastedcontent"].contains(&letters)
}

fn answer(content: &Content, record: &mut Record) {
    // Older exports give calls no id. A result then follows its call.
    let mut call = String::new();
    for (index, block) in content.blocks.iter().enumerate() {
        match &*block.r#type {
            "thinking" => record.add_text(Kind::Thinking, || content::text(block.thinking)),
            "tool_use" => {
                call = (block.id.clone()).unwrap_or_else(|| format!("{}.{index}", record.id));
                let tool = block.name.as_deref().unwrap_or_default();
                let arguments = Arguments::new(block.input);
                record.add_call(tool, &call, || tools::subject(tool, &arguments));
                if let Some(text) = tools::text(tool, &arguments) {
                    record.add_text(Kind::Assistant, || text);
                }
            }
            "tool_result" => {
                let call = block.tool_use_id.as_deref().unwrap_or(&call);
                record.add_output(call, block.is_error == Some(true), || {
                    content::output(block.content)
                });
            }
            "text" | "voice_note" => record.add_text(Kind::Assistant, || content::text(block.text)),
            _ => {}
        }
    }
}
