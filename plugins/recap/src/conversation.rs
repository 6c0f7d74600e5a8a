//! Reads the two ends of an exported conversation: what it changed, and how it ended.

use crate::record::Record;
use notes::frontmatter::Frontmatter;
use notes::{code::ZERO_WIDTH_SPACE, prose};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use vaulthook_sdk::vault;

/// How much is read of each end.
const END_BYTES: u32 = 32 << 10;

pub struct Conversation {
    pub record: Record,
    pub id: String,
    pub title: String,
    pub agent: Option<String>,
    pub branch: Option<String>,
    /// The changed files, as code spans.
    pub files: Vec<String>,
    /// Its last answer on one line, or as much of that as was read.
    pub answer: String,
}

impl Conversation {
    pub fn read(record: Record) -> Option<Self> {
        let size = vault::stat(&record.path).ok()?.size;
        let read = |offset| {
            let bytes = vault::read_range(&record.path, offset, END_BYTES).ok()?;
            Some(notes::clean(&String::from_utf8_lossy(&bytes)).into_owned())
        };
        let top = read(0)?;
        let end = size.checked_sub(END_BYTES.into()).and_then(read);
        let keys = Frontmatter::only(&top, &["session_id", "title", "agent", "branch"]);
        Some(Self {
            id: keys.value("session_id").unwrap_or_default(),
            title: keys.value("title").unwrap_or_default(),
            agent: keys.value("agent"),
            branch: keys.value("branch"),
            files: changed_files(&top),
            answer: last_answer(end.as_ref().unwrap_or(&top), end.is_some()),
            record,
        })
    }
}

/// The words of a line that is one of the note's own headings, in lower case.
fn heading(line: &str) -> Option<String> {
    let words = line.strip_prefix("## ").or(line.strip_prefix("### "))?;
    Some(
        words
            .split('·')
            .next()?
            .trim_matches(['#', ' '])
            .to_lowercase(),
    )
}

fn changed_files(top: &str) -> Vec<String> {
    let is = |line: &str, name| heading(line).is_some_and(|words| words == name);
    let above = top.lines().take_while(|line| !is(line, "conversation"));
    let listed = above.skip_while(|line| !is(line, "files changed")).skip(1);
    let listed = Vec::from_iter(listed.take_while(|line| heading(line).is_none())).join("\n");
    let listed = prose::without_comments(&listed);
    let spans = Parser::new(&listed).filter_map(|event| match event {
        Event::Code(path) => Some(notes::code::span(&path)),
        _ => None,
    });
    spans.collect()
}

/// The model's last words, after its last tool call. If `is_cut`, the text may begin within them.
fn last_answer(end: &str, is_cut: bool) -> String {
    let conversation = end
        .rsplit_once("<!-- vaulthook")
        .map_or(end, |(above, _)| above);
    let conversation = prose::without_comments(conversation);
    let mut is_answer = is_cut && !conversation.lines().any(|line| heading(line).is_some());
    let (mut answer, mut is_over, mut callout) = (String::new(), false, None);
    let mut fence = None;
    for line in conversation.lines().map(str::trim_end) {
        let run = &line[..line.len() - line.trim_start_matches(['`', '~']).len()];
        let is_code = fence.is_some();
        fence = match fence {
            Some(opening) if run.starts_with(opening) && run == line => None,
            None if run.len() >= 3 && !line[run.len()..].contains('`') => Some(run),
            unchanged => unchanged,
        };
        callout = (line.strip_prefix("> [!").or(callout)).filter(|_| line.starts_with('>'));
        let words = match (heading(line), callout) {
            _ if is_code => line,
            (Some(words), _) => {
                (is_answer, is_over) = (words == "assistant", true);
                continue;
            }
            // The exporter folds the rest of a long answer into this kind of callout.
            (_, Some(kind)) if kind.starts_with("quote]") && !line.starts_with("> [!") => {
                line[1..].strip_prefix(' ').unwrap_or_default()
            }
            (_, Some(_)) => continue,
            _ if is_call(line) => {
                is_over = true;
                continue;
            }
            _ => line,
        };
        if is_answer {
            if is_over && !words.trim().is_empty() {
                (answer, is_over) = (String::new(), false);
            }
            answer.extend([words, "\n"]);
        }
    }
    plain(&answer)
}

/// Whether a line is only a tool's name in bold, its argument as code, and how it ended.
fn is_call(line: &str) -> bool {
    let item = notes::without_bullet(line).replace("__", "**");
    let call = item.split(" · **").next().unwrap_or_default();
    let (tool, argument) =
        (call.strip_prefix("**").and_then(|it| it.rsplit_once("**"))).unwrap_or_default();
    let is_tool =
        !tool.is_empty() && (!tool.contains([' ', ':']) || tool.starts_with("vaulthook: "));
    let is_code = argument.starts_with(" `") && argument.ends_with('`');
    item.len() < line.len() && is_tool && (argument.is_empty() || is_code)
}

/// Markdown as one line, without the escapes that the exporter added.
fn plain(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(words) => text += &words,
            Event::Code(code) => text += &notes::code::span(&code),
            Event::Start(Tag::Item) => text += " - ",
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            _ => text.push(' '),
        }
    }
    notes::one_line(&text.replace(ZERO_WIDTH_SPACE, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: &str = "## Files changed\n\n* `a.rs` mine\n- `b.rs`\n\n## Conversation\n\n### User · 09:30\n\nGo\n\n\
        ### Assistant\n\nLooking.\n\n- **Read** `a.rs`\n- **`mcp__a__b`** `x` · **failed**\n\n\
        Done in \\[a]. %% mine %%\n\n- **Next:** `tax`\n\n```\n### User\n```\n\n> [!quote]- 9 more characters\n>\n> The end.\n\n\
        > [!tip]- Thinking\n>\n> Secret.\n\n### User · 09:40\n\nMore\n\n### Assistant\n\n- **Bash** `ls`\n\n\
        > [!warning] Interrupted by the user\n\n<!-- vaulthook v1 -->\n\n### Assistant\n\nMy own notes.\n";

    #[test]
    fn the_last_answer_is_only_the_models_last_words() {
        let expected = "Done in [a]. - Next: `tax` ### User The end.";
        assert_eq!(last_answer(NOTE, false), expected);
        assert_eq!(last_answer(&NOTE.replace('\n', " \n"), false), expected);
        assert_eq!(changed_files(NOTE), ["`a.rs`", "`b.rs`"]);
    }

    #[test]
    fn an_answer_may_begin_above_what_was_read() {
        assert_eq!(
            last_answer("ng answer.\n\n<!-- vaulthook v1 -->\n", true),
            "ng answer."
        );
        assert_eq!(last_answer("### User\n\nUnanswered\n", true), "");
    }
}
