//! Claude Code's transcripts: what each kind of record means.

pub(super) mod files;
mod prompt;
mod results;
#[cfg(test)]
mod tests;

use crate::system::paths::{native, portable};
use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::Deserialize;

use crate::transcript::content::{self, Arguments, Block, Content, Raw};
use crate::transcript::{
    Call, Effect, Format, Kind, Parent, Record, Tokens, Transcript, fingerprint,
};

static FORMAT: Format = Format {
    opening: r#"{"parentUuid":"#,
    skim,
    parse,
    subagent: files::subagent,
};

pub fn at(path: PathBuf) -> Transcript {
    Transcript::in_file(path, files::locate)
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
    session_id: Raw<'a>,
    version: Raw<'a>,
    is_sidechain: Option<bool>,
    agent_id: Option<String>,
    cwd: Raw<'a>,
    git_branch: Option<String>,
    entrypoint: Option<&'a str>,
    message: Option<Message<'a>>,
    attachment: Option<Attachment<'a>>,
    content: Raw<'a>,
    tool_use_result: Raw<'a>,
    tool_denial_kind: Raw<'a>,
    tool_call_ended: Raw<'a>,
    permission_decision: Raw<'a>,
    #[serde(rename = "sourceToolUseID")]
    source_tool_use_id: Raw<'a>,
    operation: Raw<'a>,
    prompt_source: Raw<'a>,
    origin: Raw<'a>,
    turn_position: Raw<'a>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    custom_title: Raw<'a>,
    ai_title: Raw<'a>,
    summary: Raw<'a>,
    leaf_uuid: Raw<'a>,
    compact_metadata: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    id: Raw<'a>,
    model: Option<String>,
    #[serde(borrow)]
    content: Content<'a>,
    usage: Raw<'a>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: u64,
    output_tokens: u64,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attachment<'a> {
    r#type: &'a str,
    prompt: Raw<'a>,
    command_mode: Raw<'a>,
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
const BOOKKEEPING: [&str; 7] = [
    "api-request",
    "last-prompt",
    "file-history",
    "atis-latch",
    "call-started",
    "tools-used",
    "cost-state",
];

/// Before this version, a prompt that was typed during a turn is only in the queue's records.
const STORES_QUEUED: [u32; 3] = [2, 1, 97];

fn parse(json: &str, record: &mut Record) -> serde_json::Result<()> {
    let mut line: Line = serde_json::from_str(json)?;
    record.id = line.uuid.take().unwrap_or_default();
    record.stores_queued = content::parse(line.version).map(|version: &str| {
        let numbers = version.split('.').map_while(|it| it.parse::<u32>().ok());
        numbers.ge(STORES_QUEUED)
    });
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
        ("user", _) => {
            let blocks = message.content.blocks.iter();
            for result in blocks.filter(|block| block.r#type == "tool_result") {
                results::add(&line, result, record);
            }
            prompt::message(&line, &message.content, record);
        }
        ("assistant", _) => assistant(&line, message, record),
        ("attachment", _) => prompt::attachment(&line, record),
        ("queue-operation", _) => {
            record.name_by_place(json);
            record.is_queue_change = true;
            record.queueing = prompt::queueing(&line);
        }
        ("system", Some("local_command")) => prompt::local_command(line.content, record),
        ("system", Some("model_fallback")) => {
            record.add_text(Kind::Notice, || content::text(line.content));
        }
        ("system", Some("compact_boundary")) => {
            let estimate = Arguments::new(line.compact_metadata).get("postTokens");
            record.facts.context_tokens = estimate.or(Some(0));
        }
        ("custom-title", _) => record.facts.title = title(line.custom_title),
        ("ai-title", _) => record.facts.generated_title = title(line.ai_title),
        // Older clients write the titles of other sessions into whichever file is open.
        ("summary", _) => match content::parse::<&str>(line.leaf_uuid) {
            Some(leaf) => record.title_at = Some(fingerprint(leaf)).zip(title(line.summary)),
            None => record.facts.generated_title = title(line.summary),
        },
        ("system" | "progress", _) => {}
        // The client's bookkeeping names the session, and stands outside the chain of records.
        _ => record.is_foreign = line.session_id.is_none() || !record.id.is_empty(),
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
    let Message {
        id,
        model,
        content,
        usage,
    } = message;
    if let Some(usage) = content::parse::<Usage>(usage) {
        let tokens = Tokens {
            input: usage.input_tokens,
            output: usage.output_tokens,
            cache_read: usage.cache_read_input_tokens.unwrap_or(0),
            cache_write: usage.cache_creation_input_tokens.unwrap_or(0),
        };
        // Each block of a response is a record, and repeats its usage.
        record.report_usage(tokens, content::parse(id));
    }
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
    if !content.text.is_empty() {
        record.add_by_model(model.as_deref(), || content.text);
    }
    for block in &content.blocks {
        match &*block.r#type {
            "text" => record.add_by_model(model.as_deref(), || content::text(block.text)),
            "thinking" => record.add_text(Kind::Thinking, || content::text(block.thinking)),
            "tool_use" | "server_tool_use" => tool_call(line, block, record),
            _ => {}
        }
    }
    record.facts.model = model;
}

fn tool_call(line: &Line, block: &Block, record: &mut Record) {
    let tool = block.name.as_deref().unwrap_or_default();
    let arguments = || Arguments::new(block.input);
    let edit = |name, action| match arguments().get::<String>(name) {
        // The path is as the model wrote it.
        Some(path) => {
            let path =
                crate::files::normalize(&native(&content::text(line.cwd)).join(native(&path)));
            Effect::Edits(vec![(portable(&path), action)])
        }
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
    let argument = match &effect {
        Effect::Edits(edits) => edits[0].0.clone(),
        _ if tool == "ExitPlanMode" => String::new(),
        _ => arguments().main(),
    };
    record.begin_call(Call {
        id: block.id.clone().unwrap_or_default(),
        tool: tool.into(),
        argument,
        effect,
        ..Call::default()
    });
}
