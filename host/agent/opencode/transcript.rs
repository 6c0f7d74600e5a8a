//! What OpenCode's messages and their parts mean. `database` lays them out as lines.

use crate::agent::{patch, resume};
use crate::files;
use crate::system::paths::{native, portable};
use crate::transcript::content::{self, Arguments, Raw};
use crate::transcript::{
    Call, Details, Effect, Format, Kind, Outcome, Output, Record, Role, Tokens,
};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use std::path::PathBuf;

pub static FORMAT: Format = Format {
    opening: r#"{"id":"msg_"#,
    skim: |_, _| false,
    parse,
    subagent: |_, _| None,
};

/// How the shim begins the error of a call that it holds, and the context that it adds to a result.
const HELD: &str = "Held by a hook: ";
const CONTEXT: &str = "\n\n<hook_context>\n";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line<'a> {
    id: String,
    subagent: Option<String>,
    folder: PathBuf,
    is_scripted: bool,
    title: String,
    message: Option<Message>,
    #[serde(borrow)]
    parts: Vec<Part<'a>>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    time: Times,
    #[serde(rename = "modelID")]
    model: Option<String>,
    mode: Option<String>,
    error: Option<Value>,
    #[serde(default)]
    tokens: Value,
}

#[derive(Deserialize)]
struct Times {
    created: i64,
    completed: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Part<'a> {
    r#type: &'a str,
    text: Raw<'a>,
    /// Text that the client or a plugin has added, our context among it.
    synthetic: bool,
    mime: String,
    filename: Option<String>,
    tool: String,
    #[serde(rename = "callID")]
    call: String,
    state: Raw<'a>,
}

/// Whether an answer has been written to its end; `None` if the message is no answer.
pub fn is_finished_answer(message: &str) -> Option<bool> {
    let message: Message = serde_json::from_str(message).ok()?;
    (message.role == "assistant").then_some(message.time.completed.is_some())
}

/// `opencode run` has no one to ask, and says so in the session's permission rules.
pub fn is_scripted(rules: &str) -> bool {
    let rules: Vec<Value> = serde_json::from_str(rules).unwrap_or_default();
    rules
        .iter()
        .any(|it| it["permission"] == "question" && it["action"] == "deny")
}

/// Why a call failed, going by its error.
pub fn outcome_of(error: &str) -> Outcome {
    let starts = |starts: &[&str]| starts.iter().any(|it| error.starts_with(it));
    if starts(&[HELD]) {
        Outcome::Held
    } else if starts(&["The user rejected", "The user has specified a rule"]) {
        Outcome::Refused
    } else if starts(&["Tool execution aborted"]) {
        Outcome::Interrupted
    } else {
        Outcome::Failed
    }
}

fn parse(json: &str, record: &mut Record) -> serde_json::Result<()> {
    let line: Line = serde_json::from_str(json)?;
    let Some(message) = &line.message else {
        // The title is a placeholder until the model has made one.
        record.facts.generated_title =
            Some(line.title).filter(|it| !it.is_empty() && !it.starts_with("New session - "));
        record.facts.interactive = Some(!line.is_scripted);
        return Ok(());
    };
    (record.id, record.subagent) = (line.id.clone(), line.subagent.clone());
    record.time = Timestamp::from_millisecond(message.time.created).ok();
    record.report_usage(tokens(&message.tokens), None);
    if message.role == "user" {
        prompt(&line, record);
    } else if message.mode.as_deref() == Some("compaction") && message.error.is_none() {
        record.add_text(Kind::Summary, || own_text(&line.parts));
        record.facts.context_tokens = line.subagent.is_none().then_some(0);
    } else {
        answer(&line, message, record);
    }
    Ok(())
}

fn tokens(counts: &Value) -> Tokens {
    let count = |value: &Value| value.as_u64().unwrap_or(0);
    Tokens {
        input: count(&counts["input"]),
        output: count(&counts["output"]).saturating_add(count(&counts["reasoning"])),
        cache_read: count(&counts["cache"]["read"]),
        cache_write: count(&counts["cache"]["write"]),
    }
}

fn own_text(parts: &[Part]) -> String {
    let texts = parts
        .iter()
        .filter(|it| it.r#type == "text" && !it.synthetic);
    Vec::from_iter(texts.map(|part| content::text(part.text))).join("\n\n")
}

fn prompt(line: &Line, record: &mut Record) {
    let added = line.parts.first().filter(|part| part.synthetic);
    if let Some(reason) = added
        .map(|it| content::text(it.text))
        .filter(|it| resume::is_reason(it))
    {
        return record.add_text(Kind::Notice, || reason);
    }
    record.role = Role::Prompt;
    record.add(Kind::User, || {
        let (mut text, mut details) = (own_text(&line.parts), Details::default());
        // `opencode run` puts quotes around an argument that has a space.
        if let Some(inner) = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'))
            && line.is_scripted
            && !inner.replace("\\\"", "").contains('"')
        {
            text = inner.replace("\\\"", "\"");
        }
        if let Some(typed) = skill_command(&text) {
            (text, details.command) = (typed, true);
        }
        for file in line.parts.iter().filter(|part| part.r#type == "file") {
            match file.mime.starts_with("image/") {
                true => details.images += 1,
                false => details.attachments.extend(file.filename.clone()),
            }
        }
        (text, details)
    });
}

/// A slash command is stored as its skill's whole text, two lines on the skill's folder, and its
/// arguments. This gives what was typed.
fn skill_command(prompt: &str) -> Option<String> {
    let (_, rest) = prompt.rsplit_once("\n\nBase directory for this skill: ")?;
    let (folder, rest) = rest.split_once("\nRelative paths in this skill")?;
    let arguments = rest
        .split_once('\n')
        .map_or("", |(_, arguments)| arguments.trim());
    let name = folder.rsplit(['/', '\\']).next()?;
    Some(format!("/{name} {arguments}").trim_end().into())
}

fn answer(line: &Line, message: &Message, record: &mut Record) {
    for part in line.parts.iter().filter(|part| !part.synthetic) {
        let text = || content::text(part.text);
        match part.r#type {
            "text" => record.add_by_model(message.model.as_deref(), text),
            "reasoning" => record.add_text(Kind::Thinking, text),
            "tool" => tool_call(line, part, record),
            _ => {}
        }
    }
    match &message.error {
        Some(error) if error["name"] == "MessageAbortedError" => {
            record.add_text(Kind::Interruption, String::new)
        }
        Some(error) => {
            let text = error["data"]["message"].as_str().or(error["name"].as_str());
            record.add_text(Kind::Error, || text.unwrap_or_default().into());
        }
        None => {}
    }
    record.facts.model = message.model.clone().filter(|_| line.subagent.is_none());
}

fn tool_call(line: &Line, part: &Part, record: &mut Record) {
    let state = Arguments::new(part.state);
    let input = Arguments::new(state.get("input"));
    let text = |name| input.get::<String>(name).unwrap_or_default();
    let mut edits = match part.tool.as_str() {
        "write" => vec![(text("filePath"), "write")],
        "edit" => vec![(text("filePath"), "change")],
        "apply_patch" => patch::files(&text("patchText")),
        _ => Vec::new(),
    };
    for (path, _) in &mut edits {
        *path = portable(&files::normalize(&line.folder.join(native(path))));
    }
    let argument = match &edits[..] {
        [] => (input.get::<String>("filePath"))
            .map_or_else(|| input.main(), |it| portable(it.as_ref())),
        _ => patch::argument(&edits),
    };
    let (id, tool, effect) = (part.call.clone(), part.tool.clone(), Effect::Edits(edits));
    record.begin_call(Call {
        id,
        tool,
        argument,
        effect,
        ..Call::default()
    });

    let error: Option<String> = state.get("error");
    let exit_code = Arguments::new(state.get("metadata")).get::<Value>("exit");
    let outcome = match (state.get("status"), exit_code) {
        (Some("error"), _) => Some(outcome_of(error.as_deref().unwrap_or_default())),
        (Some("completed"), Some(Value::Null)) => Some(Outcome::Interrupted),
        (Some("completed"), code) => code.filter(|code| *code != 0).map(|_| Outcome::Failed),
        _ => Some(Outcome::Interrupted),
    };
    let output = Output {
        call: part.call.clone(),
        outcome,
        ..Output::default()
    };
    record.end_call(output, || {
        let mut text = error.or_else(|| state.get("output")).unwrap_or_default();
        text.truncate(text.find(CONTEXT).unwrap_or(text.len()));
        (text, 0)
    });
}
