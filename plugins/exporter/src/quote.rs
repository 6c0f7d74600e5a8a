//! Writes sanitised text inside a block quote, which is how a callout holds its content.

use notes::code::{fence_for, without_query};
use notes::escape::Policy::Strict;

/// Longer text is a pasted file. It is shown as code, because parsing it could take fifty
/// times its size in memory.
const LONGEST_MARKDOWN: usize = 1 << 20;

/// Adds sanitised `text` as a block quote.
pub fn blocks(out: &mut String, text: &str) {
    if text.len() > LONGEST_MARKDOWN {
        return code(out, text);
    }
    // The text is quoted before it is escaped, because quoting moves tab stops and so can change
    // which lines are code.
    let mut quoted = String::with_capacity(text.len() + text.len() / 8);
    quote(&mut quoted, text);
    Strict.write(out, &quoted);
}

/// Adds sanitised `text` as a code block in a block quote.
pub fn code(out: &mut String, text: &str) {
    let fence = fence_for(text);
    out.extend(["> ", &fence, "text\n"]);
    quote(out, &without_query(text));
    out.extend(["> ", &fence, "\n"]);
}

fn quote(out: &mut String, text: &str) {
    for line in text.lines() {
        out.extend([if line.is_empty() { ">" } else { "> " }, line, "\n"]);
    }
}

/// Turns the `rest` of a split message into one that stands alone. It gets the lines that `reopen`
/// its code block or table, and loses the indentation of the list that it was in.
pub fn resume(reopen: &str, rest: &str) -> String {
    let is_ended = reopen.is_empty() || reopen.ends_with('\n');
    let text = [reopen, if is_ended { "" } else { "\n" }, rest].concat();
    let indent = &text[..text.len() - text.trim_start_matches(' ').len()];
    // Fewer than four spaces are not mistaken for indented code, so they can stay.
    if indent.len() < 4 {
        return text;
    }
    let mut inside = true;
    let lines = text.split_inclusive('\n').map(|line| {
        inside &= line.starts_with(indent) || line.trim().is_empty();
        line.strip_prefix(indent).filter(|_| inside).unwrap_or(line)
    });
    lines.collect()
}
