//! What Claude writes for the user although it travels as a tool's argument: artifacts, files,
//! their edits, drafts and questions. It is often the whole answer.

use serde::Deserialize;

use crate::transcript::content::Arguments;

/// The argument that stands for the call in a list of calls.
pub fn subject(tool: &str, arguments: &Arguments) -> String {
    let names: &[&str] = match tool {
        "artifacts" => &["title", "id"],
        "create_file" | "str_replace" => &["path"],
        "message_compose_v1" => &["summary_title"],
        "ask_user_input_v0" => return String::new(),
        _ => &[],
    };
    (names.iter().find_map(|name| arguments.get(name))).unwrap_or_else(|| arguments.main())
}

/// The call's text for the user, as Markdown.
pub fn text(tool: &str, arguments: &Arguments) -> Option<String> {
    let argument = |name| arguments.get::<String>(name);
    let path = argument("path").unwrap_or_default();
    let extension = path.rsplit_once('.').map(|(_, end)| end.to_owned());
    let language = argument("language").or(extension).unwrap_or_default();
    let whole = match tool {
        "ask_user_input_v0" => return questions(arguments),
        "message_compose_v1" => return drafts(arguments),
        "artifacts" => argument("content").filter(|text| !text.is_empty()),
        _ => argument("file_text"),
    };
    match whole {
        Some(text) if language == "md" || arguments.get("type") == Some("text/markdown") => {
            Some(text)
        }
        Some(text) => Some(fenced(&text, &language)),
        None => {
            let old = fenced(&argument("old_str")?, &language);
            Some(match argument("new_str").filter(|new| !new.is_empty()) {
                Some(new) => format!("*Old:*\n\n{old}\n\n*New:*\n\n{}", fenced(&new, &language)),
                None => format!("*Removed:*\n\n{old}"),
            })
        }
    }
}

fn fenced(text: &str, language: &str) -> String {
    let longest_run = text.split(|letter| letter != '`').map(str::len).max();
    let fence = "`".repeat(3.max(longest_run.unwrap_or(0) + 1));
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || "+#-".contains(letter);
    let language = Some(language).filter(|it| it.chars().all(is_name));
    let language = language.unwrap_or_default();
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

/// The user's choice comes as the next prompt.
fn questions(arguments: &Arguments) -> Option<String> {
    #[derive(Deserialize)]
    struct Question {
        question: String,
        #[serde(default)]
        options: Vec<String>,
    }
    let questions: Vec<Question> = arguments.get("questions")?;
    let text = |it: Question| [vec![it.question], it.options].concat().join("\n- ");
    Some(Vec::from_iter(questions.into_iter().map(text)).join("\n\n"))
}

fn drafts(arguments: &Arguments) -> Option<String> {
    #[derive(Deserialize)]
    struct Draft {
        label: Option<String>,
        subject: Option<String>,
        body: Option<String>,
    }
    let drafts: Vec<Draft> = arguments.get("variants")?;
    let parts = |it: Draft| [it.label.map(|it| format!("**{it}**")), it.subject, it.body];
    Some(Vec::from_iter(drafts.into_iter().flat_map(parts).flatten()).join("\n\n"))
}
