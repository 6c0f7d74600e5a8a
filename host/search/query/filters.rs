//! Which notes a search is about.

use crate::routing::Identity;
use crate::search::index::{Label, Note, Reader, Segment};
use crate::search::text::{Owner, comparable, date_in};
use crate::vault::{Glob, VaultPath};
use anyhow::Result;
use jiff::civil::Date;
use rustc_hash::FxBuildHasher;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;

pub enum Filter {
    Within(Vec<Glob>),
    Outside(Vec<Glob>),
    /// The notes of the session's project, and those that match one of these.
    ThisProjectOr(Vec<Glob>),
    NotOfSession(String),
    /// A folder's path from the top of the vault, in any letter case.
    Folder(String),
    /// A project's name or address.
    Project(String),
    Tag(String),
    Dated(RangeInclusive<Date>),
}

/// The filters of one search. A note must pass them all.
pub struct Filters<'a> {
    pub all: Vec<Filter>,
    pub project: &'a Identity,
}

/// The filters, for the notes of one segment.
pub struct SegmentFilter<'a> {
    filters: &'a Filters<'a>,
    reader: &'a Reader,
    segment: &'a Segment,
    answers: Vec<Answers>,
}

/// What one filter has found out so far. Reading each note's path would take too long.
#[derive(Default)]
struct Answers {
    /// The answer for each folder, or `None` where it depends on the note's name.
    by_folder: HashMap<u64, Option<bool>, FxBuildHasher>,
    by_owner: HashMap<u64, bool, FxBuildHasher>,
    labelled: Vec<Note>,
}

impl Filter {
    /// The filter for two dates as someone typed them. An empty one sets no limit.
    pub fn dated(first: &str, last: &str) -> Result<Self, String> {
        let date = |text: &str, unlimited| match text.trim() {
            "" => Ok(unlimited),
            text => {
                date_in(text).ok_or(format!("`{text}` is no clear date; write it as 2026-05-24"))
            }
        };
        match (date(first, Date::MIN)?, date(last, Date::MAX)?) {
            (first, last) if first > last => {
                Err(format!("{first} is after {last}; swap the dates"))
            }
            (first, last) => Ok(Self::Dated(first..=last)),
        }
    }
}

impl Filters<'_> {
    pub fn for_segment<'a>(
        &'a self,
        reader: &'a Reader,
        segment: &'a Segment,
    ) -> Result<SegmentFilter<'a>> {
        let mut answers = Vec::from_iter(self.all.iter().map(|_| Answers::default()));
        for (filter, own) in self.all.iter().zip(&mut answers) {
            own.labelled = match filter {
                Filter::Tag(tag) => segment.notes_with(Label::Tag(tag))?,
                Filter::NotOfSession(id) => segment.notes_with(Label::Session(id))?,
                _ => continue,
            };
        }
        Ok(SegmentFilter {
            filters: self,
            reader,
            segment,
            answers,
        })
    }

    /// Whether a file or folder that could not be searched may be named. Nothing is known of it but
    /// its path, so it counts as another project's.
    pub fn may_name(&self, path: &str) -> bool {
        let sample = [path, if path.ends_with('/') { "x.md" } else { "" }].concat();
        let is_within = |globs: &[Glob]| {
            VaultPath::new(&sample).is_ok_and(|path| globs.iter().any(|it| it.matches(&path)))
        };
        let passes = |filter: &Filter| match filter {
            Filter::Within(globs) | Filter::ThisProjectOr(globs) => is_within(globs),
            Filter::Outside(globs) => !is_within(globs),
            Filter::Folder(_)
            | Filter::Project(_)
            | Filter::Tag(_)
            | Filter::Dated(_)
            | Filter::NotOfSession(_) => true,
        };
        path.is_empty() || self.all.iter().all(passes)
    }
}

impl SegmentFilter<'_> {
    pub fn admits(&mut self, note: Note) -> Result<bool> {
        let (segment, project) = (self.segment, self.filters.project);
        if segment.is_deleted(note) {
            return Ok(false);
        }
        for (filter, answers) in self.filters.all.iter().zip(&mut self.answers) {
            let passes = match filter {
                Filter::Within(globs) => answers.is_within(globs, segment, note)?,
                Filter::Outside(globs) => !answers.is_within(globs, segment, note)?,
                Filter::ThisProjectOr(globs) => {
                    answers.is_within(globs, segment, note)?
                        || answers
                            .is_owned(segment, note, |it| is_project(it, project, self.reader))?
                }
                Filter::Folder(wanted) => {
                    let is_below = |folder: &str| Some(is_in_folder(folder, wanted));
                    answers.by_folder(segment, note, is_below)? == Some(true)
                }
                Filter::Project(name) => {
                    answers.is_owned(segment, note, |it| Ok(is_called(it, name)))?
                }
                Filter::Tag(_) => answers.labelled.binary_search(&note).is_ok(),
                Filter::NotOfSession(_) => answers.labelled.binary_search(&note).is_err(),
                Filter::Dated(days) => segment.is_dated(note, days),
            };
            if !passes {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Answers {
    fn is_within(&mut self, globs: &[Glob], segment: &Segment, note: Note) -> Result<bool> {
        let for_all = |folder: &str| {
            let notes = Glob::new(format!("{folder}/*.md").trim_start_matches('/')).ok()?;
            let is_covered = globs.iter().any(|glob| glob.covers(&notes));
            (is_covered || !globs.iter().any(|glob| glob.overlaps(&notes))).then_some(is_covered)
        };
        if let Some(is_within) = self.by_folder(segment, note, for_all)? {
            return Ok(is_within);
        }
        let path = VaultPath::new(&segment.record(note)?.path);
        Ok(path.is_ok_and(|path| globs.iter().any(|glob| glob.matches(&path))))
    }

    fn by_folder(
        &mut self,
        segment: &Segment,
        note: Note,
        test: impl Fn(&str) -> Option<bool>,
    ) -> Result<Option<bool>> {
        let number = segment.folders.number(note);
        Ok(match self.by_folder.entry(number) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(test(&segment.folders.text(number)?)),
        })
    }

    fn is_owned(
        &mut self,
        segment: &Segment,
        note: Note,
        test: impl Fn(&Owner) -> Result<bool>,
    ) -> Result<bool> {
        let number = segment.owners.number(note);
        Ok(match self.by_owner.entry(number) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                *new.insert(test(&serde_json::from_str(&segment.owners.text(number)?)?)?)
            }
        })
    }
}

/// Whether a note is the project's. A name counts only in a note without an id, and only if no note
/// shows that another project has it too.
fn is_project(owner: &Owner, project: &Identity, reader: &Reader) -> Result<bool> {
    let has_id = |owner: &Owner| owner.ids.iter().any(|id| project.matches(id));
    let has_name = |owner: &Owner| owner.name.iter().any(|name| project.matches(name));
    if !owner.ids.is_empty() || !has_name(owner) {
        return Ok(has_id(owner));
    }
    for segment in &reader.segments {
        for text in segment.owners.all() {
            let other: Owner = serde_json::from_str(&text?)?;
            if !other.ids.is_empty() && has_name(&other) && !has_id(&other) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Whether `wanted` is the owner's name, or the end of one of its addresses.
fn is_called(owner: &Owner, wanted: &str) -> bool {
    let with_slash = |text: &str| format!("/{}", comparable(text.trim().trim_matches('/')));
    let mut names = owner.ids.iter().chain(&owner.name);
    names.any(|name| with_slash(name).ends_with(&with_slash(wanted)))
}

fn is_in_folder(folder: &str, wanted: &str) -> bool {
    let wanted = wanted.trim().trim_start_matches("./").trim_matches('/');
    matches!(wanted, "" | ".")
        || (comparable(folder) + "/").starts_with(&(comparable(wanted) + "/"))
}
