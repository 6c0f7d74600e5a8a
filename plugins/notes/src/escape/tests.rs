//! Each policy's output. The exporter's tests also read whole notes back with a parser.

use super::{Policy::*, *};
use proptest::{prelude::*, test_runner::RngSeed};
use pulldown_cmark::CodeBlockKind::Fenced;
use pulldown_cmark::{Event, Parser, Tag};

#[test]
fn ordinary_markdown_is_left_alone() {
    let text =
        "**Bold**, `Vec<T>`, a < b, 5%, [[Note]], `[a$=b]`\n\n- item\n\n```sh\n# comment\n```";
    assert_eq!(Lenient.block(text), text);
}

#[test]
fn text_stays_in_its_section() {
    assert_eq!(
        Lenient.block("## Summary\nx\n---\n<!-- %% `"),
        "#### Summary\nx\n\\---\n\\<!-- %\\% \\`"
    );
    assert_eq!(Lenient.block("```js\nopen"), "```js\nopen\n```");
    assert_eq!(Lenient.line("# a\r\n## b"), "\\# a ## b");
}

#[test]
fn nothing_runs_in_templater_or_dataview() {
    assert_eq!(Lenient.block("&lt;%+ <\\%+"), "\\&lt;%+ <\u{200b}%+");
    assert_eq!(
        Lenient.block("~~~dataviewjs ~~~\n~~~"),
        "~~~text dataviewjs ~~~\n~~~"
    );
    assert_eq!(
        Lenient.block("<%* x %> `$= dv`\n> ~~~ DataviewJS\n> x"),
        "<\u{200b}%* x %> `$\u{200b}= dv`\n> ~~~text  DataviewJS\n> x"
    );
}

#[test]
fn a_block_that_a_plugin_might_run_becomes_plain_code() {
    assert_eq!(Lenient.block("```query\na\n```"), "```text query\na\n```");
    assert_eq!(
        Lenient.block("> 1. ~~~tasks\n>    ~~~"),
        "> 1. ~~~text tasks\n>    ~~~"
    );
    assert_eq!(Lenient.block("Type ~~~ first"), "Type ~~~ first");
}

#[test]
fn an_image_becomes_a_link_and_an_embedded_note_stays() {
    for image in [
        "![a](https://e.test/a.png)",
        "![a][elsewhere]",
        "![[a]][elsewhere]",
    ] {
        assert_eq!(Lenient.block(image), format!("\\{image}"));
        assert_eq!(Lenient.line(image), format!("\\{image}"));
    }
    assert_eq!(Lenient.block("![[Note]] `![a](b)`"), "![[Note]] `![a](b)`");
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
        let (block, line) = (Lenient.block(&text), Lenient.line(&text));
        let note = format!("## A\n\n{block}\n\n## B\n\n- x {line}. `kept`\n- {line}\n\n## C\n");
        let outline = crate::outline::sections(&note);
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

#[test]
fn what_obsidian_would_act_on_is_shown_instead() {
    for (text, expected) in [
        ("<b>x</b> &lt;", r"&lt;b>x&lt;/b> \&lt;"),
        ("[[Note]] ![[a.png]]", r"\[\[Note]] !\[\[a.png]]"),
        ("[a](src/a.rs)", r"\[a](src/a.rs)"),
        ("![a](https://e.test/a.png)", r"\![a](https://e.test/a.png)"),
        ("#todo, not #12 or a#b", r"\#todo, not #12 or a#b"),
        ("%% hidden", r"\%\% hidden"),
        ("status:: done", "status:·: done"),
        ("`= this.file` `$= dv`", "`·= this.file` `·$= dv`"),
        ("```dataviewjs\nx", "```text dataviewjs\nx\n```"),
        ("```js\n= <%* x %>\n```", "```js\n·= <·%* x %>\n```"),
        ("- a\n  ```\n  b\nc", "- a\n  ```\n  b\n  ```\nc"),
        ("# A\n#### B\nC\n---", "#### A\n###### B\nC\n***"),
        ("> [!note] a", r"> \[!note] a"),
        ("a\n\n    = <b>\nc", "a\n\n```\n    ·= <b>\n```\nc"),
        ("```\n```\t\n<b>", "```\n·```\t\n<b>\n```"),
        ("https://e.test`<b>`", "https://e.test `<b>`"),
        ("*a `*<b>`", r"*a \`*&lt;b>\`"),
        ("**a** my_b `*my_c<T>`", "**a** my_b `*my_c<T>`"),
        ("$$ a", r"\$\$ a"),
        ("\u{1b}[31mred\u{1b}[0m\r\n\0", "red\n␀"),
    ] {
        assert_eq!(
            Strict.block(text).trim_end().replace(ZERO_WIDTH_SPACE, "·"),
            expected
        );
    }
}
