//! Codex's transcripts. Current ones list finished items; older ones only events and the model's view.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::transcript::content::{self, Arguments, Content, Raw};
use crate::transcript::{Details, Format, Kind, Record, Role, Transcript, fingerprint};

static FORMAT: Format = Format {
    opening: r#"{"timestamp":"#,
    skim,
    parse,
    subagent: |_, _| None,
};

pub fn at(path: PathBuf) -> Transcript {
    Transcript::in_file(path, &FORMAT)
}

#[derive(Deserialize)]
struct Line<'a> {
    timestamp: Option<&'a str>,
    /// Only transcripts that list items number their lines.
    ordinal: Raw<'a>,
    r#type: &'a str,
    payload: Item<'a>,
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
}

/// In a transcript with items, the model's view repeats them and makes up most of the bytes.
fn skim(line: &[u8], _: &mut Record) -> bool {
    let head = &line[..line.len().min(96)];
    let mut fields = head.split(|&byte| byte == b',').skip(1);
    let is_numbered = (fields.next()).is_some_and(|field| field.starts_with(br#""ordinal":"#));
    let repeats = [
        r#""type":"response_item""#,
        r#""type":"world_state""#,
        r#""type":"token_usage_record""#,
    ];
    is_numbered
        && (fields.next()).is_some_and(|field| repeats.iter().any(|it| it.as_bytes() == field))
}

fn parse(json: &str, record: &mut Record) -> serde_json::Result<()> {
    let line: Line = serde_json::from_str(json)?;
    let payload = &line.payload;
    record.time = line.timestamp.and_then(|time| time.parse().ok());
    match (line.r#type, &payload.item) {
        ("session_meta", _) => {
            record.facts.branch = Arguments::new(payload.git).get("branch");
            let source = content::parse::<&str>(payload.source);
            record.facts.interactive = Some(!matches!(source, None | Some("exec" | "mcp")));
        }
        ("turn_context", _) => record.facts.model = content::parse(payload.model),
        ("compacted", _) => record.add_text(Kind::Summary, || content::text(payload.message)),
        ("event_msg", Some(finished)) if payload.r#type == "item_completed" => {
            // A model's ids need not be unique beyond one request.
            let id = format!(
                "{} {}",
                line.timestamp.unwrap_or_default(),
                content::text(finished.id)
            );
            record.id = format!("{:x}", fingerprint(id));
            item(finished, record);
        }
        ("event_msg", _) => event(payload, record),
        ("response_item", _) if line.ordinal.is_none() => model_view(payload, record),
        _ => {}
    }
    Ok(())
}

fn item(item: &Item, record: &mut Record) {
    let call = content::text(item.id);
    let failed = matches!(content::parse(item.status), Some("failed" | "declined"));
    match item.r#type {
        "UserMessage" => prompt(record, || {
            content::parse::<Content>(item.content)
                .unwrap_or_default()
                .flatten()
        }),
        "AgentMessage" => record.add_text(Kind::Assistant, || content::output(item.content).0),
        "Plan" => record.add_text(Kind::Assistant, || content::text(item.text)),
        "Reasoning" => record.add_text(Kind::Thinking, || {
            let parts = [item.summary_text, item.raw_content].map(content::parse::<Vec<String>>);
            parts
                .into_iter()
                .flatten()
                .flatten()
                .collect::<Vec<_>>()
                .join("\n\n")
        }),
        "CommandExecution" => {
            record.add_call("Bash", &call, || {
                command_line(content::parse(item.command).unwrap_or_default())
            });
            record.add_output(&call, failed, || content::output(item.aggregated_output));
        }
        "FileChange" => {
            let paths = || changes(item).into_keys().collect::<Vec<_>>().join(", ");
            record.add_call("apply_patch", &call, paths);
            let output = if failed { item.stderr } else { item.stdout };
            record.add_output(&call, failed, || content::output(output));
            if !failed {
                changed_files(item, record);
            }
        }
        "McpToolCall" => {
            let (server, tool) = (content::text(item.server), content::text(item.tool));
            let main = || Arguments::new(item.arguments).main();
            record.add_call(&format!("mcp__{server}__{tool}"), &call, main);
            record.add_output(&call, failed, || {
                let error = Arguments::new(item.error).get("message");
                content::output(error.or_else(|| Arguments::new(item.result).get("content")))
            });
        }
        "DynamicToolCall" => {
            let main = || Arguments::new(item.arguments).main();
            record.add_call(&content::text(item.tool), &call, main);
        }
        "CollabAgentToolCall" => {
            record.add_call(&content::text(item.tool), &call, || {
                content::text(item.prompt)
            });
        }
        "WebSearch" => record.add_call("web_search", &call, || content::text(item.query)),
        "ImageView" => record.add_call("view_image", &call, || content::text(item.path)),
        _ => {}
    }
}

fn event(event: &Item, record: &mut Record) {
    match event.r#type {
        "turn_aborted" if content::parse(event.reason) == Some("interrupted") => {
            record.add_text(Kind::Interruption, String::new);
        }
        "thread_rolled_back" => record.add_text(Kind::Rewind, String::new),
        "error" => record.add_text(Kind::Error, || content::text(event.message)),
        "task_complete" => {
            if let Some(message) = Arguments::new(event.error).get("message") {
                record.add_text(Kind::Error, || message);
            }
        }
        // The rest is stored only where there are no items.
        "user_message" => prompt(record, || {
            let images = content::parse::<Vec<&RawValue>>(event.images);
            (
                content::text(event.message),
                images.map_or(0, |images| images.len()),
            )
        }),
        "agent_message" => record.add_text(Kind::Assistant, || content::text(event.message)),
        "agent_reasoning" => record.add_text(Kind::Thinking, || content::text(event.text)),
        "patch_apply_end" if content::parse(event.success) == Some(true) => {
            changed_files(event, record);
        }
        _ => {}
    }
}

/// Without items, tool calls are stored only as the model saw them.
fn model_view(item: &Item, record: &mut Record) {
    let (tool, call) = (content::text(item.name), content::text(item.call_id));
    match item.r#type {
        "function_call" => record.add_call(&tool, &call, || {
            let json = content::text(item.arguments);
            let arguments = Arguments::new(serde_json::from_str(&json).ok());
            (arguments.get("command")).map_or_else(|| arguments.main(), command_line)
        }),
        "custom_tool_call" => record.add_call(&tool, &call, || content::text(item.input)),
        "function_call_output" | "custom_tool_call_output" => {
            record.add_output(&call, false, || content::output(item.output));
        }
        _ => {}
    }
}

fn prompt(record: &mut Record, make: impl FnOnce() -> (String, usize)) {
    record.role = Role::Prompt;
    record.add(Kind::User, || {
        let (text, images) = make();
        // The editor extension puts the open files and the selection before the request.
        let request = (text.split_once("\n## My request for Codex:\n"))
            .filter(|(context, _)| context.trim_start().starts_with("# "))
            .map(|(_, request)| request.trim().to_owned());
        let details = Details {
            images,
            ..Details::default()
        };
        (request.unwrap_or(text), details)
    });
}

fn command_line(words: Vec<String>) -> String {
    match &words[..] {
        [_shell, flag, script] if flag == "-lc" || flag == "-c" => script.clone(),
        _ => words.join(" "),
    }
}

#[derive(Deserialize)]
struct Change {
    r#type: Option<String>,
    move_path: Option<String>,
}

fn changes(item: &Item) -> BTreeMap<String, Change> {
    content::parse(item.changes).unwrap_or_default()
}

fn changed_files(item: &Item, record: &mut Record) {
    for (path, change) in changes(item) {
        match (change.r#type.as_deref(), change.move_path) {
            (_, Some(target)) => {
                record.add_change(&path, "delete");
                record.add_change(&target, "write");
            }
            (Some("add"), _) => record.add_change(&path, "write"),
            (Some("delete"), _) => record.add_change(&path, "delete"),
            _ => record.add_change(&path, "change"),
        }
    }
}
