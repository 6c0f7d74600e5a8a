//! Claude Code's transcripts: what each kind of record means.

mod subagents;
#[cfg(test)]
mod tests;
mod user;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::Deserialize;

use crate::files;
use crate::transcript::content::{self, Arguments, Block, Content, Raw};
use crate::transcript::{Details, Effect, Format, Kind, Parent, Record, Transcript, fingerprint};

static FORMAT: Format = Format {
    opening: r#"{"parentUuid":"#,
    skim,
    parse,
    subagent: subagents::locate,
};

pub fn at(path: PathBuf) -> Transcript {
    Transcript::in_file(path, &FORMAT)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    #[serde(borrow)]
    r#type: Cow<'a, str>,
    subtype: Option<&'a str>,
    uuid: Option<String>,
    parent_uuid: Option<&'a str>,
    timestamp: Option<&'a str>,
    is_sidechain: Option<bool>,
    agent_id: Option<String>,
    cwd: Raw<'a>,
    git_branch: Option<String>,
    entrypoint: Option<&'a str>,
    message: Option<Message<'a>>,
    attachment: Option<Attachment<'a>>,
    content: Raw<'a>,
    tool_use_result: Raw<'a>,
    origin: Raw<'a>,
    turn_position: Raw<'a>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    custom_title: Raw<'a>,
    ai_title: Raw<'a>,
    summary: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    model: Option<String>,
    #[serde(borrow)]
    content: Content<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attachment<'a> {
    r#type: &'a str,
    prompt: Raw<'a>,
    origin: Raw<'a>,
    is_meta: Option<bool>,
}

/// Four fifths of a transcript are copies of requests, and attachments that only link the chain.
fn skim(line: &[u8], record: &mut Record) -> bool {
    static ID: LazyLock<Finder> =
        LazyLock::new(|| Finder::new(r#"},"type":"attachment","uuid":""#));
    fn string(text: &[u8]) -> Option<(&[u8], &[u8])> {
        memchr::memchr(b'"', text).map(|end| (&text[..end], &text[end + 1..]))
    }
    let mut link = || {
        let (parent, rest) = string(line.strip_prefix(br#"{"parentUuid":""#)?)?;
        let rest = rest.strip_prefix(br#","isSidechain":false,"attachment":{"type":""#)?;
        let (_, rest) = string(rest).filter(|(kind, _)| *kind != b"queued_command")?;
        let (id, _) = string(&rest[ID.find(rest)? + ID.needle().len()..])?;
        record.id = str::from_utf8(id).ok()?.into();
        record.parent = Parent::Record(fingerprint(parent));
        Some(())
    };
    match line.strip_prefix(br#"{"type":""#) {
        Some(kind) => (BOOKKEEPING.iter()).any(|name| kind.starts_with(name.as_bytes())),
        None => link().is_some(),
    }
}

/// The beginnings of the bulky and the frequent types that are outside the chain of records.
const BOOKKEEPING: [&str; 8] = [
    "api-request",
    "queue-operation",
    "last-prompt",
    "file-history",
    "atis-latch",
    "call-started",
    "tools-used",
    "cost-state",
];

fn parse(json: &str, record: &mut Record) -> serde_json::Result<()> {
    let mut line: Line = serde_json::from_str(json)?;
    record.id = line.uuid.take().unwrap_or_default();
    if let Some(parent) = line.parent_uuid {
        record.parent = Parent::Record(fingerprint(parent));
    }
    record.time = line.timestamp.and_then(|time| time.parse().ok());
    if line.is_sidechain == Some(true) {
        record.subagent = line.agent_id.take().or_else(|| Some("sidechain".into()));
    }
    let title = |raw| Some(content::text(raw)).filter(|title| !title.trim().is_empty());
    let message = line.message.take().unwrap_or_default();
    match (&*line.r#type, line.subtype) {
        ("user", _) => user::message(&line, &message.content, record),
        ("assistant", _) => assistant(&line, message, record),
        ("attachment", _) => user::attachment(&line, record),
        ("system", Some("local_command")) => user::local_command(line.content, record),
        ("system", Some("model_fallback")) => {
            record.add_text(Kind::Notice, || content::text(line.content));
        }
        ("custom-title", _) => record.facts.title = title(line.custom_title),
        ("ai-title", _) => record.facts.generated_title = title(line.ai_title),
        ("summary", _) => record.facts.generated_title = title(line.summary),
        _ => {}
    }
    if record.subagent.is_some() {
        record.facts = Default::default();
    } else if matches!(&*line.r#type, "user" | "assistant") {
        // The client writes "HEAD" outside a repository.
        record.facts.branch = (line.git_branch).filter(|name| !matches!(&**name, "" | "HEAD"));
        record.facts.interactive = line.entrypoint.map(|name| !name.starts_with("sdk"));
    }
    Ok(())
}

fn assistant(line: &Line, message: Message, record: &mut Record) {
    let Message { model, content } = message;
    if line.is_api_error_message == Some(true) {
        return record.add_text(Kind::Error, || content.flatten().0);
    }
    if model.as_deref() == Some("<synthetic>") {
        let (text, _) = content.flatten();
        return match text.as_str() {
            "No response requested." => {}
            _ if text.starts_with("API Error") => record.add_text(Kind::Error, || text),
            _ => record.add_text(Kind::Notice, || text),
        };
    }
    let by_model = |text| {
        let details = Details {
            model: model.clone(),
            ..Details::default()
        };
        (text, details)
    };
    if !content.text.is_empty() {
        record.add(Kind::Assistant, || by_model(content.text));
    }
    for block in &content.blocks {
        match &*block.r#type {
            "text" => record.add(Kind::Assistant, || by_model(content::text(block.text))),
            "thinking" => record.add_text(Kind::Thinking, || content::text(block.thinking)),
            "tool_use" | "server_tool_use" => tool_call(line, block, record),
            _ => {}
        }
    }
    record.facts.model = model;
}

fn tool_call(line: &Line, block: &Block, record: &mut Record) {
    let tool = block.name.as_deref().unwrap_or_default();
    let call = block.id.clone().unwrap_or_default();
    let arguments = || Arguments::new(block.input);
    let edit = |name, action| match arguments().get::<PathBuf>(name) {
        // The path is as the model wrote it.
        Some(path) => Effect::Edit {
            path: files::normalize(&Path::new(&content::text(line.cwd)).join(path))
                .display()
                .to_string(),
            action,
        },
        None => Effect::None,
    };
    let effect = match tool {
        "Write" => edit("file_path", "write"),
        "Edit" | "MultiEdit" => edit("file_path", "change"),
        "NotebookEdit" => edit("notebook_path", "change"),
        "Agent" | "Task" => Effect::Delegation,
        _ => Effect::None,
    };
    // A plan is written for the user to read, although it travels as an argument.
    if tool == "ExitPlanMode" {
        record.add_text(Kind::Assistant, || {
            arguments().get("plan").unwrap_or_default()
        });
    }
    record.add_call(tool, &call, || match &effect {
        Effect::Edit { path, .. } => path.clone(),
        _ if tool == "ExitPlanMode" => String::new(),
        _ => arguments().main(),
    });
    record.calls.push((call, effect));
}
