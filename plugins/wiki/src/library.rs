//! The notes under some globs, and which of them a name means.
//!
//! A name from a model is only ever compared with this listing, never opened, so it cannot
//! reach past the grants.

use crate::links::{self, key, stem};
use crate::merged;
use crate::words::slug;
use jiff::{Timestamp, civil::Date, fmt::temporal::Pieces, tz::Offset};
use notes::frontmatter::{self, Frontmatter};
use std::cell::OnceCell;
use std::collections::HashMap;
use vaulthook_sdk::vault::{self, File};
use vaulthook_sdk::{Error, Result, host, optional};

pub const ALL_NOTES: &str = "**/*.md";

/// Of a longer note only this much is searched or shown, so that it cannot exhaust memory.
pub const MAX_NOTE_BYTES: u32 = 32 << 20;

/// How far links and candidates are looked for. Parsing can take a hundred times a note's size in
/// memory, and one note must not fail a listing.
pub const MAX_PARSED_BYTES: u32 = 1 << 20;

/// Holds the frontmatter of an exported note, and of nearly every other.
const HEAD_BYTES: u32 = 4 << 10;

pub struct Library {
    pub files: Vec<File>,
    by_stem: OnceCell<HashMap<String, Vec<usize>>>,
}

impl Library {
    pub fn open(globs: &[impl AsRef<str>]) -> Result<Self> {
        let mut files = Vec::new();
        for glob in globs {
            files.extend(optional(vault::find(glob.as_ref()))?.unwrap_or_default());
        }
        Ok(Self::of(files))
    }

    fn of(mut files: Vec<File>) -> Self {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        Self {
            files,
            by_stem: OnceCell::new(),
        }
    }

    pub fn contains(&self, path: &str) -> bool {
        self.files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .is_ok()
    }

    fn with_stem_of(&self, target: &str) -> impl Iterator<Item = &File> {
        let by_stem = self.by_stem.get_or_init(|| {
            let mut by_stem = HashMap::<_, Vec<_>>::new();
            for (index, file) in self.files.iter().enumerate() {
                by_stem
                    .entry(key(stem(&file.path)))
                    .or_default()
                    .push(index);
            }
            by_stem
        });
        let indices = by_stem.get(&key(stem(target))).into_iter().flatten();
        indices.map(|index| &self.files[*index])
    }

    /// The note with this path, or else those whose path ends in it.
    fn matching(&self, target: &str) -> Vec<&File> {
        let wanted = format!("/{}", key(target.trim_start_matches("./")));
        let path = |file: &File| format!("/{}", key(&file.path));
        let tests: [&dyn Fn(&File) -> bool; 3] = [
            &|file| file.path == target,
            &|file| path(file) == wanted,
            &|file| path(file).ends_with(&wanted),
        ];
        let passing = |test: &dyn Fn(&File) -> bool| -> Vec<_> {
            self.with_stem_of(target)
                .filter(|file| test(file))
                .collect()
        };
        tests
            .into_iter()
            .map(passing)
            .find(|files| !files.is_empty())
            .unwrap_or_default()
    }

    /// Where a link in the note `from` leads: to a neighbour if there is one, as in Obsidian.
    pub fn follow(&self, target: &str, from: &str) -> Option<&File> {
        let mut parts: Vec<&str> = from.split('/').collect();
        parts.pop();
        for part in target.split('/').filter(|part| *part != ".") {
            match part {
                ".." => drop(parts.pop()),
                name => parts.push(name),
            }
        }
        let relative = key(&parts.join("/"));
        let neighbour = self
            .with_stem_of(target)
            .find(|file| key(&file.path) == relative);
        let anywhere = || self.matching(target.trim_start_matches('/')).into_iter();
        neighbour.or_else(|| anywhere().min_by_key(|file| file.path.len()))
    }

    /// The note that a path, wikilink, title or alias means. `missing` says what to do if none.
    pub fn resolve(&self, name: &str, missing: &str) -> Result<&File> {
        let (name, target) = (name.trim(), links::parse(name).0);
        let is_located = |file: &&File| vault::locate(&file.path).is_ok_and(|path| path == target);
        let is_called =
            |file: &&File| Head::read(&file.path).is_ok_and(|head| head.is_called(target));
        let ways: [&dyn Fn() -> Vec<_>; 4] = [
            &|| self.matching(name),
            &|| self.matching(target),
            &|| self.with_stem_of(target).filter(is_located).collect(),
            &|| self.files.iter().filter(is_called).collect(),
        ];
        let found = ways.iter().map(|way| way()).find(|files| !files.is_empty());
        let name = notes::cut::beginning(name, 200);
        match found.as_deref().unwrap_or_default() {
            [] => Err(format!("{name:?} is not found; {missing}").into()),
            [file] => Ok(file),
            files => {
                let paths: Vec<_> = files
                    .iter()
                    .take(10)
                    .map(|file| file.path.as_str())
                    .collect();
                let paths = paths.join(", ");
                Err(format!(
                    "{name:?} fits {} notes; give one path: {paths}",
                    files.len()
                )
                .into())
            }
        }
    }
}

/// A note to show, not to write back: bytes that are not UTF-8 are replaced.
pub fn read(path: &str, limit: u32) -> std::result::Result<String, Error> {
    let bytes = vault::read_range(path, 0, limit)?;
    Ok(notes::clean(&String::from_utf8_lossy(&bytes)).into_owned())
}

/// What the top of a note says about it. Broken frontmatter says nothing.
pub struct Head {
    pub keys: Frontmatter,
    pub title: Option<String>,
}

impl Head {
    pub fn read(path: &str) -> std::result::Result<Self, Error> {
        Ok(Self::of(&read(path, HEAD_BYTES)?))
    }

    pub fn of(note: &str) -> Self {
        let (yaml, body) = frontmatter::split(note);
        let yaml = yaml.unwrap_or_default();
        let keys = Frontmatter::parse(yaml)
            .or_else(|_| Frontmatter::parse(&merged::first_definitions(yaml)))
            .unwrap_or_default();
        let heading = || {
            Some(
                body.trim_start()
                    .lines()
                    .next()?
                    .strip_prefix("# ")?
                    .to_owned(),
            )
        };
        let title = keys.value("title").or_else(heading);
        Self { keys, title }
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        let aliases = ["aliases", "alias"]
            .into_iter()
            .flat_map(|key| self.keys.values(key));
        self.title.clone().into_iter().chain(aliases)
    }

    pub fn is_called(&self, name: &str) -> bool {
        let wanted = slug(name);
        !wanted.is_empty() && self.names().any(|known| slug(&known) == wanted)
    }

    /// The first ISO date under one of `keys` or in the path, else the day of the last change.
    pub fn day(&self, keys: &[&str], file: &File) -> Date {
        let stated = keys.iter().find_map(|key| date_in(&self.keys.value(key)?));
        stated.or_else(|| date_in(&file.path)).unwrap_or_else(|| {
            let now = host::now();
            let offset = Pieces::parse(&now)
                .ok()
                .and_then(|now| now.to_numeric_offset());
            let changed = Timestamp::from_millisecond(file.modified_unix_ms as i64);
            offset
                .unwrap_or(Offset::UTC)
                .to_datetime(changed.unwrap_or_default())
                .date()
        })
    }
}

/// The first ISO date in `text`.
pub fn date_in(text: &str) -> Option<Date> {
    let starts = text
        .match_indices('-')
        .filter_map(|(at, _)| at.checked_sub(4));
    starts
        .filter_map(|at| text.get(at..at + 10))
        .find_map(|date| date.parse().ok())
}

/// The user's date, `days` ago.
pub fn days_ago(days: u16) -> Result<Date> {
    let today: Date = notes::time::date(&host::now()).parse()?;
    Ok(today.saturating_sub(jiff::SignedDuration::from_hours(24 * i64::from(days))))
}

/// Notes that a listing had to leave out. Each costs only itself, and the answer says so.
#[derive(Default)]
pub struct Skipped(Vec<String>);

impl Skipped {
    pub fn keep<T>(&mut self, result: std::result::Result<T, Error>) -> Option<T> {
        result
            .map_err(|error| self.add(error.message().to_owned()))
            .ok()
    }

    pub fn add(&mut self, cause: String) {
        self.0.push(cause);
    }

    pub fn report(&self) -> String {
        match self.0.len() {
            0 => String::new(),
            count => format!(
                "\nNot read ({count}): {}\n",
                self.0[..count.min(3)].join("; ")
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn library() -> Library {
        let file = |path: &str| File {
            path: path.into(),
            size: 0,
            modified_unix_ms: 0,
        };
        Library::of(
            ["a/Café.md", "b/c/cafe.md", "b/c/x.md", "x.md", "v1.2.md"]
                .map(file)
                .into(),
        )
    }

    #[test]
    fn a_whole_path_wins_over_the_end_of_one() {
        let library = library();
        let count = |name| library.matching(name).len();
        assert_eq!(
            ["x", "CAFE", "c/cafe.md", "afe", "../x.md", "v1.2"].map(count),
            [1, 2, 1, 0, 0, 1]
        );
    }

    #[test]
    fn a_link_prefers_the_note_beside_it() {
        let library = library();
        let follow = |target, from| &library.follow(target, from).unwrap().path;
        assert_eq!(follow("x", "b/c/cafe.md"), "b/c/x.md");
        assert_eq!(follow("x", "a/Café.md"), "x.md");
        assert_eq!(follow("../../a/café.md", "b/c/x.md"), "a/Café.md");
    }
}
