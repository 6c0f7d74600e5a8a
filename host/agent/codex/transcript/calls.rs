//! Tool calls as the model asked for them, and as Codex ran them.

use crate::system::paths::portable;
use std::collections::BTreeMap;

use memchr::memmem;
use serde::Deserialize;
use serde_json::Value;

use super::{Item, prompt};
use crate::agent::patch;
use crate::transcript::content::{self, Arguments, Raw};
use crate::transcript::{Answer, Call, Effect, Kind, Listing, Outcome, Output, Record, Report};

/// The names that the shell tool has had. Hooks know it as `Bash`.
const SHELLS: [&str; 5] = [
    "shell",
    "shell_command",
    "exec_command",
    "local_shell",
    "container.exec",
];

/// How an output begins if its call did not succeed. The model's view has no field that says so.
const ERRORS: [(&str, Outcome); 14] = [
    ("Command blocked by PreToolUse hook", Outcome::Held),
    ("Tool call blocked by PreToolUse hook", Outcome::Held),
    ("exec command rejected", Outcome::Refused),
    ("patch rejected", Outcome::Refused),
    ("rejected by user", Outcome::Refused),
    ("user rejected ", Outcome::Refused),
    ("user cancelled ", Outcome::Refused),
    ("aborted", Outcome::Interrupted),
    ("command aborted by user", Outcome::Interrupted),
    ("unsupported call", Outcome::Failed),
    ("unable to ", Outcome::Failed),
    ("failed ", Outcome::Failed),
    ("execution error", Outcome::Failed),
    ("error: ", Outcome::Failed),
];

/// Adds the model's request for a call. `has_items` tells whether the transcript may also say how
/// it was run.
pub fn request(item: &Item, has_items: bool, record: &mut Record) {
    let name = match item.r#type {
        "local_shell_call" => "local_shell".into(),
        _ => content::text(item.name),
    };
    let json = content::text(item.arguments);
    let arguments = Arguments::new(serde_json::from_str(&json).ok().or(item.action));
    let mut argument = match item.r#type {
        "custom_tool_call" => content::text(item.input),
        _ => (arguments.get("command")).map_or_else(|| arguments.main(), command_line),
    };
    let is_shell = SHELLS.contains(&&*name);
    let mut tool = if is_shell { "Bash" } else { &name };
    let mut effect = Effect::None;
    if name == "apply_patch" || is_shell && argument.starts_with("apply_patch") {
        let edits = patch::files(&arguments.get("input").unwrap_or(argument));
        (tool, argument) = ("apply_patch", patch::argument(&edits));
        effect = Effect::Edits(edits);
    } else if name == "request_user_input" {
        let questions = questions(&arguments.get("questions").unwrap_or_default());
        let texts: Vec<_> = questions.iter().map(|(_, text)| text.as_str()).collect();
        argument = texts.join(" ");
        effect = Effect::Questions(questions);
    }
    let listing = match &*name {
        _ if !has_items => Listing::AtOnce,
        "exec" => Listing::Script,
        // These only wait for a command that has an item.
        "write_stdin" | "wait" => Listing::OnFailure,
        _ => Listing::WithOutput,
    };
    record.begin_call(Call {
        id: content::text(item.call_id.or(item.id)),
        tool: tool.into(),
        argument,
        effect,
        report: Report::Request(listing),
    });
}

/// Adds the output that the model got for a call.
pub fn output(item: &Item, record: &mut Record) {
    // A message from another conversation arrives as the output of no call.
    if item.call_id.is_none() {
        let notice = prompt::notice(&content::output(item.output).0);
        return record.add_text(Kind::Notice, || notice.unwrap_or_default());
    }
    let json = item.output.map_or("", |raw| raw.get());
    let header = header(json);
    let output = Output {
        call: content::text(item.call_id),
        outcome: outcome(json, header),
        is_partial: header.contains("Process running with session ID ")
            || header.starts_with("Script running "),
        answers: match header.starts_with(r#"{\"answers\""#) {
            true => answers(item.output),
            false => Vec::new(),
        },
    };
    record.end_call(output, || content::output(item.output));
}

/// Adds an item that tells how a call was run. Any other item is passed over.
pub fn run(item: &Item, record: &mut Record) {
    let text = content::text;
    let main = || Arguments::new(item.arguments).main();
    let (tool, argument) = match item.r#type {
        "CommandExecution" => {
            let words = content::parse(item.command).unwrap_or_default();
            ("Bash".into(), command_line(words))
        }
        "FileChange" => {
            let paths = Vec::from_iter(changes(item).keys().map(|path| portable(path.as_ref())));
            ("apply_patch".into(), paths.join(", "))
        }
        "McpToolCall" => (
            format!("mcp__{}__{}", text(item.server), text(item.tool)),
            main(),
        ),
        "DynamicToolCall" => (text(item.tool), main()),
        "CollabAgentToolCall" => (text(item.tool), text(item.prompt)),
        "WebSearch" => ("web_search".into(), text(item.query)),
        "ImageView" => ("view_image".into(), portable(text(item.path).as_ref())),
        _ => return,
    };
    let call = text(item.id);
    // The model makes no request for a search, nor for the calls within a script.
    let is_only = item.r#type == "WebSearch" || call.starts_with("exec-");
    record.begin_call(Call {
        id: call.clone(),
        tool,
        argument,
        effect: Effect::None,
        report: if is_only { Report::Only } else { Report::Run },
    });
    let status = content::parse(item.status);
    let failed = matches!(status, Some("failed" | "declined"));
    let field = |raw, name| Arguments::new(raw).get(name);
    let printed = match item.r#type {
        "CommandExecution" => item.aggregated_output,
        "FileChange" if failed => item.stderr,
        "FileChange" => item.stdout,
        "McpToolCall" => field(item.error, "message").or_else(|| field(item.result, "content")),
        _ if failed => item.error,
        _ => return,
    };
    let outcome = match status {
        Some("declined") => Some(Outcome::Refused),
        _ => failed.then(|| failure(printed)),
    };
    end_call(call, outcome, printed, record);
    if !failed {
        changed_files(item, record);
    }
}

/// Without items, only this event tells that a call to an MCP server failed.
pub fn mcp_result(event: &Item, record: &mut Record) {
    let result = Arguments::new(event.result);
    let reply = Arguments::new(result.get("Ok"));
    let error = (reply.get("content")).filter(|_| reply.get("isError") == Some(true));
    if let Some(printed) = result.get("Err").or(error) {
        let (call, outcome) = (content::text(event.call_id), failure(Some(printed)));
        end_call(call, Some(outcome), Some(printed), record);
    }
}

fn end_call(call: String, outcome: Option<Outcome>, printed: Raw, record: &mut Record) {
    let output = Output {
        call,
        outcome,
        ..Output::default()
    };
    record.end_call(output, || content::output(printed));
}

/// The lines that Codex puts before a tool's own output, still escaped: most are never needed whole.
fn header(json: &str) -> &str {
    // In a list of blocks, the first holds the header.
    let text = match json.starts_with('"') {
        true => &json[1..],
        false => {
            (json.split_once(r#""text":"#)).map_or("", |it| it.1.trim_start_matches([' ', '"']))
        }
    };
    let starts = ["Chunk ID: ", "Wall time: ", "Exit code: ", "Command: "];
    let end = match starts.iter().any(|start| text.starts_with(start)) {
        true => memmem::find(text.as_bytes(), br"\nOutput:\n"),
        false => memmem::find(text.as_bytes(), br"\n"),
    };
    &text[..end.unwrap_or(text.len())]
}

fn outcome(json: &str, header: &str) -> Option<Outcome> {
    let is_zero = |code: &str| code.trim_start().starts_with('0');
    if header.starts_with(r#"{\"output\""#) {
        // Older clients wrap the output in JSON, and put the exit code last.
        let (_, code) = json.rsplit_once(r#"\"exit_code\":"#)?;
        return (!is_zero(code)).then_some(Outcome::Failed);
    } else if header.starts_with("Script failed") {
        let (_, cause) = json.rsplit_once(r"Script error:\n").unwrap_or_default();
        return Some(stated_outcome(cause).unwrap_or(Outcome::Failed));
    }
    header.split(r"\n").find_map(|line| {
        let code = (line.strip_prefix("Exit code: "))
            .or_else(|| line.strip_prefix("Process exited with code "));
        match code {
            Some(code) => (!is_zero(code)).then_some(Outcome::Failed),
            None if line.starts_with("Command: ") => None,
            None => stated_outcome(line),
        }
    })
}

/// The outcome that a line of the client's states.
fn stated_outcome(line: &str) -> Option<Outcome> {
    let known = ERRORS.iter().find(|(start, _)| line.starts_with(start));
    known.map(|(_, outcome)| *outcome).or_else(|| {
        // Such as "exec_command failed: " and "apply_patch verification failed: ".
        let mut words = line.split(' ').take(3);
        let is_tool = words.next()?.contains('_') && !line.starts_with(['{', '[']);
        let is_failure = is_tool && words.any(|word| word.trim_end_matches(':') == "failed");
        let is_refusal = line.contains("Rejected(") || line.contains("rejected by user");
        is_failure.then_some(match is_refusal {
            true => Outcome::Refused,
            false => Outcome::Failed,
        })
    })
}

/// The outcome of a call that is known to have failed, going by its output.
fn failure(printed: Raw) -> Outcome {
    stated_outcome(header(printed.map_or("", |raw| raw.get()))).unwrap_or(Outcome::Failed)
}

fn command_line(words: Vec<String>) -> String {
    match &words[..] {
        [_shell, flag, script] if flag == "-lc" || flag == "-c" => script.clone(),
        _ => words.join(" "),
    }
}

/// A question that asks for a secret gets no id, so that its answer is never found.
fn questions(list: &Value) -> Vec<(String, String)> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let question = |it: &Value| match it["isSecret"] == true || it["is_secret"] == true {
        true => (String::new(), text(&it["question"])),
        false => (text(&it["id"]), text(&it["question"])),
    };
    (list.as_array().into_iter().flatten().map(question)).collect()
}

fn answers(output: Raw) -> Vec<(String, Answer)> {
    #[derive(Default, Deserialize)]
    struct Answers<T> {
        answers: T,
    }
    let all: Answers<BTreeMap<String, Answers<Vec<String>>>> =
        serde_json::from_str(&content::text(output)).unwrap_or_default();
    let answer = |Answers { answers }: Answers<Vec<String>>| {
        let (mut picked, mut typed) = (Vec::new(), Vec::new());
        for answer in &answers {
            match answer.strip_prefix("user_note: ") {
                Some(note) => typed.push(note),
                None => picked.push(answer.as_str()),
            }
        }
        Answer {
            picked: picked.join(", "),
            typed: typed.join("\n\n"),
        }
    };
    (all.answers.into_iter().map(|(id, it)| (id, answer(it)))).collect()
}

#[derive(Deserialize)]
struct Change {
    r#type: Option<String>,
    move_path: Option<String>,
}

fn changes(item: &Item) -> BTreeMap<String, Change> {
    content::parse(item.changes).unwrap_or_default()
}

pub fn changed_files(item: &Item, record: &mut Record) {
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
