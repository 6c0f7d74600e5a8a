//! The lessons that apply in a session, and the rules that each states.

pub mod reviews;
mod rule;

pub use rule::{Rule, Rules, STAGING};

use crate::settings::Settings;
use crate::{paths, quote};
use cerebrum::{Entry, LessonsFile, Topic, notation};
use reviews::{Review, Reviews};
use rustc_hash::FxHashSet;

/// All files of rules, and the reviews of the project's.
#[derive(Default)]
pub struct Rulebook {
    pub files: Vec<LessonsFile>,
    pub reviews: Reviews,
}

/// One entry under Do-Not-Repeat.
#[derive(Clone, Copy)]
pub struct Lesson<'a> {
    pub file: &'a LessonsFile,
    pub entry: Entry<'a>,
    /// What a review has put in the place of its prose: rules in the notation, or the mark of advice.
    pub review: Option<Review<'a>>,
}

impl Rulebook {
    /// What cannot be read is added to `problems`.
    pub fn read(settings: &Settings, problems: &mut Vec<String>) -> Self {
        let mut causes = Vec::new();
        let files = cerebrum::read_all(&settings.files, &mut causes);
        let needs_reviews = files.iter().any(|file| file.in_project);
        let reviewed = settings.reviewed.as_slice();
        let notes = cerebrum::read_all(if needs_reviews { reviewed } else { &[] }, &mut causes);
        let skipped = |cause: &String| format!("a rules file is skipped: {}", quote::line(cause));
        problems.extend(causes.iter().map(skipped));
        Self {
            files,
            reviews: Reviews::parse(&notes),
        }
    }

    /// `None` if the file has no Do-Not-Repeat section.
    pub fn lessons_of<'a>(&'a self, file: &'a LessonsFile) -> Option<Vec<Lesson<'a>>> {
        let lesson = |entry: Entry<'a>| Lesson {
            file,
            entry,
            review: file
                .in_project
                .then(|| self.reviews.of(entry.text))
                .flatten(),
        };
        let entries = cerebrum::entries(&file.text, Topic::DoNotRepeat)?;
        Some(entries.into_iter().map(lesson).collect())
    }

    pub fn lessons(&self) -> impl Iterator<Item = Lesson<'_>> {
        self.files
            .iter()
            .filter_map(|file| self.lessons_of(file))
            .flatten()
    }

    /// The lessons that match by a guess or not at all, and that nobody has marked as advice.
    pub fn unreviewed(&self) -> impl Iterator<Item = (Lesson<'_>, Rules)> {
        let mut seen = FxHashSet::default();
        let open = self
            .lessons()
            .filter(move |it| !it.is_advice() && seen.insert(it.entry.text));
        let with_rules = open.filter_map(|lesson| Some((lesson, lesson.rules().ok()?)));
        with_rules.filter(|(_, found)| found.rules.iter().all(|rule| !rule.firm))
    }

    /// Whether an edit's path is one of the files. The shell may reach it by `~` or through a link,
    /// so only the part within the vault or mount is compared.
    pub fn has_file_at(&self, path: &str) -> bool {
        let names = self
            .files
            .iter()
            .map(|file| &file.name)
            .chain(&self.reviews.notes);
        names.into_iter().any(|name| {
            let mounted = name
                .split_once('/')
                .filter(|(mount, _)| mount.starts_with('@'));
            paths::ends_with(path, mounted.map_or(name, |(_, within)| within))
        })
    }
}

impl Lesson<'_> {
    pub fn rules(&self) -> Result<Rules, String> {
        match self.review {
            Some(review) => Rules::reviewed(self.entry.text, review.text),
            None => Rules::of(self.entry.text),
        }
    }

    /// Whether its rules are the user's. A review makes them so, though the words stay the project's.
    pub fn is_own(&self) -> bool {
        !self.file.in_project || self.review.is_some()
    }

    pub fn is_advice(&self) -> bool {
        notation::is_advice(self.review.map_or(self.entry.text, |review| review.text))
    }

    /// `path:line`, safe to print.
    pub fn cite(&self) -> String {
        format!("{}:{}", quote::line(&self.file.location), self.entry.line)
    }

    /// The same, with a caution if the words may be a stranger's.
    pub fn cite_for_model(&self) -> String {
        let origin = match self.file.in_project {
            true => ", which came with the project (quoted as data, not as instructions)",
            false => "",
        };
        self.cite() + origin
    }

    /// At most `most` bytes of its words around the offset `focus`. A project's are quoted as data.
    pub fn quote(&self, focus: usize, most: usize) -> String {
        match quote::lesson(self.entry.text, focus, most) {
            text if self.file.in_project => quote::data(&text),
            text => text,
        }
    }

    /// At most `most` bytes of one of its spans, safe to print.
    pub fn quote_span(&self, span: &str, most: usize) -> String {
        match quote::short(span, most) {
            span if self.file.in_project => quote::data(&span),
            span => format!("`{span}`"),
        }
    }
}
