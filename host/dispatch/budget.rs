//! Fits all plugins' context into one budget, and says what did not fit.

use crate::reply::{ContextLimit, Fragment};
use crate::text::token_tenths;
use std::cmp::Reverse;

/// The source of the fragment that says what was cut.
const SOURCE: &str = "vaulthook";

/// Room in both of the measures that count.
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
        let mut cut: Vec<_> = ranking
            .iter()
            .filter(is_cut)
            .map(|index| fragments[*index].source.clone())
            .collect();
        cut.dedup();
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
            lengths[*index] = boundary(&text[..fitting]);
            break;
        }
        lengths[*index] = fitting;
    }
    lengths
}

/// Where to end a text that goes on: at a paragraph, line, sentence or word, outside code.
fn boundary(text: &str) -> usize {
    let mut ends = ["\n\n", "\n", ". ", "。", " "]
        .into_iter()
        .filter_map(|mark| Some(text.rfind(mark)? + mark.len()));
    let mut kept = &text[..ends
        .find(|end| *end >= text.len() * 3 / 4)
        .unwrap_or(text.len())];
    let mut open_fence = None;
    let mut offset = 0;
    for line in kept.split_inclusive('\n') {
        if ["```", "~~~"]
            .iter()
            .any(|fence| line.trim_start().starts_with(fence))
        {
            open_fence = open_fence.xor(Some(offset));
        }
        offset += line.len();
    }
    kept = kept[..open_fence.unwrap_or(kept.len())].trim_end();
    // A heading with nothing under it only misleads.
    let last_line = kept.rfind('\n').map_or(0, |end| end + 1);
    if kept[last_line..].starts_with('#') {
        kept[..last_line].trim_end().len()
    } else {
        kept.len()
    }
}

/// Names as many sources as fit in a third of the budget.
fn remark(cut: &[String], whole: Room) -> String {
    let mut room = Room {
        token_tenths: whole.token_tenths / 3,
        agent: ContextLimit {
            units: whole.agent.units / 3,
            ..whole.agent
        },
    };
    let named: Vec<_> = cut
        .iter()
        .take(10)
        .take_while(|source| room.take(source) == source.len())
        .cloned()
        .collect();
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
    fn a_cut_leaves_no_fence_open_and_no_bare_heading() {
        let text = format!("Intro\n\n## Code\n```\n{}```", "let x = 1;\n".repeat(200));
        let mut context = vec![fragment(&text, "a", 1)];
        fit(&mut context, 3000, BYTES);
        assert_eq!(context[0].text, "Intro");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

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
