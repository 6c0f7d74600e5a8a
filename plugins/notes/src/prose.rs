//! Tells what a note says from its comments: HTML's, and Obsidian's between `%%` marks.

use crate::{has, outline};
use pulldown_cmark::{Event, Parser, Tag};
use std::ops::Range;

/// Returns a note's body without comments, and without the sections that held only comments.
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

/// Finds the comments of a note's body, apart from those that begin inside code. As in Obsidian, a
/// `%%` that is never closed hides the rest of the note.
pub fn comments(body: &str) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    if !has(body, "<!--") && !has(body, "%%") {
        return comments;
    }
    let (mut code, mut html_comments) = (Vec::new(), Vec::new());
    for (event, range) in Parser::new(body).into_offset_iter() {
        match event {
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => code.push(range),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                let mut from = range.start;
                while let Some(start) = body[from..range.end].find("<!--").map(|at| from + at)
                    && let Some(length) = body[start..range.end].find("-->")
                {
                    from = start + length + "-->".len();
                    html_comments.push(start..from);
                }
            }
            _ => {}
        }
    }
    let mut marks = memchr::memmem::find_iter(body.as_bytes(), "%%");
    let opens = |at: &usize| {
        !is_within(&code, *at) && !is_within(&html_comments, *at) && !crate::is_escaped(body, *at)
    };
    while let Some(start) = marks.find(opens) {
        comments.push(start..marks.next().map_or(body.len(), |end| end + "%%".len()));
    }
    html_comments.retain(|html| !is_within(&comments, html.start));
    comments.extend(html_comments);
    comments.sort_by_key(|comment| comment.start);
    comments
}

/// Whether an offset is in one of the ranges, which are sorted and do not overlap.
pub fn is_within(ranges: &[Range<usize>], at: usize) -> bool {
    let next = ranges.get(ranges.partition_point(|range| range.end <= at));
    next.is_some_and(|range| range.contains(&at))
}

/// The note with spaces in the place of its comments. Offsets and line numbers stay the same.
pub fn with_blank_comments(note: &str) -> String {
    let body = crate::frontmatter::split(note).1;
    let (offset, mut bytes) = (note.len() - body.len(), note.as_bytes().to_vec());
    for at in comments(body).into_iter().flatten() {
        if bytes[offset + at] != b'\n' {
            bytes[offset + at] = b' ';
        }
    }
    String::from_utf8_lossy(&bytes).into()
}

/// What stands under each heading of that name. The latest part of a note is its last, and goes
/// first here, so that a cut takes the oldest.
pub fn under_heading(body: &str, name: &str) -> String {
    // A comment can hold a heading, or begin above one.
    let visible = without_comments(body);
    let sections = outline::sections(&visible);
    let parts = outline::named(&sections, name).map(|found| &visible[found.content.clone()]);
    let parts = parts.map(|part| part.trim_start_matches('\n').trim_end());
    let mut parts = Vec::from_iter(parts.filter(|part| !only_headings(part)));
    parts.reverse();
    parts.join("\n\n")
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
    fn obsidians_comments_are_left_out_too() {
        let body = "a%% b %%c `%%` \\%% <!-- %% -->d\n\n%%\n## Plan\ne\n\n%%\nf %% g\n\n## Plan\nh";
        assert_eq!(without_comments(body), "ac `%%` \\%% d\n\nf");
        assert_eq!(under_heading(body, "Plan"), "");
        assert_eq!(with_blank_comments("a%%é\n%%b"), "a    \n  b");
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
            body in "(<!--|-->|%%|## |```|\n|\n\n|> |- |é|字。| ){0,30}",
            limit in 0..40usize,
        ) {
            prop_assert!(without_comments(&body).len() <= body.len());
            prop_assert!(crate::cut::beginning(&body, limit).chars().count() <= limit);
        }
    }
}
