//! Parses exported text with pulldown-cmark, to check that it shows all that was said and has no
//! other effect in Obsidian.

use crate::progress::RenderState;
use crate::render::Renderer;
use crate::settings::{Extra, LongMessages, Settings};
use crate::tests::{config, entry};
use notes::code::{ZERO_WIDTH_SPACE, query_start};
use notes::escape::{Policy::Strict, property};
use proptest::{collection::vec, prelude::*, sample::select};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\n", "\n\n", "\n\n", "\r", "\r\n", " ", " ", "  ", "    ", "\t", "\u{a0}",
    "word", "é", "👩‍💻", "\\", "\\\\", "*", "**", "_", "!", "^", "(", ")", "[", "]", "|", ":", "\"",
    "- ", "1. ", "10) ", "> ", ">", "\n- ", "\n  ", "\n> ", "\n>- ", "\n    ", "- [ ] ",
    "`", "`", "``", "```", "\n```", "\n```\n", "\n  ```", "~~~", "\n~~~\n", "````", "dataviewjs",
    "\n```dataview\n", "\n```query\n", "\n``` tasks\n", "\n```rust\n", "=", "$=", "`= x`", "`$= x`",
    "$", "$$", "\n$$\n", "<", "%", "<%", "%%", "#", "#tag", "\n# ", "\n### User", "\n---\n", "\n===",
    "<img src=x>", "<div>", "<script>", "<!--", "-->", "<!-- vaulthook ", "<?", "&lt;", "&#37;",
    "[[Note]]", "![[Note]]", "[a](Note.md)", "](Note.md)", "[a](<Note>)", "[a]", "[a]: Note.md",
    "[^1]", "[^1]: ", "[!note]", "![a](https://e.test/i.png)", "[a](https://e.test)", "](https://e.test)",
    "<https://e.test>", "<https://e.test ", "<obsidian://x>", "[a](javascript:x)", "key:: ", "::",
    "\n| a | b |\n|---|---|\n", "\n-|-\n", "\u{1b}[0m", "\0", "\u{b}", "\u{feff}",
];

const CONTAINERS: &[&str] = &["", " ", "  ", "    ", "\t", ">", "> ", "- ", "-\t", "1. "];

#[rustfmt::skip]
const LINES: &[&str] = &[
    "", "", "word", "```", "```", "````", "~~~", "```dataview", "= x", "<img src=x>", "[[Note]] #tag",
    "`<img>", "`", "`a|<img>`", "a|b", "-|-", "-|-|-", "---", "===", "# A", "$$", "$`$<img>`", "*a", "_a", "`*_<img>`", "[a]:",
];

/// Generates either a jumble of Markdown syntax, or misaligned lines in lists and quotes.
fn hostile() -> impl Strategy<Value = String> {
    let line = (vec(select(CONTAINERS), 0..3), select(LINES));
    let line = line.prop_map(|(containers, line)| containers.concat() + line);
    prop_oneof![
        vec(select(PIECES), 1..24).prop_map(|pieces| pieces.concat()),
        vec(line, 1..10).prop_map(|lines| lines.join("\n")),
    ]
}

fn shown(text: &str) -> String {
    Strict.block(text).trim_end().replace(ZERO_WIDTH_SPACE, "·")
}

fn rendered(kind: &str, text: &str, limit: usize, long_messages: LongMessages) -> String {
    let settings = Settings {
        message_limit: limit,
        long_messages,
        include: vec![Extra::Results, Extra::Thinking, Extra::Subagents],
        ..Settings::default()
    };
    let session = crate::tests::session();
    let mut renderer = Renderer::new(&session, &settings, RenderState::default());
    let details = serde_json::json!({"kind": "assistant", "tool": text, "attachments": [text]});
    renderer.entry(&entry("tool-call", "before", r#"{"tool": "Read"}"#));
    renderer.entry(&entry(kind, text, &details.to_string()));
    renderer.entry(&entry(kind, text, &details.to_string()));
    renderer.out
}

/// What `markdown` would do in Obsidian besides showing text, if anything.
fn effect(markdown: &str, options: Options) -> Option<String> {
    let note = format!("{markdown}\n## End\n");
    let (mut code, mut visible, mut ended) = (None::<String>, String::new(), false);
    let is_query = |code: &str| query_start(code).is_some();
    let mut autolink = false;
    for (event, range) in Parser::new_ext(&note, options).into_offset_iter() {
        let source = &note[range.clone()];
        let harmful = match &event {
            Event::Html(_) | Event::InlineHtml(_) | Event::FootnoteReference(_) => true,
            Event::Start(Tag::Image { .. } | Tag::FootnoteDefinition(_)) => true,
            Event::Start(Tag::BlockQuote(Some(_))) => !source.starts_with("> [!"),
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                ..
            }) => {
                autolink = *link_type == LinkType::Autolink;
                !dest_url.starts_with("https://")
            }
            Event::Start(Tag::Heading { level, .. }) => {
                ended |= range.start == markdown.len() + 1;
                let ours = ["### Assistant\n", "### User\n", "## End\n"].contains(&source);
                (*level as u8) < 4 && !(ours && note[..range.start].ends_with("\n\n"))
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                code = Some(String::new());
                matches!(kind, CodeBlockKind::Fenced(info) if matches!(
                    info.split_ascii_whitespace().next(), Some("dataview" | "dataviewjs" | "query" | "tasks")))
            }
            Event::End(TagEnd::CodeBlock) => is_query(&code.take().unwrap()),
            Event::Code(code) => is_query(code),
            Event::Text(text) if code.is_some() => {
                *code.as_mut().unwrap() += text;
                false
            }
            Event::Text(text) => {
                visible += text;
                let unescaped = |(at, _): (usize, &str)| {
                    let before = &note[..range.start + at];
                    let slashes = before.len() - before.trim_end_matches('\\').len();
                    let in_word = before.ends_with(|c: char| c.is_alphanumeric() || c == '/');
                    slashes % 2 == 0 && !(source[at..].starts_with('#') && in_word)
                };
                let found = |it: &&str| source.match_indices(it).any(unescaped);
                !std::mem::take(&mut autolink) && ["#tag", "%%", "`"].iter().any(found)
            }
            _ => {
                visible.push(' ');
                false
            }
        };
        if harmful {
            return Some(format!("{event:?}"));
        }
        visible.extend(matches!(event, Event::Start(_) | Event::Code(_)).then_some(' '));
    }
    let in_source = ["<%", "<!-- vaulthook", "key:: ", "\r"].map(|it| note.contains(it));
    let in_page = ["<%", "::"].map(|it| visible.contains(it));
    if in_source.contains(&true) || in_page.contains(&true) {
        return Some("plugin syntax".into());
    }
    (!ended).then(|| "swallows what follows".into())
}

fn check_inert(markdown: &str) -> Result<(), TestCaseError> {
    let obsidian = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_WIKILINKS;
    for options in [obsidian, obsidian | Options::ENABLE_MATH] {
        prop_assert_eq!(effect(markdown, options), None, "\n{}", markdown);
    }
    Ok(())
}

/// The page as a reader sees it.
fn page(markdown: &str) -> Vec<Event<'_>> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_TASKLISTS;
    pulldown_cmark::TextMergeStream::new(Parser::new_ext(markdown, options)).collect()
}

#[rustfmt::skip]
const ORDINARY: &[&str] = &[
    "Plain *words*, **strong** ones and a `Vec<T>` or ``a ` b``.",
    "See [the `docs`](https://e.test/a_b#c \"title\") or <https://e.test/?a=1&b=2>.",
    "It costs $5, list[0] < 3, 100% of C# and issue #12.",
    "- one\n- two\n  - [x] nested\n\n  more",
    "1. Run:\n   ```sh\n   echo \"$HOME\" <in [[ -f x ]] # note\n   ```\n2. Done",
    "```rust\nuse std::fs;\n\n#[test]\nfn a() {}\n```",
    "````md\n```\n<b>\n```\n````",
    "> quoted\n> ```\n> <b>\n> ```",
    "| a | b |\n|---|:-:|\n| `x` | <https://e.test> |",
    "So $x^2 < y_[1]$ and\n\n$$\n\\frac{a}{b}\n$$",
    "---",
];

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn no_entry_does_more_than_show_text(
        text in hostile(),
        kind in select(&["user", "assistant", "assistant", "thinking", "tool-call",
            "tool-result", "subagent", "notice", "error", "summary"][..]),
        limit in select(&[12, 40, 2000][..]),
        long in select(&[LongMessages::Fold, LongMessages::Cut][..]),
    ) {
        check_inert(&format!("\n{}", rendered(kind, &text, limit, long)))?;
    }

    #[test]
    fn no_title_does_more_than_show_text(text in hostile()) {
        let title = property(&text, 80);
        prop_assert!(["[[", "](", "<img", "`=", "`$"].iter().all(|it| !title.contains(it)));
        check_inert(&format!("#### {}\n", Strict.line(&title)))?;
    }

    #[test]
    fn a_folded_message_loses_no_word(text in hostile(), limit in 8..80usize) {
        let markdown = rendered("assistant", &text, limit, LongMessages::Fold);
        for letter in ['w', 'é', '💻', 'N'] {
            // A table's header is repeated in the fold.
            prop_assert!(markdown.matches(letter).count() >= 2 * text.matches(letter).count());
        }
    }

    #[test]
    fn ordinary_markdown_renders_as_it_would_have(parts in vec(select(ORDINARY), 1..6)) {
        let text = parts.join("\n\n");
        let ours = shown(&text);
        prop_assert_eq!(page(&ours), page(&text));
    }
}

#[test]
fn the_check_sees_what_unescaped_text_does() {
    for text in [
        "<b>",
        "[[a]]",
        "[a](b)",
        "![a](https://e.test)",
        "#tag",
        "%%",
        "`= a`",
        "```query\n```",
        "<\\%",
        "a::b",
        "## Conversation",
        "```",
    ] {
        assert!(check_inert(&format!("{text}\n")).is_err(), "{text}");
    }
}

#[test]
fn code_and_tables_go_on_inside_the_fold() {
    let fold = |text: &str| rendered("assistant", text, 30, LongMessages::Fold);
    let code = fold("```rust\nlet a = 1;\nlet b = 2;\nlet c = <T>;\n```\nDone");
    let expected = "```rust\nlet a = 1;\nlet b = 2;\n```\n\n\
        > [!quote]- 21 more characters\n>\n> ```rust\n> let c = <T>;\n> ```\n> Done\n";
    assert!(code.ends_with(expected), "{code}");
    let table = fold("| a | b |\n|-|-|\n| 1 | 2 |\n| 3 | 4 |");
    assert!(
        table.ends_with(">\n> | a | b |\n> |-|-|\n> | 3 | 4 |\n"),
        "{table}"
    );
}

#[test]
fn a_huge_paste_is_folded_as_code() {
    let text = "[<b>] ".repeat(200_000);
    let markdown = rendered("user", &text, 2000, LongMessages::Fold);
    assert!(markdown.contains("characters\n>\n> ```text\n> [<b>] [<b>]"));
    assert_eq!(markdown.matches("b>").count(), 4 * 200_000); // twice, as text and as a name
}
