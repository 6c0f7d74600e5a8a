//! What a user wrote in a note, and how to shorten it.

use crate::outline;
use pulldown_cmark::{Event, Parser, Tag};
use std::ops::Range;

/// A note's body without HTML comments, and without the headings that held only such a prompt.
/// Empty for a starter note that nobody has edited.
pub fn written(body: &str) -> String {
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
        let after_blank_line = text.is_empty() || text.ends_with("\n\n");
        text += if after_blank_line {
            gap.trim_start_matches('\n')
        } else {
            gap
        };
    }
    if only_headings(&text) {
        return String::new();
    }
    text.truncate(text.trim_end().len());
    text
}

/// Where the HTML comments are. One in code is none.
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

/// The start of `text`, at most `limit` characters long. It ends with a line, sentence or word
/// where that keeps at least half.
pub fn beginning(text: &str, limit: usize) -> &str {
    let Some((end, _)) = text.char_indices().nth(limit) else {
        return text;
    };
    let head = &text[..end];
    let boundaries: [&[&str]; 3] = [&["\n"], &[". ", "! ", "? ", "。", "！", "？"], &[" ", "，"]];
    let cut = boundaries.iter().find_map(|marks| {
        let ends = marks
            .iter()
            .filter_map(|mark| Some(head.rfind(mark)? + mark.len()));
        ends.max().filter(|cut| *cut > end / 2)
    });
    &head[..cut.unwrap_or(end)]
}

/// Closes a code fence that `text` leaves open, which would swallow whatever follows.
pub fn close_fence(text: &mut String) {
    if !text.contains("```") && !text.contains("~~~") {
        return;
    }
    let probe = format!("{text}\n\n.");
    let open = Parser::new(&probe)
        .into_offset_iter()
        .find(|(event, range)| {
            matches!(event, Event::Start(Tag::CodeBlock(_))) && range.end == probe.len()
        });
    if let Some((_, range)) = open {
        let opening = probe[range].trim_start();
        let fence = opening.chars().take_while(|c| opening.starts_with(*c));
        text.push('\n');
        text.extend(fence);
    }
}

/// `text` cut to about `limit` characters, with `…` where it was cut.
pub fn shorten(text: &str, limit: usize) -> String {
    let head = beginning(text, limit);
    let mut short = head.trim_end().to_owned();
    if head.len() < text.len() {
        short += " …";
    }
    close_fence(&mut short);
    short
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn a_starter_note_holds_nothing() {
        assert_eq!(
            written("# Me\n\n## Role\n<!-- one\n\ntwo -->\n\n## Stack\n"),
            ""
        );
    }

    #[test]
    fn a_half_filled_starter_note_loses_its_prompts() {
        let body =
            "## Role\n<!-- who -->\n\n## Stack\n\n<!-- what -->\n\nRust <!-- x -->\n## No tabs\n";
        assert_eq!(written(body), "## Stack\n\nRust \n## No tabs");
    }

    #[test]
    fn code_and_tags_are_writing() {
        for body in [
            "`<!-- a -->`",
            "```\n<!-- a -->\n```",
            "#tag",
            "    indented",
        ] {
            assert_eq!(written(body), body);
        }
    }

    #[test]
    fn a_cut_falls_on_a_boundary() {
        assert_eq!(
            shorten("One two three. Four five six.", 22),
            "One two three. …"
        );
        assert_eq!(shorten("第一句话。第二句话。", 7), "第一句话。 …");
        assert_eq!(shorten("Short.", 6), "Short.");
    }

    #[test]
    fn a_cut_closes_its_code_fence() {
        assert_eq!(shorten("````sh\nls\npwd\n````", 12), "````sh\nls …\n````");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_markdown_only_gets_shorter(
            body in "(<!--|-->|## |```|\n|\n\n|> |- |é|字。| ){0,30}",
            limit in 0..40usize,
        ) {
            prop_assert!(written(&body).len() <= body.len());
            prop_assert!(beginning(&body, limit).chars().count() <= limit);
        }
    }
}
