//! Each entry of a note with its date and the headings above it, which it needs to stand alone.

use crate::entries::{Entry, Heading, with_headings};
use crate::topic::Topic;
use notes::time::{Date, date_in};
use notes::{has, merged, prose};
use std::borrow::Cow;

/// The lessons that a team commits to its repository.
pub const TEAM_FILE: &str = "@project/.vaulthook-lessons.md";
/// The most bytes that are read of one note of lessons.
pub const READ_LIMIT: u32 = 4 << 20;

pub struct Lesson<'a> {
    pub entry: Entry<'a>,
    /// Its own, or else that of a heading above it.
    pub date: Option<Date>,
    /// The headings above it that are neither dates nor the note's title, from the highest down.
    pub headings: Vec<&'a str>,
}

/// The note with spaces for its `%%` comments and conflict markers. Offsets stay the same.
pub fn visible(note: &str) -> Cow<'_, str> {
    let mut note = notes::with_line_feeds(note);
    if has(&note, "<<<<<<<") {
        note = merged::without_markers(&note).into();
    }
    if has(&note, "%%") {
        note = prose::with_blank_comments(&note).into();
    }
    note
}

/// [`visible`] for a text that is no longer needed. It copies nothing if nothing is hidden.
pub fn into_visible(note: String) -> String {
    match visible(&note) {
        Cow::Owned(changed) => changed,
        Cow::Borrowed(_) => note,
    }
}

/// The lessons in a note that [`visible`] has returned.
pub fn lessons(note: &str) -> Vec<Lesson<'_>> {
    let (mut entries, headings) = with_headings(note);
    // OpenWolf's starter note explains itself in a block quote.
    entries.retain(|entry| !note[..entry.at].ends_with("\n> "));
    let (mut headings, mut above) = (headings.into_iter().peekable(), Vec::<(Heading, _)>::new());
    let mut lessons = Vec::new();
    for entry in entries {
        while let Some(heading) = headings.next_if(|heading| heading.at < entry.at) {
            above.retain(|(outer, _)| outer.level < heading.level);
            let date = date_in(heading.title);
            above.push((heading, date));
        }
        let own = date_in(&entry.text[..entry.text.len() - entry.undated().len()]);
        let undated = (above.iter()).filter(|(heading, date)| date.is_none() && !is_title(heading));
        lessons.push(Lesson {
            entry,
            date: own.or_else(|| above.iter().rev().find_map(|(_, date)| *date)),
            headings: undated.map(|(heading, _)| heading.title).collect(),
        });
    }
    lessons
}

/// Whether a heading only names the note.
fn is_title(heading: &Heading) -> bool {
    heading.level == 1 && !Topic::DoNotRepeat.is_named_by(heading.title)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lesson_has_its_date_and_headings_and_no_comment_or_marker() {
        let note = visible(
            "# Mine\n> About\n## 2026-05-01\n### Never\n- a %% b %%\n<<<<<<< HEAD\n- [4 May 2026] c\n=======\n\
             - [2026-05-03] d\n>>>>>>> other\n%%\n- hidden\n%%\n## Facts\n- e\n",
        );
        let show = |it: &Lesson| {
            let date = it.date.map(|date| date.to_string()).unwrap_or_default();
            format!("{date} {} {}", it.headings.join("/"), it.entry.undated())
        };
        assert_eq!(
            Vec::from_iter(lessons(&note).iter().map(show)),
            [
                "2026-05-01 Never a",
                "2026-05-04 Never c",
                "2026-05-03 Never d",
                " Facts e"
            ]
        );
    }
}
