//! Tells what the human typed from everything else that Codex stores in the user's name.

use serde::Deserialize;

use crate::transcript::markup::{element, envelopes, opening_tag};
use crate::transcript::{Answer, Details, Kind, Record, Role};

/// The elements that hold context for the model, which is no part of the conversation.
const CONTEXT: [&str; 5] = [
    "environment_context",
    "user_instructions",
    "turn_aborted",
    "skill",
    "recommended_plugins",
];

/// How the client's texts begin that have no element to tell them by.
const NOTICES: [&str; 2] = [
    "PLEASE IMPLEMENT THIS PLAN:",
    "A previous agent produced the plan below",
];

/// Adds a message in the user's name, given as its blocks of text and its number of images.
pub fn add(texts: impl IntoIterator<Item = String>, images: usize, record: &mut Record) {
    let (mut typed, mut notices) = (Vec::new(), Vec::new());
    for text in texts {
        let text = request(text);
        record.facts.folder = folder(&text).or(record.facts.folder.take());
        if let Some(replies) = replies(&text) {
            for Reply { question, answer } in replies {
                let answer = Answer {
                    typed: answer,
                    ..Answer::default()
                };
                record.add_answer(&question, &answer);
            }
        } else if let Some(notice) = notice(&text) {
            notices.push(notice);
        } else if !text.is_empty() {
            typed.push(text);
        }
    }
    if !typed.is_empty() || images > 0 {
        record.role = Role::Prompt;
    }
    let details = Details {
        images,
        ..Details::default()
    };
    record.add(Kind::User, || (typed.join("\n\n"), details));
    for notice in notices {
        record.add_text(Kind::Notice, || notice);
    }
}

/// `/review`, after which the client sends a prompt of its own to the reviewer.
pub fn review(subject: &str, record: &mut Record) {
    record.role = Role::ExpandedCommand;
    let details = Details {
        command: true,
        ..Details::default()
    };
    let typed = format!("/review {subject}");
    record.add(Kind::User, || (typed.trim_end().into(), details));
}

/// The working folder, if the text is the one that tells it to the model.
pub fn folder(text: &str) -> Option<String> {
    opening_tag(text).filter(|&tag| tag == "environment_context")?;
    let stated = |line: &'_ str| Some(line.strip_prefix("Current working directory: ")?.into());
    (element(text, "cwd").map(Into::into)).or_else(|| text.lines().find_map(stated))
}

/// What to show of a text that has the form of one of the client's.
pub fn notice(text: &str) -> Option<String> {
    let text = text.trim_start();
    if text.starts_with("# AGENTS.md instructions") && text.contains("<INSTRUCTIONS>") {
        return Some(String::new());
    }
    let is_clients =
        |name: &str| name.contains('_') || matches!(name, "skill" | "heartbeat" | "image");
    let Some(content) = envelopes(text, is_clients) else {
        let is_automation = text.starts_with("Automation: ") && text.contains("\nAutomation ID: ");
        let is_notice = is_automation || NOTICES.iter().any(|start| text.starts_with(start));
        return is_notice.then(|| text.into());
    };
    Some(match opening_tag(text)? {
        tag if CONTEXT.contains(&tag) => String::new(),
        "codex_delegation" => {
            let input = element(&content, "input").unwrap_or(&content);
            format!("From another conversation: {input}")
        }
        _ => content,
    })
}

/// The editor extension puts the open files and the selection before the request.
fn request(text: String) -> String {
    let request = (text.split_once("\n## My request for Codex:\n"))
        .filter(|(context, _)| context.trim_start().starts_with(['#', '<']))
        .map(|(_, request)| request.trim().to_owned());
    request.unwrap_or(text)
}

/// The answer to a question that the model asked without waiting.
#[derive(Deserialize)]
struct Reply {
    question: String,
    answer: String,
}

fn replies(text: &str) -> Option<Vec<Reply>> {
    let json = envelopes(text, |name| name == "send_user_message_question_reply")?;
    serde_json::from_str(&json).ok()
}
