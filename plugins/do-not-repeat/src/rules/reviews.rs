//! The note in the vault that holds the reviews of a project's entries, whose own file is not ours to
//! edit. A review names its entry by a hash of the words, and so lapses when they change.
//!
//! ```markdown
//! - 3f2a9c1e07b4: Avoid command: `npm ci --omit=dev`.
//!   > The entry's first words, for the reader
//! ```

use cerebrum::LessonsFile;
use notes::escape::Policy::Strict;
use rustc_hash::{FxHashMap, FxHashSet};

const ID_LENGTH: usize = 12;
const QUOTED_CHARS: usize = 200;
const INTRODUCTION: &str = "\n# Reviewed rules\n\n\
    What each entry in this project's own rules files matches. A review lapses when its entry changes. \
    To undo one, delete it.\n\n";

#[derive(Default)]
pub struct Reviews {
    /// The notes that they were read from.
    pub notes: Vec<String>,
    by_id: FxHashMap<String, String>,
}

#[derive(Clone, Copy)]
pub struct Review<'a> {
    /// The [`id`] of its entry.
    pub id: &'a str,
    pub text: &'a str,
}

impl Reviews {
    pub fn parse(notes: &[LessonsFile]) -> Self {
        let mut by_id = FxHashMap::<String, String>::default();
        for entry in notes
            .iter()
            .flat_map(|note| cerebrum::all_entries(&note.text))
        {
            let Some((id, rest)) = entry.text.split_once(':') else {
                continue;
            };
            if id.len() == ID_LENGTH && id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                // An editor may have wrapped the line, so all above the quotation counts.
                let lines = rest
                    .lines()
                    .map(str::trim)
                    .take_while(|line| !line.starts_with('>'));
                let review = by_id.entry(id.to_ascii_lowercase()).or_default();
                review.extend(lines.flat_map(|line| [" ", line]));
            }
        }
        Self {
            notes: notes.iter().map(|note| note.name.clone()).collect(),
            by_id,
        }
    }

    pub fn of(&self, entry: &str) -> Option<Review<'_>> {
        let id = (!self.by_id.is_empty()).then(|| id(entry))?;
        let (id, text) = self.by_id.get_key_value(&id)?;
        Some(Review { id, text })
    }

    /// The reviews that are not `in_use`, as their entry has changed or is gone.
    pub fn lapsed<'a>(&self, in_use: impl Iterator<Item = Review<'a>>) -> Vec<Review<'_>> {
        let in_use = FxHashSet::from_iter(in_use.map(|review| review.id));
        let lapsed = self
            .by_id
            .iter()
            .filter(|(id, _)| !in_use.contains(id.as_str()));
        lapsed.map(|(id, text)| Review { id, text }).collect()
    }
}

/// An entry's name. It stays the same when the entry moves or its lines are wrapped anew.
pub fn id(entry: &str) -> String {
    format!("{:016x}", notes::hash(&notes::one_line(entry)))[..ID_LENGTH].into()
}

/// Adds a review to the note's text.
pub fn append(note: &mut String, entry: &str, review: &str) {
    let is_new = notes::frontmatter::split(note).1.trim().is_empty();
    let words = notes::line_for_model(&notes::prose::without_comments(entry), QUOTED_CHARS);
    let top = if is_new { INTRODUCTION } else { "" };
    let item = format!(
        "{top}- {}: {review}\n  > {}\n",
        id(entry),
        Strict.line(&words)
    );
    *note += &notes::on_new_line(note, &item);
}
