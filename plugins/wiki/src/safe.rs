//! Makes a model's text fit to stand in a note: it keeps its Markdown, but cannot leave its
//! section, hide what follows, load an image, or run in one of Obsidian's plugins.

use notes::code::{self, BREAK};
use notes::prose;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use vaulthook_sdk::CommandCall;

/// Several pages. It also bounds the rounds of escaping in [`block`].
const MAX_ARGUMENT_BYTES: usize = 64_000;

/// Our own headings go down to this level.
pub const DEEPEST_OWN_HEADING: usize = 3;

pub fn check_size(call: &CommandCall) -> Result<(), String> {
    if call.arguments.len() > MAX_ARGUMENT_BYTES {
        return Err(format!(
            "the arguments are over {MAX_ARGUMENT_BYTES} bytes; shorten them, or use several calls"
        ));
    }
    Ok(())
}

/// Any number of paragraphs, lists and code blocks.
pub fn block(text: &str) -> String {
    let printable = notes::clean(text).replace(|c: char| c.is_control() && !"\n\t".contains(c), "");
    let mut text = inert(printable.trim());
    // An escape can uncover more: what was raw HTML is now Markdown.
    while let insertions = escapes(&text)
        && !insertions.is_empty()
    {
        for (at, escape) in insertions.into_iter().rev() {
            text.insert(at, escape);
        }
    }
    prose::close_fence(&mut text);
    text
}

/// One line, for a list item or a heading.
pub fn line(text: &str) -> String {
    // After a word, none of it can open a block.
    let mut line = block(&format!("x {}", one_line(text)))[1..]
        .trim_start()
        .to_owned();
    let is_paragraph = Parser::new(&line).next() == Some(Event::Start(Tag::Paragraph));
    if !is_paragraph && let Some(mark) = line.find(|c: char| c.is_ascii_punctuation()) {
        line.insert(mark, '\\');
    }
    line
}

/// A list item for each text that is not blank.
pub fn items(bullet: &str, texts: &[String]) -> Vec<String> {
    let lines = texts
        .iter()
        .map(|text| line(text.trim().trim_start_matches("- ")));
    lines
        .filter(|line| !line.is_empty())
        .map(|line| format!("{bullet} {line}"))
        .collect()
}

/// A string in frontmatter.
pub fn value(text: &str) -> String {
    notes::frontmatter::quote(&inert(&one_line(text)))
}

pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Disarms what acts even in code, where Markdown has no escapes.
fn inert(text: &str) -> String {
    let mut inert = String::new();
    for line in text.split_inclusive('\n') {
        let fence = [line.find("```"), line.find("~~~")]
            .into_iter()
            .flatten()
            .min();
        let info = fence
            .map(|at| line.split_at(line.len() - line[at..].trim_start_matches(['`', '~']).len()));
        match info {
            Some((fence, info)) if may_open_block(fence) && !code::is_only_shown(info) => {
                inert.extend([fence, "text ", info])
            }
            _ => inert += line,
        }
    }
    let mut parts = inert.split("$=");
    let mut inert = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let may_start_code = !inert.ends_with(char::is_alphanumeric);
        inert.extend(["$", if may_start_code { BREAK } else { "" }, "=", part]);
    }
    // Templater also reads the rendered page, where a backslash is gone.
    let parted = ["<", BREAK, "%"].concat();
    inert.replace("<%", &parted).replace("<\\%", &parted)
}

/// Whether only the marks of lists, quotes or a footnote can stand in `start`, before its fence.
fn may_open_block(start: &str) -> bool {
    let after_label = start.rsplit("]:").next().unwrap_or(start);
    !after_label.contains(char::is_alphabetic)
}

/// Whether `text` starts like an image, whose address may be defined elsewhere in the note.
/// `![[Note]]` embeds only what is in the vault.
fn may_be_image(text: &str) -> bool {
    let after_embed = text
        .strip_prefix("![[")
        .and_then(|name| name[name.find(['[', ']'])?..].strip_prefix("]]"));
    text.starts_with("![") && after_embed.is_none_or(|rest| rest.starts_with(['[', '(']))
}

/// The characters to insert, in order, against headings, HTML, images, Obsidian comments and
/// backticks that could pair with later ones.
fn escapes(text: &str) -> Vec<(usize, char)> {
    let is_bare = |at: &usize| {
        text[..*at]
            .bytes()
            .rev()
            .take_while(|b| *b == b'\\')
            .count()
            % 2
            == 0
    };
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
                let marks = source
                    .match_indices(['`', '%', '<', '!'])
                    .map(|(at, _)| range.start + at);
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

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};
    use pulldown_cmark::CodeBlockKind::Fenced;

    #[test]
    fn ordinary_markdown_is_left_alone() {
        let text =
            "**Bold**, `Vec<T>`, a < b, 5%, [[Note]], `[a$=b]`\n\n- item\n\n```sh\n# comment\n```";
        assert_eq!(block(text), text);
    }

    #[test]
    fn text_stays_in_its_section() {
        assert_eq!(
            block("## Summary\nx\n---\n<!-- %% `"),
            "#### Summary\nx\n\\---\n\\<!-- %\\% \\`"
        );
        assert_eq!(block("```js\nopen"), "```js\nopen\n```");
        assert_eq!(line("# a\r\n## b"), "\\# a ## b");
    }

    #[test]
    fn nothing_runs_in_templater_or_dataview() {
        assert_eq!(block("&lt;%+ <\\%+"), "\\&lt;%+ <\u{200b}%+");
        assert_eq!(
            block("~~~dataviewjs ~~~\n~~~"),
            "~~~text dataviewjs ~~~\n~~~"
        );
        assert_eq!(
            block("<%* x %> `$= dv`\n> ~~~ DataviewJS\n> x"),
            "<\u{200b}%* x %> `$\u{200b}= dv`\n> ~~~text  DataviewJS\n> x"
        );
    }

    #[test]
    fn a_block_that_a_plugin_might_run_becomes_plain_code() {
        assert_eq!(block("```query\na\n```"), "```text query\na\n```");
        assert_eq!(
            block("> 1. ~~~tasks\n>    ~~~"),
            "> 1. ~~~text tasks\n>    ~~~"
        );
        assert_eq!(block("Type ~~~ first"), "Type ~~~ first");
    }

    #[test]
    fn an_image_becomes_a_link_and_an_embedded_note_stays() {
        for image in [
            "![a](https://e.test/a.png)",
            "![a][elsewhere]",
            "![[a]][elsewhere]",
        ] {
            assert_eq!(block(image), format!("\\{image}"));
            assert_eq!(line(image), format!("\\{image}"));
        }
        assert_eq!(block("![[Note]] `![a](b)`"), "![[Note]] `![a](b)`");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 500,
            rng_seed: RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn no_text_changes_the_outline_or_holds_live_code(
            text in "(#|## |\n|\n\n|\r|\0|`|```|~~~|dataviewjs|query|!|\\[a\\]|\\(b\\)|<|%|\\$=|<!--|-->|<pre>|---|=|> |- |    |\\\\|é){0,14}"
        ) {
            let (block, line) = (block(&text), line(&text));
            let note = format!("## A\n\n{block}\n\n## B\n\n- x {line}. `kept`\n- {line}\n\n## C\n");
            let outline = notes::outline::sections(&note);
            let own = outline.iter().filter(|section| section.level <= DEEPEST_OWN_HEADING);
            prop_assert_eq!(own.map(|section| &*section.title).collect::<String>(), "ABC");
            prop_assert!(!note.contains("<%"));
            prop_assert!(Parser::new(&note).any(|event| event == Event::Code("kept".into())));
            for event in Parser::new(&note) {
                let is_live = match &event {
                    Event::Start(Tag::CodeBlock(Fenced(info))) => info.starts_with("dataview") || info.starts_with("query"),
                    Event::Start(Tag::Image { .. }) => true,
                    Event::Code(code) => code.trim().starts_with("$="),
                    other => matches!(other, Event::Html(_) | Event::InlineHtml(_)),
                };
                prop_assert!(!is_live, "{event:?} in {note:?}");
            }
        }
    }
}
