//! What each line of a replayed transcript means.

use crate::agent::resume;
use crate::transcript::content::{Arguments, Raw};
use crate::transcript::{
    Call, Details, Effect, Format, Kind, Listing, Outcome, Output, Record, Report, Role, Tokens,
    markup,
};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

pub static FORMAT: Format = Format {
    opening: r#"{"id":"#,
    skim: |_, _| false,
    parse,
    subagent: |_, _| None,
};

/// What the client puts between a prompt and the files that it names with `@`.
const FILES: &str = "\n--- Content from referenced files ---";

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(default)]
    id: String,
    r#type: &'a str,
    timestamp: Option<Timestamp>,
    #[serde(default)]
    content: Value,
    thoughts: Option<Vec<Value>>,
    model: Option<String>,
    #[serde(borrow)]
    call: Option<ToolCall<'a>>,
}

#[derive(Deserialize)]
struct ToolCall<'a> {
    name: String,
    #[serde(borrow)]
    args: Raw<'a>,
    status: &'a str,
    timestamp: Option<Timestamp>,
    #[serde(default)]
    result: Value,
}

fn parse(json: &str, record: &mut Record) -> serde_json::Result<()> {
    let line: Line = serde_json::from_str(json)?;
    (record.id, record.time) = (line.id, line.timestamp);
    let text = || text_of(&line.content);
    match (line.r#type, line.call) {
        ("user", _) => prompt(&line.content, record),
        // The client makes up answers too, as lists of parts and with no model.
        ("gemini", _) if line.model.is_some() || line.content.is_string() => {
            for thought in line.thoughts.iter().flatten() {
                let parts = ["subject", "description"].map(|key| text_of(&thought[key]));
                record.add_text(Kind::Thinking, || parts.join("\n\n").trim().into());
            }
            record.add_text(Kind::Assistant, text);
            record.facts.model = line.model;
        }
        ("call", Some(call)) => tool_call(&call, record),
        ("error", _) => record.add_text(Kind::Error, text),
        // Other notices are the client's own, and the hooks' messages to the user.
        ("info", _) if text() == "Request cancelled." => {
            record.add_text(Kind::Interruption, String::new)
        }
        ("gemini" | "info" | "warning", _) => {}
        ("tokens", _) => record.report_usage(tokens(&line.content), None),
        ("summary", _) => {
            record.add_text(Kind::Summary, text);
            record.facts.context_tokens = Some(0);
        }
        ("rewind", _) => record.add_text(Kind::Rewind, String::new),
        ("title", _) => record.facts.generated_title = Some(text()).filter(|it| !it.is_empty()),
        ("folder", _) => {
            record.facts.folder = Some(text());
            record.is_foreign = true;
        }
        _ => record.is_foreign = true,
    }
    Ok(())
}

fn tokens(counts: &Value) -> Tokens {
    let count = |name| counts[name].as_u64().unwrap_or(0);
    let tokens = Tokens {
        input: count("input").saturating_add(count("tool")),
        output: count("output").saturating_add(count("thoughts")),
        cache_read: count("cached"),
        cache_write: 0,
    };
    tokens.without_cached_input()
}

fn prompt(content: &Value, record: &mut Record) {
    let parts = parts(content);
    if parts
        .iter()
        .any(|part| part["functionResponse"].is_object())
    {
        return;
    }
    let whole = text_of(content);
    let text = typed(&whole);
    let images = parts
        .iter()
        .filter(|it| it["inlineData"].is_object())
        .count();
    let shell_line = (text.strip_prefix("I ran the following shell command:\n```sh\n"))
        .and_then(|rest| rest.split_once("\n```\n\nThis produced the following result:"));
    if let Some((command, _)) = shell_line {
        record.add_shell_line(command);
    } else if resume::is_reason(text) {
        record.add_text(Kind::Notice, || text.into());
    } else if !text.is_empty() && !text.starts_with("System: ") {
        record.role = Role::Prompt;
        let first = text.split_whitespace().next().unwrap_or_default();
        let command = first
            .strip_prefix('/')
            .is_some_and(|name| !name.contains('/'));
        record.add(Kind::User, || {
            (
                text.into(),
                Details {
                    command,
                    images,
                    ..Details::default()
                },
            )
        });
    }
}

fn tool_call(call: &ToolCall, record: &mut Record) {
    let arguments = Arguments::new(call.args);
    let edit = |action| Some(Effect::Edits(vec![(arguments.get("file_path")?, action)]));
    let effect = match call.name.as_str() {
        "write_file" => edit("write"),
        "replace" => edit("change"),
        _ => None,
    };
    record.time = call.timestamp;
    record.begin_call(Call {
        id: record.id.clone(),
        tool: call.name.clone(),
        argument: arguments.main(),
        effect: effect.unwrap_or_default(),
        report: Report::Request(Listing::AtOnce),
    });
    let response = &call.result[0]["functionResponse"]["response"];
    let whole = text_of(response.get("error").unwrap_or(&response["output"]));
    let text = whole.split("\n\n<hook_context>").next().unwrap_or_default();
    let text = markup::envelopes(text, |name| name == "untrusted_context").unwrap_or(text.into());
    let outcome = match call.status {
        "cancelled" if text.contains("User denied") => Some(Outcome::Refused),
        "cancelled" => Some(Outcome::Interrupted),
        "error" if text.starts_with("Tool execution blocked:") => Some(Outcome::Held),
        "error" if text.contains("denied by policy") => Some(Outcome::Refused),
        "error" => Some(Outcome::Failed),
        _ => is_failed_command(&call.name, &text).then_some(Outcome::Failed),
    };
    let output = Output {
        call: record.id.clone(),
        outcome,
        ..Output::default()
    };
    record.end_call(output, || (text, 0));
}

/// Gemini CLI reports a command that fails as a success. Its exit code is among the last lines,
/// unless it is 0.
pub fn is_failed_command(tool: &str, output: &str) -> bool {
    let mut last_lines = output.lines().rev().take(4);
    tool == "run_shell_command" && last_lines.any(|line| line.starts_with("Exit Code: "))
}

/// A prompt without what the client and the hooks have put around it.
pub fn typed(prompt: &str) -> &str {
    let mut text = prompt.trim();
    while let Some(name @ ("hook_context" | "session_context")) = markup::opening_tag(text)
        && let Some((_, rest)) = text.split_once(&format!("</{name}>"))
    {
        text = rest.trim_start();
    }
    while let Some((rest, _)) =
        (text.strip_suffix("</hook_context>")).and_then(|it| it.rsplit_once("<hook_context>"))
    {
        text = rest.trim_end();
    }
    text.split(FILES).next().unwrap_or_default().trim_end()
}

/// Content is a string, a part, or a list of either.
pub fn text_of(content: &Value) -> String {
    let spoken = parts(content).iter().filter(|part| part["thought"] != true);
    spoken
        .filter_map(|part| part.as_str().or(part["text"].as_str()))
        .collect()
}

fn parts(content: &Value) -> &[Value] {
    content
        .as_array()
        .map_or(std::slice::from_ref(content), Vec::as_slice)
}
