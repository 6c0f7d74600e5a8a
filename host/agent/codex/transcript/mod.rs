//! Codex's transcripts, of which there are three generations.
//!
//! Until September 2025 each line is a bare item of the model's view. Later lines wrap such an item,
//! or an event that says what the user saw. Current lines are numbered, and their events are finished
//! items. Migrating a transcript numbers its lines, but leaves most tool calls without an item.

mod calls;
pub(super) mod files;
mod prompt;
#[cfg(test)]
mod tests;
mod usage;

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::transcript::content::{self, Arguments, Content, Raw};
use crate::transcript::{Format, Kind, Parent, Record, Role, Transcript, fingerprint};

static FORMAT: Format = Format {
    opening: r#"{"timestamp":"#,
    skim,
    parse: |json, record| parse(json, true, record),
    subagent: |_, _| None,
};

/// For a transcript whose messages are only in the model's view.
static WITHOUT_EVENTS: Format = Format {
    parse: |json, record| parse(json, false, record),
    ..FORMAT
};

pub fn at(path: PathBuf) -> Transcript {
    Transcript::in_file(path, files::locate)
}

#[derive(Deserialize)]
struct Line<'a> {
    timestamp: Option<&'a str>,
    /// Only transcripts that list items number their lines.
    ordinal: Raw<'a>,
    #[serde(default)]
    r#type: &'a str,
    payload: Option<Item<'a>>,
}

/// The fields of all payloads and items. Their shapes differ by type, so each is parsed on use.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Item<'a> {
    r#type: &'a str,
    item: Option<Box<Item<'a>>>,
    id: Raw<'a>,
    call_id: Raw<'a>,
    status: Raw<'a>,
    success: Raw<'a>,
    content: Raw<'a>,
    message: Raw<'a>,
    text: Raw<'a>,
    images: Raw<'a>,
    summary_text: Raw<'a>,
    raw_content: Raw<'a>,
    command: Raw<'a>,
    aggregated_output: Raw<'a>,
    changes: Raw<'a>,
    stdout: Raw<'a>,
    stderr: Raw<'a>,
    server: Raw<'a>,
    tool: Raw<'a>,
    name: Raw<'a>,
    arguments: Raw<'a>,
    input: Raw<'a>,
    output: Raw<'a>,
    result: Raw<'a>,
    error: Raw<'a>,
    query: Raw<'a>,
    path: Raw<'a>,
    prompt: Raw<'a>,
    reason: Raw<'a>,
    model: Raw<'a>,
    source: Raw<'a>,
    git: Raw<'a>,
    history_base: Raw<'a>,
    cwd: Raw<'a>,
    role: Raw<'a>,
    kind: Raw<'a>,
    action: Raw<'a>,
    summary: Raw<'a>,
    fragments: Raw<'a>,
    local_images: Raw<'a>,
    thread_name: Raw<'a>,
    user_facing_hint: Raw<'a>,
    info: Raw<'a>,
}

/// In a transcript with items, the model's view repeats the messages, which are most of the bytes.
fn skim(line: &[u8], _: &mut Record) -> bool {
    let head = &line[..line.len().min(128)];
    let mut fields = head.splitn(3, |&byte| byte == b',').skip(1);
    let is_numbered = (fields.next()).is_some_and(|field| field.starts_with(br#""ordinal":"#));
    let repeats = [
        r#""type":"response_item","payload":{"type":"message""#,
        r#""type":"response_item","payload":{"type":"reasoning""#,
        r#""type":"world_state""#,
        r#""type":"token_usage_record""#,
    ];
    let is_repeat = |rest: &[u8]| repeats.iter().any(|it| rest.starts_with(it.as_bytes()));
    is_numbered && fields.next().is_some_and(is_repeat)
}

fn parse(json: &str, has_events: bool, record: &mut Record) -> serde_json::Result<()> {
    let line: Line = serde_json::from_str(json)?;
    record.time = line.timestamp.and_then(|time| time.parse().ok());
    let Some(payload) = &line.payload else {
        return bare(json, record);
    };
    let has_items = line.ordinal.is_some();
    match (line.r#type, &payload.item) {
        ("session_meta", _) => {
            let source = content::parse::<&str>(payload.source);
            // The first clients to write this line did not state a source.
            let is_scripted =
                payload.source.is_some() && matches!(source, None | Some("exec" | "mcp"));
            record.facts.interactive = Some(!is_scripted);
            record.facts.branch = Arguments::new(payload.git).get("branch");
            record.facts.folder = content::parse(payload.cwd);
            if payload.history_base.is_some() || content::parse(line.ordinal) == Some(0) {
                begin_file(json, payload, record);
            }
        }
        ("turn_context", _) => {
            record.facts.model = content::parse(payload.model);
            record.facts.folder = content::parse(payload.cwd);
        }
        ("compacted", _) => {
            record.add_text(Kind::Summary, || content::text(payload.message));
            record.facts.context_tokens = Some(0);
        }
        ("event_msg", Some(finished)) if payload.r#type == "item_completed" => {
            // A model's ids need not be unique beyond one request.
            let time = line.timestamp.unwrap_or_default();
            let id = format!("{time} {}", content::text(finished.id));
            record.id = format!("{:x}", fingerprint(id));
            item(finished, record);
        }
        ("event_msg", _) if !has_events && payload.r#type.starts_with("agent_") => {}
        ("event_msg", _) => event(payload, record),
        ("response_item", _) if has_events => model_call(payload, has_items, record),
        ("response_item", _) => model_view(payload, record),
        _ => {}
    }
    Ok(())
}

/// Reads a numbered transcript's first line. Any turns before it are in the file that a rewind left
/// behind.
fn begin_file(json: &str, head: &Item, record: &mut Record) {
    record.id = format!("{:x}", fingerprint(json.trim()));
    (record.parent, record.role) = (Parent::Start, Role::LocalCommand);
    if head.history_base.is_some() && record.is_first() {
        let notice = "What came before this point is in another transcript.";
        record.add_text(Kind::Notice, || notice.into());
    }
}

/// A line of the first generation, which has neither a time nor an id.
fn bare(json: &str, record: &mut Record) -> serde_json::Result<()> {
    let item: Item = serde_json::from_str(json)?;
    if item.r#type.is_empty() && item.id.is_some() && record.time.is_some() {
        record.facts.branch = Arguments::new(item.git).get("branch");
        record.name_by_place(json);
        return Ok(());
    }
    model_view(&item, record);
    record.is_foreign = record.is_empty();
    if !record.is_foreign {
        record.name_by_place(json);
    }
    Ok(())
}

fn item(item: &Item, record: &mut Record) {
    match item.r#type {
        "UserMessage" => user_message(item.content, record),
        "AgentMessage" => record.add_text(Kind::Assistant, || content::output(item.content).0),
        "Plan" => record.add_text(Kind::Assistant, || content::text(item.text)),
        "Reasoning" => record.add_text(Kind::Thinking, || {
            let parts = [item.summary_text, item.raw_content].map(content::parse::<Vec<String>>);
            let parts: Vec<_> = parts.into_iter().flatten().flatten().collect();
            parts.join("\n\n")
        }),
        "HookPrompt" => record.add_text(Kind::Notice, || content::output(item.fragments).0),
        "EnteredReviewMode" | "ExitedReviewMode" => event(item, record),
        _ => calls::run(item, record),
    }
}

fn event(event: &Item, record: &mut Record) {
    match event.r#type {
        "turn_aborted" if content::parse(event.reason) == Some("interrupted") => {
            record.add_text(Kind::Interruption, String::new);
        }
        "token_count" => usage::add(event.info, record),
        "thread_rolled_back" => record.add_text(Kind::Rewind, String::new),
        "thread_name_updated" => record.facts.generated_title = content::parse(event.thread_name),
        "error" => record.add_text(Kind::Error, || content::text(event.message)),
        "task_complete" => {
            if let Some(message) = Arguments::new(event.error).get("message") {
                record.add_text(Kind::Error, || message);
            }
        }
        "entered_review_mode" | "EnteredReviewMode" => {
            prompt::review(&content::text(event.user_facing_hint), record);
        }
        // This empty entry shows that the next prompt is no longer the review's.
        "exited_review_mode" | "ExitedReviewMode" => record.add_text(Kind::Notice, String::new),
        // The events below occur only in transcripts without items.
        "user_message" => {
            let count = |list| content::parse::<Vec<&RawValue>>(list).map_or(0, |it| it.len());
            let is_typed = matches!(content::parse(event.kind), None | Some("plain"));
            let text = is_typed.then(|| content::text(event.message));
            let images = count(event.images) + count(event.local_images);
            prompt::add(text, images, record);
        }
        "agent_message" => record.add_text(Kind::Assistant, || content::text(event.message)),
        "agent_reasoning" => record.add_text(Kind::Thinking, || content::text(event.text)),
        "patch_apply_end" if content::parse(event.success) == Some(true) => {
            record.replace_effect(&content::text(event.call_id));
            calls::changed_files(event, record);
        }
        "mcp_tool_call_end" => calls::mcp_result(event, record),
        _ => {}
    }
}

/// Without events, messages too are stored only as the model saw them.
fn model_view(item: &Item, record: &mut Record) {
    match (item.r#type, content::parse(item.role)) {
        ("message", Some("user")) => user_message(item.content, record),
        ("message", Some("assistant")) => {
            record.add_text(Kind::Assistant, || content::output(item.content).0);
        }
        ("reasoning", _) => record.add_text(Kind::Thinking, || content::output(item.summary).0),
        _ => model_call(item, false, record),
    }
}

fn model_call(item: &Item, has_items: bool, record: &mut Record) {
    match item.r#type {
        "function_call" | "custom_tool_call" | "local_shell_call" => {
            calls::request(item, has_items, record);
        }
        "function_call_output" | "custom_tool_call_output" => calls::output(item, record),
        "web_search_call" if !has_items => {
            let main = || Arguments::new(item.action).main();
            record.add_call("web_search", &content::text(item.id), main);
        }
        _ => {}
    }
}

fn user_message(content: Raw, record: &mut Record) {
    let content: Content = content::parse(content).unwrap_or_default();
    prompt::add(content.texts(), content.images(), record);
}
