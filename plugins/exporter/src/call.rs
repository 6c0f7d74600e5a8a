//! A tool call's line in the list of calls, and the mark that it gets if the call did not succeed.

use crate::transcript::Details;
use crate::{gist, head};
use notes::escape::Policy::Strict;
use notes::{cut, escape};
use std::ops::Range;

/// What one of vaulthook's own tools wrote is in the vault, so its line only names the subject.
const SUBJECT_CHARS: usize = 80;

/// The outcomes that are shown by name. Any other, which a later host may add, is shown as
/// "failed".
const OUTCOMES: [&str; 3] = ["refused", "held", "interrupted"];

/// Returns a call's line without its bullet: the tool in bold and its argument as code.
pub fn line(tool: &str, argument: &str, project: &str) -> String {
    if let Some(words) = own_command(tool) {
        // Without an argument that says what the call is about, the host gives all of them as JSON.
        let subject = Some(argument).filter(|it| !it.is_empty() && !it.starts_with("{\""));
        let subject =
            subject.map(|it| format!(" {}", escape::span(&cut::brief(it, SUBJECT_CHARS))));
        return format!("**vaulthook: {words}**{}", subject.unwrap_or_default());
    }
    let is_word = !tool.is_empty() && tool.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let name = if is_word { tool } else { &escape::span(tool) };
    match relative(argument, project).trim() {
        "" => format!("**{name}**"),
        argument => format!("**{name}** {}", escape::span(argument)),
    }
}

/// The words of a tool of vaulthook's own MCP server, whichever way an agent joins it to that name.
fn own_command(tool: &str) -> Option<String> {
    let unprefixed = tool.trim_start_matches("mcp").trim_start_matches('_');
    let name = unprefixed
        .strip_prefix("vaulthook")?
        .strip_prefix(['_', '-'])?;
    let words = notes::one_line(&name.replace(['_', '-'], " "));
    let is_plain = words
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b' ');
    (is_plain && !words.is_empty()).then_some(words)
}

/// Makes a path within the project relative to it.
pub fn relative<'a>(path: &'a str, project: &str) -> &'a str {
    let rest = path.strip_prefix(project).filter(|_| !project.is_empty());
    rest.and_then(|rest| rest.strip_prefix('/')).unwrap_or(path)
}

/// A call that was refused, held, interrupted or failed.
pub struct Failure {
    line: String,
    /// What is added to the line.
    pub mark: String,
    /// Whether a subagent made the call, in which case its line stands in a callout.
    quoted: bool,
}

/// Where a call's line is in the last part of a conversation.
#[derive(PartialEq)]
pub enum Search {
    Found(Range<usize>),
    /// The turn has no line for the call.
    Absent,
    /// The turn begins above the text that was searched, so the line may be further up.
    Earlier,
}

impl Failure {
    /// Reads a "tool-error" entry. Returns `None` if its details do not name the tool.
    pub fn of(output: &str, details: &Details, project: &str) -> Option<Self> {
        let outcome = OUTCOMES.into_iter().find(|it| *it == details.outcome);
        let mut mark = format!(" · **{}**", outcome.unwrap_or("failed"));
        if outcome.is_none() {
            let gist = gist::of(&Strict.sanitise(output));
            mark.extend((!gist.is_empty()).then(|| format!(" {}", escape::span(&gist))));
        }
        (!details.tool.is_empty()).then(|| Self {
            line: line(&details.tool, &details.argument, project),
            mark,
            quoted: !details.kind.is_empty(),
        })
    }

    /// Finds the turn's last unmarked line of this call. It goes by the text alone, which is
    /// all that is left of a call that an earlier export wrote.
    pub fn search(&self, text: &str) -> Search {
        let forms = [&self.line, &self.line.replacen("**", "__", 2)];
        let mut start = text.len();
        for line in text.split_inclusive('\n').rev() {
            start -= line.len();
            let line = line.trim_ascii_end();
            let unquoted = match self.quoted {
                true => line.strip_prefix('>'),
                false => Some(line),
            };
            if let Some((_, item)) = unquoted.and_then(head::list_item)
                && (forms.iter()).any(|form| unspaced(form).eq(unspaced(item)))
            {
                return Search::Found(start..start + line.len());
            }
            if head::is_prompt(line) && !line.to_ascii_lowercase().contains("queued") {
                return Search::Absent;
            }
        }
        Search::Earlier
    }
}

/// Drops the spaces before two lines are compared, because formatters change those in and around a
/// code span.
fn unspaced(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| *byte != b' ')
}
