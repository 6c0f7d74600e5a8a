//! A log's next steps: each task in it, and each list item under the heading for them.

use crate::{frontmatter, merged, prose, retired};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use std::ops::Range;

/// The heading in each language that logs are written in.
const HEADINGS: [&str; 2] = ["Next steps", "Vervolgacties"];

pub struct Step {
    /// Its Markdown on one line, without the bullet, the box, comments and nested items.
    pub text: String,
    pub is_open: bool,
    /// Where in the note its box is, or would be.
    at: usize,
    has_box: bool,
}

pub fn all(note: &str) -> Vec<Step> {
    let note = &*crate::with_line_feeds(note);
    let body = frontmatter::split(note).1;
    let offset = note.len() - body.len();
    let body = &merged::without_markers(body);
    let comments = prose::comments(body);
    // Each item comes with whether it is a step by its place: not nested, and under the heading.
    let (mut items, mut depth) = (Vec::<(Range<usize>, bool)>::new(), 0);
    let mut heading_level = None;
    for (event, range) in Parser::new(body).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { level, .. })
                if heading_level.is_none_or(|it| level <= it) =>
            {
                let words = body[range].trim_matches(|c: char| !c.is_alphanumeric());
                let is_ours = HEADINGS.iter().any(|it| it.eq_ignore_ascii_case(words));
                heading_level = is_ours.then_some(level);
            }
            Event::Start(Tag::Item) => {
                if let Some((outer, _)) = items.last_mut() {
                    outer.end = outer.end.min(range.start);
                }
                items.push((range, depth == 0 && heading_level.is_some()));
                depth += 1;
            }
            Event::End(TagEnd::Item) => depth -= 1,
            _ => {}
        }
    }
    let step = |(range, is_listed): (Range<usize>, bool)| {
        let item = crate::without_bullet(&body[range.clone()]);
        let (mark, text) = match item.as_bytes() {
            [b'[', mark, b']', b' ' | b'\t', ..] => (Some(*mark), &item[4..]),
            _ => (None, item),
        };
        let is_step = (mark.is_some() || is_listed) && !prose::is_within(&comments, range.start);
        let text = crate::one_line(&prose::without_comments(text));
        (is_step && !text.is_empty()).then(|| Step {
            // Obsidian's themes and plugins use `-` for a task that was cancelled.
            is_open: !matches!(mark, Some(b'x' | b'X' | b'-')) && !retired::is_retired(&text),
            at: offset + range.end - item.len(),
            has_box: mark.is_some(),
            text,
        })
    };
    items.into_iter().filter_map(step).collect()
}

impl Step {
    /// Ticks it off in the note that it came from. Of several steps, tick the last first.
    pub fn tick(&self, note: &mut String) {
        match self.has_box {
            true => note.replace_range(self.at..self.at + "[ ]".len(), "[x]"),
            false => note.insert_str(self.at, "[x] "),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn open(note: &str) -> Vec<String> {
        let steps = all(note).into_iter().filter(|step| step.is_open);
        steps.map(|step| step.text).collect()
    }

    #[test]
    fn steps_are_read_as_people_write_them() {
        let note = "\u{feff}---\r\na: b\r\n---\r\n- no\r\n- [ ] one %% mine %%\r\n## NEXT STEPS:\r\n\
            * two\r\n  wraps\r\n  - a detail\r\n  - [/] three\r\n\r\n1. [X] done\r\n2. [-] dropped\r\n3. ~~gone~~\r\n\r\n\
            %%\r\n\r\n- [ ] hidden\r\n\r\n%%\r\n```\r\n- [ ] code\r\n```\r\n";
        assert_eq!(open(note), ["one", "two wraps", "three"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_ticked_step_is_no_longer_open(rest in "(\n|\r\n|\n- |\n  \\* |\n> 1\\. |\\[ \\] |é|a| ){0,14}") {
            let mut note = format!("## Next steps\n- a{rest}");
            all(&note).iter().rev().for_each(|step| step.tick(&mut note));
            prop_assert_eq!(open(&note), [""; 0]);
        }
    }
}
