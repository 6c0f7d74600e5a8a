//! The Markdown rules of the lenient policy: the text is kept, and what would do harm is escaped.

use super::policy::Policy;
use crate::{code, text::is_escaped};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

/// The headings that a plugin gives a note go down to this level, so the text's own go deeper.
pub const DEEPEST_OWN_HEADING: usize = 3;

/// Returns sanitised text as Markdown blocks.
pub fn escape(text: &str) -> String {
    let mut text = text.to_owned();
    // Escaping is repeated, because what was inside raw HTML is Markdown once its tag is escaped.
    while let insertions = escapes(&text)
        && !insertions.is_empty()
    {
        for (at, escape) in insertions.into_iter().rev() {
            text.insert(at, escape);
        }
    }
    code::close_fence(&mut text);
    text
}

/// Returns any text as one line that stays a paragraph wherever it is put.
pub fn escape_line(text: &str) -> String {
    // With a word in front, nothing in the line can open a block.
    let line = escape(&Policy::Lenient.sanitise_line(&format!("x {text}")));
    let mut line = line[1..].trim_start().to_owned();
    let is_paragraph = Parser::new(&line).next() == Some(Event::Start(Tag::Paragraph));
    if !is_paragraph && let Some(mark) = line.find(|c: char| c.is_ascii_punctuation()) {
        line.insert(mark, '\\');
    }
    line
}

/// Whether `text` starts like an image, whose address may be defined elsewhere in the note.
/// `![[Note]]` embeds only what is in the vault.
fn may_be_image(text: &str) -> bool {
    let after_embed = text
        .strip_prefix("![[")
        .and_then(|name| name[name.find(['[', ']'])?..].strip_prefix("]]"));
    text.starts_with("![") && after_embed.is_none_or(|rest| rest.starts_with(['[', '(']))
}

/// Lists, in order, the escapes to insert. They disarm headings, HTML, images, Obsidian's comments,
/// and backticks that could pair with later ones.
fn escapes(text: &str) -> Vec<(usize, char)> {
    let is_bare = |at: &usize| !is_escaped(text, *at);
    let mut insertions = Vec::new();
    let mut in_code = false;
    for (event, range) in Parser::new(text).into_offset_iter() {
        let source = &text[range.clone()];
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Start(Tag::Heading { .. }) if source.trim_end().contains('\n') => {
                let underline = source.trim_end().trim_end_matches(['=', '-']).len();
                insertions.push((range.start + underline, '\\'));
            }
            Event::Start(Tag::Heading { level, .. }) if level as usize <= DEEPEST_OWN_HEADING => {
                insertions.extend(source.find('#').map(|at| (range.start + at, '#')));
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                let tags = source.match_indices('<').map(|(at, _)| range.start + at);
                insertions.extend(tags.filter(is_bare).map(|at| (at, '\\')));
            }
            Event::Start(Tag::Image { .. }) => insertions.push((range.start, '\\')),
            Event::Text(shown) if source.starts_with('&') && matches!(&*shown, "<" | "%") => {
                insertions.push((range.start, '\\'));
            }
            Event::Text(_) if !in_code => {
                let marks = source.match_indices(['`', '%', '<', '!']);
                let marks = marks.map(|(at, _)| range.start + at);
                let opens = |at: &usize| {
                    text[*at..].starts_with('`')
                        || text[*at..].starts_with("<!")
                        || may_be_image(&text[*at..])
                        || (text[*at..].starts_with('%') && text[..*at].ends_with('%'))
                };
                insertions.extend(marks.filter(opens).filter(is_bare).map(|at| (at, '\\')));
            }
            _ => {}
        }
    }
    insertions.sort_unstable();
    insertions.dedup();
    insertions
}
