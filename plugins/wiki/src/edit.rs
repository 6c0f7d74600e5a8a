//! Adds to a note that a user also edits: every byte of theirs stays, line ends included.

use notes::escape::{DEEPEST_OWN_HEADING, Policy::Lenient};
use notes::merged;
use notes::outline::{self, Section};
use notes::{code, frontmatter, title};

/// The sections of a whole note, with offsets into it rather than into its body.
pub fn sections(note: &str) -> Vec<Section> {
    let body = frontmatter::split(note).1;
    let offset = note.len() - body.len();
    let mut sections = outline::sections(&merged::without_markers(body));
    for section in &mut sections {
        section.start += offset;
        section.content = section.content.start + offset..section.content.end + offset;
    }
    sections
}

/// Finds the highest section of that name. The title does not count, and neither do the deeper
/// headings, which come from a model's text.
pub fn find<'a>(sections: &'a [Section], name: &str) -> Option<&'a Section> {
    let named = sections.iter().filter(|section| section.is_named(name));
    let own = named.filter(|section| (2..=DEEPEST_OWN_HEADING).contains(&section.level));
    own.min_by_key(|section| section.level)
}

/// Where a section's own text ends: before its first subsection.
pub fn own_end(sections: &[Section], section: &Section) -> usize {
    let next = sections.iter().find(|next| next.start > section.start);
    next.map_or(section.content.end, |next| next.start)
}

/// Puts `text` before the heading at `at`, or at the note's end. List items join a list.
pub fn insert(note: &mut String, at: usize, text: &str) {
    let (before, after) = note.split_at(at);
    let written = before.trim_end().len();
    let spaces = before[written..].find(['\r', '\n']);
    let end = spaces.map_or(at, |spaces| written + spaces);
    let mut closed = frontmatter::split(&before[..end]).1.to_owned();
    let unclosed = closed.len();
    code::close_fence(&mut closed);

    let is_item = |line: &str| ["- ", "* ", "+ "].iter().any(|it| line.starts_with(it));
    let last_line = closed.lines().rfind(|line| !line.starts_with([' ', '\t']));
    let gap = match last_line {
        None if written == 0 => "",
        Some(last) if is_item(last) && is_item(text) => "\n",
        _ => "\n\n",
    };
    let breaks = before[end..].matches('\n').count();
    let missing = if after.is_empty() { 1usize } else { 2 }.saturating_sub(breaks);
    let added = [&closed[unclosed..], gap, text, &"\n".repeat(missing)].concat();
    note.insert_str(end, &notes::with_line_ends_of(note, &added));
}

pub fn append(note: &mut String, text: &str) {
    insert(note, note.len(), text);
}

/// Gives a property another date or time, if the note has that property and a date there.
pub fn set_date(note: &mut String, name: &str, today: &str) {
    let (yaml, _) = frontmatter::locate(note).unwrap_or_default();
    let date = notes::lines(&note[..yaml.end], yaml.start).find_map(|(range, line)| {
        let (key, value) = line.split_once(':')?;
        let start = range.start + key.len() + 1;
        let date = value.split('#').next()?.trim_end();
        let is_date = date.contains(|c: char| c.is_ascii_digit());
        (key.eq_ignore_ascii_case(name) && is_date).then_some(start..start + date.len())
    });
    if let Some(date) = date {
        note.replace_range(date, &format!(" {today}"));
    }
}

/// Returns a list item for each of a model's texts that is not blank.
pub fn items(bullet: &str, texts: &[String]) -> Vec<String> {
    let lines = texts.iter().map(|text| item(text));
    let lines = lines.filter(|line| !line.is_empty());
    lines.map(|line| format!("{bullet} {line}")).collect()
}

/// Returns a model's text as one line, without the bullet that the model may have given it.
pub fn item(text: &str) -> String {
    Lenient.line(text.trim().trim_start_matches("- "))
}

/// The top of a new note. `keys` are the lines of frontmatter that follow the title.
pub fn top(title: &str, keys: &str) -> String {
    let (property, heading) = (value(title), Lenient.line(title));
    format!("---\ntitle: {property}\n{keys}---\n\n# {heading}\n")
}

/// Returns a model's tags as the frontmatter's line for them.
pub fn tags(tags: &[String]) -> String {
    let tag = |tag: &String| Vec::from_iter(tag.split('/').map(title::slug)).join("/");
    let tags = tags.iter().map(tag).filter(|tag| !tag.is_empty());
    format!(
        "tags: [{}]\n",
        Vec::from_iter(tags.map(|tag| value(&tag))).join(", ")
    )
}

/// Returns a model's text as a string for the frontmatter.
pub fn value(text: &str) -> String {
    frontmatter::quote(&Lenient.sanitise_line(text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn add(note: &str, heading: &str, text: &str) -> String {
        let sections = sections(note);
        let mut note = note.to_owned();
        insert(
            &mut note,
            own_end(&sections, find(&sections, heading).unwrap()),
            text,
        );
        note
    }

    #[test]
    fn an_item_joins_the_list_above_any_subsection() {
        let note = "\u{feff}---\r\na: b\r\n---\r\n## A\r\n- 1\r\n  more\r\n### B\r\n";
        assert_eq!(
            add(note, "a", "- 2"),
            note.replace("more\r\n", "more\r\n- 2\r\n\r\n")
        );
    }

    #[test]
    fn an_open_fence_does_not_swallow_what_is_added() {
        assert_eq!(add("## A\n```\nx", "A", "y"), "## A\n```\nx\n```\n\ny\n");
    }

    #[test]
    fn only_the_frontmatters_date_is_updated() {
        let mut note = "---\r\nUpdated: \"2020-01-01\" # mine\r\n---\r\nupdated: 1\r\n".to_owned();
        set_date(&mut note, "updated", "2026-05-04");
        assert_eq!(
            note,
            "---\r\nUpdated: 2026-05-04 # mine\r\n---\r\nupdated: 1\r\n"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn adding_only_inserts(rest in "(\n|\r\n|## B|### C|- é|```| |x){0,12}") {
            let note = format!("## A\n{rest}");
            let added = add(&note, "A", "NEW");
            let same = note.bytes().zip(added.bytes()).take_while(|(a, b)| a == b).count();
            prop_assert!(added.as_bytes().ends_with(&note.as_bytes()[same..]));
            prop_assert!(added.lines().any(|line| line == "NEW"));
        }
    }
}
