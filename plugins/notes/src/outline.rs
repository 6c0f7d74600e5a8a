//! A note's headings and what stands under each.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use std::ops::Range;

/// A heading and its text, as byte offsets into the note's body.
#[derive(Debug, PartialEq)]
pub struct Section {
    /// 1 for `#`, up to 6.
    pub level: usize,
    /// The heading's words, without markup.
    pub title: String,
    /// Where the heading begins.
    pub start: usize,
    /// From the end of the heading to the next one that is no deeper.
    pub content: Range<usize>,
}

impl Section {
    /// Whether a user who wrote `name` means this heading. As in Obsidian's links, letter case and
    /// punctuation do not count.
    pub fn is_named(&self, name: &str) -> bool {
        let bare = |text: &str| {
            let words = text.split(|c: char| !c.is_alphanumeric());
            Vec::from_iter(words.filter(|it| !it.is_empty()).map(str::to_lowercase))
        };
        bare(&self.title) == bare(name)
    }
}

/// Lists the sections of a note's body. Headings inside code, a quote or a list do not count.
pub fn sections(body: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let (mut depth, mut in_heading) = (0, false);
    for (event, range) in Parser::new(body).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                let level = level as usize;
                while let Some(ended) = open.pop_if(|index| sections[*index].level >= level) {
                    sections[ended].content.end = range.start;
                }
                open.push(sections.len());
                sections.push(Section {
                    level,
                    title: String::new(),
                    start: range.start,
                    content: range.end..body.len(),
                });
                in_heading = true;
            }
            Event::End(TagEnd::Heading(_)) if in_heading => in_heading = false,
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Text(words) | Event::Code(words) if in_heading => {
                if let Some(section) = sections.last_mut() {
                    section.title += &words;
                }
            }
            _ => {}
        }
    }
    sections
}

/// Keeps the sections of that name, apart from those inside another one of that name.
pub fn named<'a>(sections: &'a [Section], name: &str) -> impl Iterator<Item = &'a Section> {
    let mut end = 0;
    sections.iter().filter(move |section| {
        let is_wanted = section.start >= end && section.is_named(name);
        end = if is_wanted { section.content.end } else { end };
        is_wanted
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_section_holds_its_subsections_and_code() {
        let body = "## **Summary**:\na\n```\n## no\n```\n### Part\nb\n## Next\nc\n";
        let found = sections(body);
        assert_eq!(found.len(), 3);
        assert!(found[0].is_named("## summary"));
        assert_eq!(
            &body[found[0].content.clone()],
            "a\n```\n## no\n```\n### Part\nb\n"
        );
        assert_eq!(&body[found[2].content.clone()], "c\n");
    }
}
