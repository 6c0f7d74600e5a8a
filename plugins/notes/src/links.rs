//! Wikilinks and Markdown links between notes.

use crate::escape::Policy::Lenient;
use crate::fold::fold;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};
use std::ops::Range;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-');

fn without_extension(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((name, extension)) if extension.eq_ignore_ascii_case("md") => name,
        _ => path,
    }
}

/// A note's name without its folder and `.md`.
pub fn stem(path: &str) -> &str {
    without_extension(crate::file_name(path))
}

/// A path or a link's target in the form in which they are compared.
pub fn key(path: &str) -> String {
    fold(without_extension(path))
}

/// A Markdown link's target without its percent-encoding.
pub fn decoded(target: &str) -> String {
    percent_decode_str(target).decode_utf8_lossy().into()
}

/// Whether a link leads to a file that Obsidian opens and that is no note.
pub fn is_attachment(target: &str) -> bool {
    const EXTENSIONS: &str = "base canvas pdf avif bmp gif jpeg jpg png svg webp \
        3gp flac m4a mp3 ogg opus wav mkv mov mp4 ogv webm";
    let extension = target.rsplit_once('.').map(|(_, it)| it.to_lowercase());
    extension.is_some_and(|extension| crate::among(EXTENSIONS, &extension))
}

/// The note and the heading in `[[note#heading|label]]`, with or without the brackets.
pub fn parse(link: &str) -> (&str, Option<&str>) {
    let link = link.trim().trim_start_matches('!');
    let inner = link.trim_start_matches("[[").trim_end_matches("]]");
    let target = inner.split('|').next().unwrap_or_default();
    // In a table the bar has a backslash before it.
    let target = target.trim_end_matches('\\');
    match target.split_once('#') {
        Some((note, heading)) => (note.trim(), heading.rsplit('#').next()),
        None => (target.trim(), None),
    }
}

/// Lists the targets of a note's links in order, each with the line that holds it. Links inside
/// code do not count.
pub fn find(note: &str) -> Vec<(String, &str)> {
    let body = crate::frontmatter::split(note).1;
    let offset = note.len() - body.len();
    let (mut code, mut links) = (Vec::new(), Vec::new());
    for (event, range) in Parser::new(body).into_offset_iter() {
        match event {
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => {
                code.push(range.start + offset..range.end + offset);
            }
            Event::Start(Tag::Link {
                dest_url,
                link_type,
                ..
            }) if !dest_url.contains(':') && link_type != LinkType::Email => {
                let path = dest_url.split('#').next().unwrap_or_default();
                links.push((range.start + offset, decoded(path)));
            }
            _ => {}
        }
    }
    let mut at = 0;
    for part in note.split("[[") {
        if at > 0
            && !crate::prose::is_within(&code, at)
            && let Some((inner, _)) = part.split_once("]]")
            && !inner.contains('\n')
        {
            links.push((at, parse(inner).0.to_owned()));
        }
        at += part.len() + "[[".len();
    }
    links.retain(|(_, target)| !target.is_empty());
    links.sort();
    let mut lines = note.split_inclusive('\n');
    let (mut line, mut line_end) = ("", 0);
    let with_line = |(at, target)| {
        while line_end <= at
            && let Some(next) = lines.next()
        {
            (line, line_end) = (next, line_end + next.len());
        }
        (target, line)
    };
    links.into_iter().map(with_line).collect()
}

/// Where each `![[embed]]` is in a note's body, apart from those inside code.
pub fn embeds(body: &str) -> Vec<Range<usize>> {
    if !crate::has(body, "![[") {
        return Vec::new();
    }
    let events = Parser::new_ext(body, Options::ENABLE_WIKILINKS).into_offset_iter();
    let images = events.filter(|(event, _)| matches!(event, Event::Start(Tag::Image { .. })));
    let mut end = 0;
    let whole = images.filter_map(|(_, range)| {
        let line = body[range.start..].lines().next()?;
        let length = line.strip_prefix("![[")?.find("]]")? + "![[]]".len();
        (range.start >= end).then(|| {
            end = range.start + length;
            range.start..end
        })
    });
    whole.collect()
}

/// A link to a note: a wikilink, unless its name cannot stand in one.
pub fn to(path: &str) -> String {
    let name = stem(path);
    if name.contains(['[', ']', '|', '#', '^', '`']) || Lenient.line(name) != name {
        let label = crate::title::slug(name);
        format!("[{label}]({})", utf8_percent_encode(path, ESCAPED))
    } else {
        format!("[[{name}]]")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn links_are_found_in_every_spelling_but_not_in_code() {
        let note = "---\nup: \"[[A]]\"\n---\n![[B#h|x]] | [[C\\|y]] `[[no]]` [[#own]]\n\
                    [d](../D%20d.md#h) [web](https://example.com)\n```\n[[no]]\n```\n";
        let found = find(note);
        let targets: Vec<_> = found.iter().map(|(target, _)| target).collect();
        assert_eq!(targets, ["A", "B", "C", "../D d.md"]);
        assert!(found[3].1.starts_with("[d]"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_link_to_any_name_leads_back_to_it(name in "a[a-z é#|<%`\\[\\]]{0,8}z") {
            let link = to(&format!("logs/{name}.md"));
            prop_assert!(!link.contains("<%"));
            let found = find(&link);
            prop_assert_eq!(stem(&found[0].0), name);
        }
    }
}
