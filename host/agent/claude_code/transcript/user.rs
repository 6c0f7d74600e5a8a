//! Tells what the human typed from everything else that Claude Code stores in the user's name.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::Deserialize;

use super::Line;
use crate::transcript::content::{self, Arguments, Block, Content, Raw};
use crate::transcript::{Details, Kind, Parent, Record, Role, Subagent};

/// Elements that the client puts before or after a text.
const WRAPPERS: [(&str, &str); 6] = [
    ("<system-reminder>", "</system-reminder>"),
    ("<ide_opened_file>", "</ide_opened_file>"),
    ("<ide_selection>", "</ide_selection>"),
    ("<ide_diagnostics>", "</ide_diagnostics>"),
    ("<local-command-caveat>", "</local-command-caveat>"),
    ("<user-prompt-submit-hook>", "</user-prompt-submit-hook>"),
];

/// The elements that hold the output of a slash command or a shell line.
const OUTPUTS: [&str; 4] = [
    "local-command-stdout",
    "local-command-stderr",
    "bash-stdout",
    "bash-stderr",
];

pub fn message(line: &Line, content: &Content, record: &mut Record) {
    let results = content
        .blocks
        .iter()
        .filter(|block| block.r#type == "tool_result");
    results.for_each(|block| tool_result(line, block, record));
    if line.is_compact_summary == Some(true) {
        return record.add_text(Kind::Summary, || summary(&unwrapped(content)).into());
    }
    if line.is_meta == Some(true) {
        return injected(content, record);
    }
    let role = said(content, line.origin, false, record);
    if record.subagent.is_none() && record.results.is_empty() {
        record.role = role;
    }
    // A missing parent alone could be a pruner's doing.
    let turn = || Arguments::new(line.turn_position).get("turnIndex");
    if record.role == Role::Prompt && line.parent_uuid.is_none() && turn() == Some(1) {
        record.parent = Parent::Start;
    }
}

/// A prompt that is sent while the agent is busy has no `user` record.
pub fn attachment(line: &Line, record: &mut Record) {
    let Some(queued) = (line.attachment.as_ref()).filter(|it| it.r#type == "queued_command") else {
        return;
    };
    let content = content::parse(queued.prompt).unwrap_or_default();
    match queued.is_meta {
        Some(true) => injected(&content, record),
        _ => drop(said(&content, queued.origin, true, record)),
    }
}

pub fn local_command(text: Raw, record: &mut Record) {
    let content: Content = content::parse(text).unwrap_or_default();
    if content.text.starts_with('<') {
        said(&content, None, false, record);
    } else {
        record.add_text(Kind::Notice, || content.text);
    }
}

/// Of the text that the client adds, only what explains a further turn is worth keeping.
fn injected(content: &Content, record: &mut Record) {
    if content.text.starts_with("Stop hook feedback") {
        record.add_text(Kind::Notice, || content.text.clone());
    } else if content.text.starts_with("<task-notification>") {
        notification(&content.text, record);
    }
}

fn said(content: &Content, origin: Raw, queued: bool, record: &mut Record) -> Role {
    let text = unwrapped(content);
    let images = content.images();
    let opens_with = |name: &str| {
        text.strip_prefix('<')
            .is_some_and(|rest| rest.starts_with(name))
    };
    let element = |name| element(&text, name).unwrap_or_default();
    let is_human = || (Arguments::new(origin).get::<&str>("kind")).is_none_or(|it| it == "human");
    let (typed, role) = if text.is_empty() && images == 0 {
        return Role::Other;
    } else if opens_with("task-notification>") {
        notification(&text, record);
        return Role::Other;
    } else if text.starts_with("[Request interrupted by user") && text.ends_with(']') {
        record.add_text(Kind::Interruption, String::new);
        return Role::Other;
    } else if OUTPUTS.iter().any(|name| opens_with(name)) {
        let output = || without_colours(OUTPUTS.map(element).join("\n").trim());
        record.add_text(Kind::Notice, output);
        return Role::Other;
    } else if !is_human() {
        record.add_text(Kind::Notice, || text);
        return Role::Other;
    } else if opens_with("command-") && !element("command-name").is_empty() {
        let name = element("command-name").trim_start_matches('/');
        let typed = format!("/{name} {}", element("command-args"));
        // The client's own commands open with their name, and those for the model do not.
        let is_local = opens_with("command-name>");
        (
            Some(typed),
            if is_local { Role::Aside } else { Role::Prompt },
        )
    } else if opens_with("bash-input>") {
        (Some(format!("!{}", element("bash-input"))), Role::Aside)
    } else {
        (None, Role::Prompt)
    };
    let details = Details {
        queued,
        command: typed.is_some(),
        images,
        ..Details::default()
    };
    let text = typed.map_or(text, |typed| typed.trim_end().into());
    record.add(Kind::User, || (text, details));
    role
}

fn notification(text: &str, record: &mut Record) {
    for notification in text.split("<task-notification>").skip(1) {
        let id = element(notification, "task-id");
        record.finished.extend(id.map(|id| Subagent::Id(id.into())));
        let summary = element(notification, "summary").unwrap_or("A background task finished");
        record.add_text(Kind::Notice, || summary.into());
    }
}

/// The structured copy of a result, where it says more than the text.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Outcome<'a> {
    agent_id: Option<String>,
    status: Option<&'a str>,
    content: Raw<'a>,
    answers: Option<serde_json::Map<String, serde_json::Value>>,
}

static TELLING: LazyLock<[Finder; 2]> =
    LazyLock::new(|| [r#""agentId":"#, r#""answers":"#].map(Finder::new));

fn tool_result(line: &Line, block: &Block, record: &mut Record) {
    let call = block.tool_use_id.clone().unwrap_or_default();
    let failed = block.is_error == Some(true);
    // Most copies repeat a whole file, and are not worth a second parse.
    let is_telling = |json: &str| {
        TELLING
            .iter()
            .any(|key| key.find(json.as_bytes()).is_some())
    };
    let outcome = line.tool_use_result.filter(|raw| is_telling(raw.get()));
    let outcome: Outcome = content::parse(outcome).unwrap_or_default();
    let report = outcome.content.filter(|_| outcome.agent_id.is_some());
    if outcome.status != Some("async_launched") {
        record.finished.extend(outcome.agent_id.map(Subagent::Id));
    }
    record.add_output(&call, failed, || {
        let (text, images) = content::output(report.or(block.content));
        let inner = element(&text, "tool_use_error").filter(|_| text.starts_with("<tool_use_"));
        (inner.unwrap_or(unwrap(&text)).into(), images)
    });
    record.results.push((call, !failed));

    // What the human says in a dialog is stored nowhere else.
    for (question, answer) in outcome.answers.iter().flatten() {
        let answer = answer.as_str().unwrap_or_default();
        record.add_text(Kind::Notice, || format!("{question} → {answer}"));
    }
    let is_refusal = |json: &str| json.starts_with("\"The user doesn't want to proceed");
    if block
        .content
        .is_some_and(|raw| failed && is_refusal(raw.get()))
        && let Some((_, reason)) = content::text(block.content).split_once("the user said:\n")
    {
        let reason = reason
            .split("\n\nNote: The user's next")
            .next()
            .unwrap_or(reason);
        record.add_text(Kind::User, || unwrap(reason).trim().into());
    }
}

/// The summary without the instructions around it.
fn summary(text: &str) -> &str {
    let text = text
        .split_once("\nSummary:\n")
        .map_or(text, |(_, rest)| rest);
    let endings = [
        "\nIf you need specific details from before",
        "\nPlease continue the conversation from",
    ];
    let end = endings.iter().filter_map(|ending| text.rfind(ending)).min();
    text[..end.unwrap_or(text.len())].trim()
}

fn unwrapped(content: &Content) -> String {
    let texts = content.texts().map(|text| unwrap(&text).to_owned());
    let texts: Vec<_> = texts.filter(|text| !text.trim().is_empty()).collect();
    texts.join("\n\n")
}

/// Takes the client's elements off both ends. One in the middle is being quoted, and stays.
fn unwrap(mut text: &str) -> &str {
    fn peel<'a>(text: &'a str, (open, close): (&str, &str)) -> Option<&'a str> {
        if let Some(rest) = text.trim_start().strip_prefix(open) {
            return Some(rest.split_once(close)?.1.trim_start());
        }
        let (before, _) = text.trim_end().strip_suffix(close)?.rsplit_once(open)?;
        before.ends_with('\n').then(|| before.trim_end())
    }
    while let Some(rest) = WRAPPERS.iter().find_map(|&wrapper| peel(text, wrapper)) {
        text = rest;
    }
    text
}

fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    Some(rest.split_once(&format!("</{name}>"))?.0.trim())
}

fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once(char::is_alphabetic).map_or("", |it| it.1));
    [first].into_iter().chain(rest).collect()
}
