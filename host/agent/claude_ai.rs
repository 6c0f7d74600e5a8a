//! claude.ai's data export: a zip whose `conversations.json` holds all conversations in one array.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::transcript::content::{self, Arguments, Block, Content, Raw};
use crate::transcript::{
    Details, Format, Kind, Parent, Past, Record, Role, Transcript, fingerprint,
};

pub const ID: &str = "claude-ai";
pub const FILE_NAME: &str = "conversations.json";

const BOM: &str = "\u{feff}";
/// The parent of a conversation's first message.
const ROOT: &str = "00000000-0000-4000-8000-000000000000";

static FORMAT: Format = Format {
    opening: r#"{"uuid":"#,
    skim: |_, _| false,
    parse,
    subagent: |_, _| None,
};

/// Whether a file is a zip or a JSON array, whatever it is called.
pub fn is_export(path: &Path) -> Result<bool> {
    let mut file = BufReader::new(File::open(path)?);
    let start = String::from_utf8_lossy(file.fill_buf()?);
    Ok(start.starts_with("PK") || start.trim_start_matches(BOM).trim_start().starts_with('['))
}

/// Hands over each conversation in a zip or JSON file, holding only one in memory at a time.
pub fn read(path: &Path, each: impl FnMut(Result<Past>)) -> Result<()> {
    let mut file = BufReader::new(File::open(path)?);
    if !file.fill_buf()?.starts_with(b"PK") {
        return read_array(file, each);
    }
    let mut zip = zip::ZipArchive::new(file).context("the zip is damaged; download it again")?;
    let is_list = |index: &usize| {
        let name = zip.name_for_index(*index).and_then(Result::ok);
        name.is_some_and(|name| name.rsplit('/').next() == Some(FILE_NAME))
    };
    let index = ((0..zip.len()).find(is_list))
        .with_context(|| format!("it holds no {FILE_NAME}, so it is not a claude.ai export"))?;
    read_array(zip.by_index(index)?, each)
}

fn read_array(json: impl Read, each: impl FnMut(Result<Past>)) -> Result<()> {
    struct Conversations<F>(F);

    impl<'de, F: FnMut(Result<Past>)> Visitor<'de> for Conversations<F> {
        type Value = ();

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("claude.ai's list of conversations")
        }

        fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
            let mut number = 0;
            while let Some(json) = list.next_element::<Box<RawValue>>()? {
                number += 1;
                (self.0)(conversation(&json).with_context(|| format!("conversation {number}")));
            }
            Ok(())
        }
    }

    let mut json = BufReader::with_capacity(1 << 16, json);
    if json.fill_buf()?.starts_with(BOM.as_bytes()) {
        json.consume(BOM.len());
    }
    (serde_json::Deserializer::from_reader(json).deserialize_seq(Conversations(each)))
        .context("the export is cut short or damaged; download it again")
}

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
    for message in conversation.chat_messages {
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
        Some(_) if message.content.blocks.is_empty() => {
            record.add_text(Kind::Assistant, || content::text(message.text));
        }
        Some(_) => (message.content.blocks.iter()).for_each(|block| answer(block, record)),
        None => {
            record.facts.title = message.name.filter(|name| !name.trim().is_empty());
            record.facts.interactive = Some(true);
        }
    }
    Ok(())
}

fn prompt(message: &Message, record: &mut Record) {
    record.role = Role::Prompt;
    record.add(Kind::User, || {
        let mut texts: Vec<_> = message.content.texts().collect();
        if texts.is_empty() {
            texts.push(content::text(message.text));
        }
        let mut details = Details::default();
        for upload in message.attachments.iter().chain(&message.files).flatten() {
            match upload.file_name.clone().unwrap_or_default() {
                // A long paste is stored like a file, but is part of what was said.
                name if name.is_empty() || name == "paste.txt" => {
                    texts.push(content::text(upload.extracted_content));
                }
                name if details.attachments.last() == Some(&name) => {}
                name => details.attachments.push(name),
            }
        }
        texts.retain(|text| !text.is_empty());
        (texts.join("\n\n"), details)
    });
}

fn answer(block: &Block, record: &mut Record) {
    let call = (block.id.as_deref().or(block.tool_use_id.as_deref())).unwrap_or_default();
    match &*block.r#type {
        "text" => record.add_text(Kind::Assistant, || content::text(block.text)),
        "thinking" => record.add_text(Kind::Thinking, || content::text(block.thinking)),
        "tool_use" if block.name.as_deref() == Some("artifacts") => {
            let arguments = Arguments::new(block.input);
            let title = || arguments.get("title").or_else(|| arguments.get("id"));
            record.add_call("artifacts", call, || title().unwrap_or_default());
            record.add_text(Kind::Assistant, || artifact(&arguments).unwrap_or_default());
        }
        "tool_use" => {
            let main = || Arguments::new(block.input).main();
            record.add_call(block.name.as_deref().unwrap_or_default(), call, main);
        }
        "tool_result" => {
            record.add_output(call, block.is_error == Some(true), || {
                content::output(block.content)
            });
        }
        _ => {}
    }
}

/// An artifact is often the whole answer, although it travels as an argument.
fn artifact(arguments: &Arguments) -> Option<String> {
    let text: String = arguments.get("content")?;
    if arguments.get("type") == Some("text/markdown") {
        return Some(text);
    }
    let longest_run = text.split(|letter| letter != '`').map(str::len).max();
    let fence = "`".repeat(3.max(longest_run? + 1));
    let language = arguments.get::<&str>("language").unwrap_or_default();
    Some(format!("{fence}{language}\n{}\n{fence}", text.trim_end()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::transcript::testing::Reading;

    #[test]
    fn messages_of_old_and_new_exports_become_entries() {
        let artifact = json!({"title": "Sum", "language": "py", "content": "x = '```'\n"});
        let list = json!([{"uuid": "c", "name": "Sums", "chat_messages": [
            {"uuid": "1", "sender": "human", "text": "Old", "attachments": [
                {"file_name": "a.pdf", "extracted_content": "long"},
                {"file_name": "", "extracted_content": "Pasted"},
            ]},
            {"uuid": "2", "sender": "assistant", "text": "Plain", "content": null},
            {"uuid": "3", "parent_message_uuid": ROOT, "sender": "human", "text": "New",
             "content": [{"type": "text", "text": "New"}]},
            {"uuid": "4", "sender": "assistant", "text": "Repeats the blocks", "content": [
                {"type": "thinking", "thinking": "Hm"},
                {"type": "tool_use", "name": "artifacts", "input": artifact},
                {"type": "tool_result", "content": [{"type": "text", "text": "OK"}]},
            ]},
        ]}]);
        let mut found = Vec::new();
        read_array(format!("\u{feff}{list:#}").as_bytes(), |past| {
            found.push(past.unwrap())
        })
        .unwrap();
        let reading = Reading::of(&found[0].transcript, &[]);
        assert_eq!(
            reading.short(),
            [
                "user: Old\n\nPasted",
                "assistant: Plain",
                "rewind: ",
                "user: New",
                "thinking: Hm",
                "tool-call: Sum",
                "assistant: ````py\nx = '```'\n````",
                "tool-result: OK",
            ]
        );
        assert_eq!(reading.entries[0].details, r#"{"attachments":["a.pdf"]}"#);
        assert_eq!(reading.info["title"], "Sums");
    }
}
