//! What each kind of record in Copilot CLI's transcripts means.

use crate::agent::{patch, resume};
use crate::transcript::content::{self, Arguments, Raw};
use crate::transcript::{Call, Details, Format, Kind, Outcome, Output, Record, Role, Tokens};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

pub static FORMAT: Format = Format {
    opening: r#"{"type":""#,
    skim,
    parse,
    // A subagent's records are in the same file.
    subagent: |_, _| None,
};

/// The beginnings of the bulky types. They repeat the conversation, and hold the hooks' context.
const BOOKKEEPING: [&str; 3] = ["hook.", "model.", "system.message"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    r#type: &'a str,
    id: String,
    timestamp: Option<Timestamp>,
    agent_id: Option<String>,
    #[serde(borrow)]
    data: &'a serde_json::value::RawValue,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request<'a> {
    tool_call_id: String,
    name: String,
    #[serde(borrow)]
    arguments: Raw<'a>,
}

fn skim(line: &[u8], _: &mut Record) -> bool {
    let kind = line.strip_prefix(FORMAT.opening.as_bytes());
    kind.is_some_and(|kind| BOOKKEEPING.iter().any(|it| kind.starts_with(it.as_bytes())))
}

fn parse(json: &str, record: &mut Record) -> serde_json::Result<()> {
    let line: Line = serde_json::from_str(json)?;
    let data = Arguments::new(Some(line.data));
    let text = |name| data.get::<String>(name).unwrap_or_default();
    (record.id, record.time, record.subagent) = (line.id, line.timestamp, line.agent_id);
    match line.r#type {
        "session.start" | "session.resume" | "session.context_changed" => {
            let context = data
                .get::<Value>("context")
                .unwrap_or_else(|| content::parse(Some(line.data)).unwrap_or_default());
            record.facts.branch = context["branch"].as_str().map(Into::into);
        }
        "user.message" => prompt(&data, record),
        "tool.user_requested" => {
            record.add_shell_line(&Arguments::new(data.get("arguments")).main())
        }
        "assistant.message" => {
            let model: Option<String> = data.get("model");
            record.add_text(Kind::Thinking, || text("reasoningText"));
            record.add_by_model(model.as_deref(), || text("content"));
            record.facts.model = model;
            for request in data.get::<Vec<Request>>("toolRequests").unwrap_or_default() {
                record.begin_call(call(request));
            }
        }
        "tool.execution_complete" if data.get("isUserRequested") == Some(true) => {
            record.add_text(Kind::Notice, || output(&data));
        }
        "tool.execution_complete" => result(&data, record),
        "session.compaction_complete" if data.get("success") == Some(true) => {
            record.add_text(Kind::Summary, || text("summaryContent"));
            record.facts.context_tokens = data.get("postCompactionTokens").or(Some(0));
        }
        "session.usage_record" => usage(&Arguments::new(data.get("usage")), record),
        "session.error" => record.add_text(Kind::Error, || text("message")),
        "abort" => record.add_text(Kind::Interruption, String::new),
        kind => {
            record.id.clear();
            record.is_foreign = !kind.contains('.');
        }
    }
    if record.subagent.is_some() {
        record.facts = Default::default();
    }
    Ok(())
}

/// `content` is what was typed. The hooks' context is only in `transformedContent`.
fn prompt(data: &Arguments, record: &mut Record) {
    let text = || data.get::<String>("content").unwrap_or_default();
    // A message with a source comes from a skill, another agent or the client itself.
    if data.get::<String>("source").is_some_and(|it| it != "user") && record.subagent.is_none() {
        return;
    }
    if resume::is_reason(&text()) {
        return record.add_text(Kind::Notice, text);
    }
    record.role = Role::Prompt;
    record.add(Kind::User, || {
        let transformed = data.get::<String>("transformedContent").unwrap_or_default();
        let files = data.get::<Vec<Value>>("attachments").unwrap_or_default();
        let names = files.iter().filter_map(|file| file["displayName"].as_str());
        let details = Details {
            command: text().starts_with('/') && transformed.contains("<skill-context"),
            attachments: names.map(Into::into).collect(),
            ..Details::default()
        };
        (text(), details)
    });
}

fn usage(usage: &Arguments, record: &mut Record) {
    let count = |name| usage.get(name).unwrap_or(0);
    let tokens = Tokens {
        input: count("inputTokens"),
        output: count("outputTokens"),
        cache_read: count("cacheReadTokens"),
        cache_write: count("cacheWriteTokens"),
    };
    record.report_usage(tokens.without_cached_input(), None);
    match usage.get("interactionType") {
        None | Some("conversation-agent" | "conversation-user") => {
            record.facts.context_window = usage.get("maxPromptTokens");
        }
        // The client's side jobs have a context of their own.
        Some(_) => record.facts.context_tokens = None,
    }
}

/// The call has no effect of its own, as its result lists the files that it changed.
fn call(request: Request) -> Call {
    let argument = match content::parse::<String>(request.arguments) {
        Some(patch) => patch::argument(&patch::files(&patch)),
        None => Arguments::new(request.arguments).main(),
    };
    Call {
        id: request.tool_call_id,
        tool: request.name,
        argument,
        ..Call::default()
    }
}

fn result(data: &Arguments, record: &mut Record) {
    let error = data.get::<Value>("error").unwrap_or_default();
    let message = error["message"].as_str().unwrap_or_default();
    let exit_code = data
        .get::<Value>("shellExecution")
        .and_then(|it| it["exitCode"].as_i64());
    let outcome = match error["code"].as_str() {
        _ if data.get("success") == Some(true) => {
            exit_code.filter(|code| *code != 0).map(|_| Outcome::Failed)
        }
        Some("denied") if message.starts_with("Denied by preToolUse hook") => Some(Outcome::Held),
        Some("denied" | "rejected") => Some(Outcome::Refused),
        _ => Some(Outcome::Failed),
    };
    let call = data.get("toolCallId").unwrap_or_default();
    record.end_call(
        Output {
            call,
            outcome,
            ..Output::default()
        },
        || (output(data), 0),
    );
    for edit in data.get::<Vec<Value>>("fileEdits").unwrap_or_default() {
        let action = match edit["kind"].as_str() {
            Some("create") => "write",
            Some("delete") => "delete",
            _ => "change",
        };
        record.add_change(edit["path"].as_str().unwrap_or_default(), action);
    }
}

/// A tool's output or error, without the hooks' context that follows it.
fn output(data: &Arguments) -> String {
    let field = |object, name| Arguments::new(data.get(object)).get::<String>(name);
    let mut text = field("result", "content")
        .or_else(|| field("error", "message"))
        .unwrap_or_default();
    if let Some(context) = text.find("Additional guidance from postToolUse") {
        text.truncate(text[..context].rfind("\n\n").unwrap_or(0));
    }
    text
}
