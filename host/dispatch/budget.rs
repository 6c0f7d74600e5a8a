//! Fits all plugins' context into one budget, and says what did not fit.

use crate::reply::{ContextLimit, Fragment};
use crate::text::{cut, each_once, token_tenths};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use std::cmp::Reverse;

/// The source of the fragment that says what was cut.
const SOURCE: &str = "vaulthook";

/// The room that is left, both in the vault's tokens and in the units that the agent counts.
#[derive(Clone, Copy)]
struct Room {
    token_tenths: usize,
    agent: ContextLimit,
}

/// Cuts the least important text first, and of equals the last. Order is kept.
/// Returns the sources that were cut or left out.
pub fn fit(fragments: &mut Vec<Fragment>, tokens: usize, agent: ContextLimit) -> Vec<String> {
    let whole = Room {
        token_tenths: tokens * 10,
        agent,
    };
    let mut ranking: Vec<_> = (0..fragments.len()).collect();
    ranking.sort_by_key(|index| Reverse(fragments[*index].priority));
    // The remark takes room too, which can cut more and so lengthen the remark.
    let (mut room, mut remarks) = (whole, Vec::new());
    loop {
        let lengths = share(fragments, &ranking, room);
        let is_cut = |index: &&usize| lengths[**index] < fragments[**index].text.len();
        let source = |index: &usize| fragments[*index].source.clone();
        let cut = each_once(ranking.iter().filter(is_cut).map(source));
        if cut.is_empty() {
            return cut;
        }
        let remark = remark(&cut, whole);
        if remarks.contains(&remark) {
            for (fragment, length) in fragments.iter_mut().zip(lengths) {
                fragment.text.truncate(length);
            }
            fragments.retain(|fragment| !fragment.text.is_empty());
            fragments.push(Fragment {
                text: remark,
                source: SOURCE.into(),
                priority: u8::MAX,
            });
            return cut;
        }
        let mut beside = whole;
        beside.take(&remark);
        room.token_tenths = room.token_tenths.min(beside.token_tenths);
        room.agent.units = room.agent.units.min(beside.agent.units);
        remarks.push(remark);
    }
}

/// How many bytes each fragment keeps.
fn share(fragments: &[Fragment], ranking: &[usize], mut room: Room) -> Vec<usize> {
    let mut lengths = vec![0; fragments.len()];
    for index in ranking {
        let text = &fragments[*index].text;
        let is_separated = room.take(Fragment::SEPARATOR) == Fragment::SEPARATOR.len();
        let fitting = if is_separated { room.take(text) } else { 0 };
        if fitting < text.len() {
            lengths[*index] = without_unfinished_block(up_to_break(cut(text, fitting))).len();
            break;
        }
        lengths[*index] = fitting;
    }
    lengths
}

/// The text up to its last break between paragraphs, lines, sentences or words: the first of those
/// kinds that costs no more than a quarter of the text.
fn up_to_break(text: &str) -> &str {
    let marks = ["\n\n", "\n", ". ", "。", " "].into_iter();
    let mut ends = marks.filter_map(|mark| Some(text.rfind(mark)? + mark.len()));
    let end = ends.find(|end| *end >= text.len() * 3 / 4);
    text[..end.unwrap_or(text.len())].trim_end()
}

/// Markdown that was cut, without an open code fence at its end, which would turn all that follows
/// into code, and without a heading that has nothing left under it.
fn without_unfinished_block(text: &str) -> &str {
    let mut unfinished_from = None;
    let mut events = Parser::new(text).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let (start, source) = (range.start, &text[range]);
        let is_heading = matches!(event, Event::Start(Tag::Heading { .. }));
        match event {
            Event::Start(tag) if is_heading && source.starts_with('#') => {
                events.find(|(event, _)| *event == Event::End(tag.to_end()));
                unfinished_from = Some(start);
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                // The parser does not tell whether a fence was closed. It was if the block goes on
                // with fence characters after its opening line and its code.
                let code = (events.by_ref()).take_while(|(it, _)| matches!(it, Event::Text(_)));
                let opening = source.find(['\n', '\r']).unwrap_or(source.len());
                let code_end = code.last().map_or(opening, |(_, code)| code.end - start);
                let is_open = !source[code_end..].contains(['`', '~']);
                unfinished_from = is_open.then(|| unfinished_from.unwrap_or(start));
            }
            Event::Start(_) | Event::End(_) => {}
            _ => unfinished_from = None,
        }
    }
    // The whole line goes, with the marks of the list or the quote that it is in.
    let line_start = |at: usize| text[..at].rfind(['\n', '\r']).unwrap_or(0);
    text[..unfinished_from.map_or(text.len(), line_start)].trim_end()
}

/// The line that tells the model what was cut. It names as many sources as fit in a third of the room.
fn remark(cut: &[String], mut room: Room) -> String {
    room.token_tenths /= 3;
    room.agent.units /= 3;
    let fits = |source: &&String| room.take(source) == source.len();
    let named: Vec<_> = cut.iter().take(10).take_while(fits).cloned().collect();
    match (named.join(", "), cut.len() - named.len()) {
        (named, _) if named.is_empty() => "[Some context was cut to fit.]".into(),
        (named, 0) => format!("[Cut to fit. Read the rest in: {named}]"),
        (named, more) => format!("[Cut to fit. Read the rest in: {named}, and {more} more]"),
    }
}

impl Room {
    /// Uses up room for as much of the text as fits, and returns that length in bytes.
    fn take(&mut self, text: &str) -> usize {
        for (offset, c) in text.char_indices() {
            let left = (
                self.token_tenths.checked_sub(token_tenths(c)),
                self.agent.units.checked_sub((self.agent.units_of)(c)),
            );
            let (Some(token_tenths), Some(units)) = left else {
                return offset;
            };
            (self.token_tenths, self.agent.units) = (token_tenths, units);
        }
        text.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reply::Reply;
    use proptest::{prelude::*, test_runner::RngSeed};

    const BYTES: ContextLimit = ContextLimit {
        units: 1000,
        units_of: char::len_utf8,
    };

    fn fragment(text: &str, source: &str, priority: u8) -> Fragment {
        Fragment {
            text: text.into(),
            source: source.into(),
            priority,
        }
    }

    #[test]
    fn the_least_important_text_is_cut_at_a_line_and_named() {
        let long = "A whole line of a log.\n".repeat(100);
        let mut context = vec![
            fragment(&long, "/log.md", 1),
            fragment("Who I am", "/prime.md", 9),
        ];
        assert_eq!(fit(&mut context, 3000, BYTES), ["/log.md"]);
        assert!(context[0].text.ends_with("log.\nA whole line of a log."));
        assert_eq!(context[1].text, "Who I am");
        assert_eq!(context[2].text, "[Cut to fit. Read the rest in: /log.md]");
    }

    #[test]
    fn a_source_that_is_cut_in_two_places_is_named_once() {
        let long = "A whole line of a log.\n".repeat(100);
        let mut context = ["a", "b", "a"]
            .map(|source| fragment(&long, source, 1))
            .to_vec();
        assert_eq!(fit(&mut context, 3000, BYTES), ["a", "b"]);
        assert_eq!(context[1].text, "[Cut to fit. Read the rest in: a, b]");
    }

    #[test]
    fn a_cut_leaves_no_fence_open_and_no_bare_heading() {
        let text = format!("Intro\n\n## Code\n```\n{}```", "let x = 1;\n".repeat(200));
        let mut context = vec![fragment(&text, "a", 1)];
        fit(&mut context, 3000, BYTES);
        assert_eq!(context[0].text, "Intro");
    }

    #[test]
    fn an_open_fence_goes_however_it_is_nested() {
        for (text, kept) in [
            ("Intro\n\n- ```sh\n  ls", "Intro"),
            ("1. Run:\n\n   ```sh\n   ls", "1. Run:"),
            ("> Quote\n> ```\n> ls", "> Quote"),
            ("> - Item\n>   ~~~\n>   ls", "> - Item"),
            ("Intro\n````md\n```sh\nls", "Intro"),
            ("Intro\n````md\n```sh\nls\n```", "Intro"),
            ("Intro\n~~~\n```\nls", "Intro"),
            ("Intro\n```\n```sh", "Intro"),
            ("Intro\n```\n    ```", "Intro"),
            ("Intro\r\n\r\n## *Code*\r\n```sh\r\nls", "Intro"),
            ("Intro\n```", "Intro"),
            ("```\nls", ""),
        ] {
            assert_eq!(without_unfinished_block(text), kept, "{text:?}");
        }
    }

    #[test]
    fn what_only_resembles_an_open_fence_or_a_heading_stays() {
        for text in [
            "## Code\n```\n```",
            "- ```sh\n  ls\n  ```",
            "> ```\n> ls\n> ```",
            "````md\n```sh\n````\nAfter",
            "~~~\n```\n~~~",
            "```inline``` code",
            "Intro\n\n    ```\n    indented",
            "Intro\n#tag",
            "A paragraph before a list\n-",
        ] {
            assert_eq!(without_unfinished_block(text), text);
        }
    }

    const BLOCKS: [&str; 8] = [
        "Some words. And ```more``` of them.",
        "## Heading",
        "```sh\nCODE one\n\nCODE two\n```",
        "- ```\n  CODE one\n  ```",
        "1. Item\n\n   ~~~\n   CODE ``` one\n   ~~~",
        "> Quote\n> ```\n> CODE one\n> ```",
        "````md\n```\nCODE one\n```\n````",
        "~~~\n```\nCODE one\n~~~",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_block_of_code_is_kept_whole_or_not_at_all(blocks in prop::collection::vec(prop::sample::select(&BLOCKS[..]), 1..6)) {
            let text = blocks.join("\n\n");
            for end in 0..text.len() {
                let kept = without_unfinished_block(up_to_break(&text[..end]));
                let last = blocks.iter().scan(0, |at, block| {
                    let start = std::mem::replace(at, *at + block.len() + 2);
                    Some((kept.get(start..).filter(|it| !it.is_empty())?, *block))
                }).last();
                prop_assert!(last.is_none_or(|(part, block)| part == block || !part.contains("CODE")), "{:?}", kept);
            }
        }

        #[test]
        fn nothing_passes_either_limit(
            parts in prop::collection::vec(("[a-z0-9 .\n`#é字🦀]{1,400}", "[a-z/]{0,90}", any::<u8>()), 0..20),
            tokens in 100..600usize,
        ) {
            let mut context = parts.iter().map(|(text, source, rank)| fragment(text, source, *rank)).collect();
            fit(&mut context, tokens, BYTES);
            let text = Reply { context, ..Reply::default() }.context_text();
            prop_assert!(text.len() <= BYTES.units && crate::text::tokens(&text) <= tokens);
        }
    }
}
