//! Code spans and fences: how to write them, and which of them Obsidian's plugins would run.

use crate::text::among;
use pulldown_cmark::{CodeBlockKind::Fenced, Event, Parser, Tag};
use std::{borrow::Cow, ops::Range};

/// Put between two characters, this keeps Templater and Dataview from recognising them. Unlike a
/// backslash, it also works in code and in the rendered page.
pub const ZERO_WIDTH_SPACE: &str = "\u{200b}";

/// Languages that are only ever highlighted. Any other name may belong to an Obsidian plugin
/// that runs the block.
const LANGUAGES: &str = "asm astro awk bash bat c c# c++ cc clojure cmake cmd conf console cpp cs \
    csharp css csv cuda dart diff docker dockerfile elixir elm env erlang fish fortran fsharp go \
    golang gradle graphql groovy h haskell hcl hs html http ini java javascript js json json5 \
    jsonc jsonl jsx julia kotlin kt latex less lisp log lua make makefile markdown matlab md \
    nginx nim nix objc ocaml patch perl php plain plaintext powershell properties proto protobuf \
    ps1 py python r rb regex rs ruby rust sass scala scheme scss sh shell solidity sql svelte \
    swift terraform tex text tf toml ts tsx txt typescript vim vue wasm wat wit xml yaml yml \
    zig zsh";

/// Whether Obsidian only displays, and never runs, a block with `info` after its opening fence.
pub fn is_only_shown(info: &str) -> bool {
    let language = info.split_whitespace().next();
    language.is_none_or(|name| among(LANGUAGES, &name.to_ascii_lowercase()))
}

/// Finds the first character that is not white space to JavaScript, in which Dataview is written.
pub fn first_visible(code: &str) -> Option<usize> {
    code.find(|c: char| !c.is_whitespace() && c != '\u{feff}')
}

/// Finds the `=` or `$=` at the start of a span or block that would make Dataview run it.
pub fn query_start(code: &str) -> Option<usize> {
    first_visible(code).filter(|at| code[*at..].starts_with('=') || code[*at..].starts_with("$="))
}

/// Returns the code in a form that looks the same, but that Dataview does not run.
pub fn without_query(code: &str) -> Cow<'_, str> {
    match query_start(code) {
        Some(at) => [&code[..at], ZERO_WIDTH_SPACE, &code[at..]].concat().into(),
        None => code.into(),
    }
}

/// Wraps a trimmed line in a code span from which a parser reads back the same text.
pub fn span(line: &str) -> String {
    let ticks = "`".repeat(longest_backtick_run(line) + 1);
    let padded = line.is_empty() || ticks.len() > 1;
    let pad = if padded { " " } else { "" };
    [&ticks, pad, line, pad, &ticks].concat()
}

/// Returns a fence that is longer than any run of backticks in `code`, so that none can close it.
pub fn fence_for(code: &str) -> String {
    "`".repeat(longest_backtick_run(code).max(2) + 1)
}

/// Closes a fence that `text` leaves open at the top level, where it would swallow what follows.
pub fn close_fence(text: &mut String) {
    close_fence_within(text, "");
}

/// Closes a fence that is open at the end of `text`, even inside a list or a quote.
pub fn close_nested_fence(text: &mut String) {
    close_fence(text);
    if let Some(block) = last_fenced_block(text) {
        let line = text[..block.start].rsplit('\n').next().unwrap_or_default();
        let indent = continuation(line);
        close_fence_within(text, &indent);
    }
}

/// A fence is still open if one more line, which begins with `indent`, becomes part of its block.
fn close_fence_within(text: &mut String, indent: &str) {
    let probe = format!("{text}\n{indent}.");
    if let Some(block) = last_fenced_block(&probe).filter(|block| block.end == probe.len()) {
        let opening = probe[block].trim_start();
        text.extend(["\n", indent]);
        text.extend(opening.chars().take_while(|c| opening.starts_with(*c)));
    }
}

fn last_fenced_block(text: &str) -> Option<Range<usize>> {
    if !text.contains("```") && !text.contains("~~~") {
        return None;
    }
    let events = Parser::new(text).into_offset_iter();
    let blocks =
        events.filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(Fenced(_)))));
    blocks.last().map(|(_, range)| range)
}

/// Given the bullets and quote marks that begin a line, returns what keeps a later line in the
/// same list item or quote.
pub(crate) fn continuation(marks: &str) -> String {
    let spaced = marks.replace('>', "> ").replace(">  ", "> ");
    spaced.replace(|c| !matches!(c, '>' | '\t'), " ")
}

fn longest_backtick_run(text: &str) -> usize {
    let (mut longest, mut run, mut next) = (0, 0, 0);
    for at in memchr::memchr_iter(b'`', text.as_bytes()) {
        run = if at == next { run + 1 } else { 1 };
        (longest, next) = (longest.max(run), at + 1);
    }
    longest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_cannot_close_its_span_or_fence() {
        assert_eq!(span("a"), "`a`");
        assert_eq!(span("`a`"), "`` `a` ``");
        assert_eq!(fence_for("a\n````"), "`````");
    }
}
