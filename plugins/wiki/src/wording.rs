//! Reduces Markdown to its words, so that two texts compare equal even if a linter has changed the
//! bullets, emphasis, escapes or line breaks of one.

use notes::merged;
use notes::{Controls, one_line, printable};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

/// The words of each heading, paragraph, list item and code block, in a form that can be compared.
pub fn blocks(markdown: &str) -> Vec<String> {
    let mut words = String::new();
    let markdown = merged::without_markers(markdown);
    let mut blocks = Vec::new();
    for event in Parser::new_ext(&markdown, Options::ENABLE_TASKLISTS) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                words += &text;
            }
            Event::SoftBreak | Event::HardBreak => words.push(' '),
            // A linter may put a bare address in angle brackets, and the link's text then has it.
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink,
                ..
            }) => {}
            Event::Start(Tag::Link { dest_url, .. }) => words += &dest_url,
            Event::Start(Tag::Emphasis | Tag::Strong)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            _ => blocks.push(std::mem::take(&mut words)),
        }
    }
    let comparable = |words: &String| {
        let line = one_line(&printable(&words.to_lowercase(), Controls::Space));
        Some(line.trim_end_matches('.').to_owned()).filter(|line| !line.is_empty())
    };
    blocks.iter().filter_map(comparable).collect()
}

/// Whether a note's body has all of the text's blocks, one after the other.
pub fn holds(body: &str, text: &str) -> bool {
    let (body, text) = (blocks(body), blocks(text));
    !text.is_empty() && body.windows(text.len()).any(|blocks| blocks == text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn style_does_not_count_but_words_and_addresses_do() {
        let ours = blocks("## A\n\n- [ ] Use **x_y** at https://a.example.\n- B");
        for linted in [
            "A\r\n---\r\n+   [x] use __x\\_y__\r\n    at <https://a.example>\r\n\r\n+   B\r\n",
            "## A ##\n1. Use **x_y** at https://a.example\n<<<<<<< HEAD\n2. B\n=======\n>>>>>>> b\n",
        ] {
            assert_eq!(blocks(linted), ours, "{linted}");
        }
        assert_ne!(blocks("C++"), blocks("C#"));
        assert_ne!(blocks("[a](b)"), blocks("[a](c)"));
    }
}
