//! Tells what a user wrote in a note from the HTML comments that a starter note comes with.

use crate::outline;
use pulldown_cmark::{Event, Parser, Tag};
use std::ops::Range;

/// Returns a note's body without HTML comments, and without the sections that held only comments.
/// The result is empty for a starter note that nobody has edited.
pub fn without_comments(body: &str) -> String {
    let mut cuts = comments(body);
    if !cuts.is_empty() {
        let is_prompt = |content: &Range<usize>| {
            let before = |end| cuts.partition_point(|cut| cut.start < end);
            let inside = &cuts[before(content.start)..before(content.end)];
            !inside.is_empty()
                && gaps(body, content.clone(), inside).all(|gap| gap.trim().is_empty())
        };
        let prompts: Vec<_> = (outline::sections(body).into_iter())
            .filter(|section| is_prompt(&section.content))
            .map(|section| section.start..section.content.end)
            .collect();
        cuts.extend(prompts);
        cuts.sort_by_key(|cut| cut.start);
    }
    let mut text = String::new();
    for gap in gaps(body, 0..body.len(), &cuts) {
        match text.is_empty() || text.ends_with("\n\n") {
            true => text += gap.trim_start_matches('\n'),
            false => text += gap,
        }
    }
    if only_headings(&text) {
        return String::new();
    }
    text.truncate(text.trim_end().len());
    text
}

/// Finds the HTML comments of a note's body, apart from those inside code.
pub fn comments(body: &str) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    if !body.contains("<!--") {
        return comments;
    }
    for (event, html) in Parser::new(body).into_offset_iter() {
        if matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)) {
            let mut from = html.start;
            while let Some(start) = body[from..html.end].find("<!--").map(|at| from + at)
                && let Some(length) = body[start..html.end].find("-->")
            {
                from = start + length + "-->".len();
                comments.push(start..from);
            }
        }
    }
    comments
}

/// The parts of `text[within]` outside `cuts`, which are sorted and may overlap.
fn gaps<'a>(
    text: &'a str,
    within: Range<usize>,
    cuts: &[Range<usize>],
) -> impl Iterator<Item = &'a str> {
    let mut from = within.start;
    let end = within.end..within.end;
    cuts.iter().cloned().chain([end]).map(move |cut| {
        let gap = text.get(from..cut.start).unwrap_or_default();
        from = from.max(cut.end);
        gap
    })
}

fn only_headings(text: &str) -> bool {
    let is_heading = |line: &str| {
        let words = line.trim_start_matches('#');
        words.len() < line.len() && (words.is_empty() || words.starts_with([' ', '\t']))
    };
    (text.lines().map(str::trim)).all(|line| line.is_empty() || is_heading(line))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn a_starter_note_holds_nothing() {
        assert_eq!(
            without_comments("# Me\n\n## Role\n<!-- one\n\ntwo -->\n\n## Stack\n"),
            ""
        );
    }

    #[test]
    fn a_half_filled_starter_note_loses_its_prompts() {
        let body =
            "## Role\n<!-- who -->\n\n## Stack\n\n<!-- what -->\n\nRust <!-- x -->\n## No tabs\n";
        assert_eq!(without_comments(body), "## Stack\n\nRust \n## No tabs");
    }

    #[test]
    fn code_and_tags_are_writing() {
        for body in [
            "`<!-- a -->`",
            "```\n<!-- a -->\n```",
            "#tag",
            "    indented",
        ] {
            assert_eq!(without_comments(body), body);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_markdown_only_gets_shorter(
            body in "(<!--|-->|## |```|\n|\n\n|> |- |é|字。| ){0,30}",
            limit in 0..40usize,
        ) {
            prop_assert!(without_comments(&body).len() <= body.len());
            prop_assert!(crate::cut::beginning(&body, limit).chars().count() <= limit);
        }
    }
}
