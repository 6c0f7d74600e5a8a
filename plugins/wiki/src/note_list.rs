//! The notes under some globs, and which of them a name means.
//!
//! A name from a model is only ever compared with this listing, never opened, so it cannot
//! reach past the grants.

use crate::reach::Reach;
use notes::frontmatter::{self, Frontmatter};
use notes::links::{self, key, stem};
use notes::merged;
use notes::project;
use notes::time::{self, Date};
use notes::title::{self, slug};
use std::cell::OnceCell;
use std::collections::HashMap;
use vaulthook_sdk::vault::{self, File};
use vaulthook_sdk::{Error, Result, optional};

pub const ALL_NOTES: &str = "**/*.md";

/// Of a longer note only this much is shown, so that it cannot exhaust memory.
pub const MAX_NOTE_MIB: u32 = 32;
pub const MAX_NOTE_BYTES: u32 = MAX_NOTE_MIB << 20;

/// How far links and candidates are looked for. Parsing can take a hundred times a note's size in
/// memory, and one note must not fail a listing.
pub const MAX_PARSED_BYTES: u32 = 1 << 20;

/// This much of a note holds all of the frontmatter that the exporter writes, and nearly any other.
const HEAD_BYTES: u32 = 4 << 10;

pub struct NoteList {
    pub files: Vec<File>,
    by_stem: OnceCell<HashMap<String, Vec<usize>>>,
    reach: Option<Reach>,
}

impl NoteList {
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
            reach: None,
        }
    }

    /// All notes that this session may look up, given the `shared` setting.
    pub fn reachable(shared: Option<&[String]>) -> Result<Self> {
        Ok(Self {
            reach: shared.map(Reach::new),
            ..Self::open(&[ALL_NOTES])?
        })
    }

    pub fn reaches(&self, file: &File) -> bool {
        (self.reach.as_ref()).is_none_or(|reach| reach.includes(&file.path))
    }

    pub fn contains(&self, path: &str) -> bool {
        self.files
            .binary_search_by_key(&path, |file| &file.path)
            .is_ok()
    }

    fn with_stem_of(&self, target: &str) -> impl Iterator<Item = &File> {
        let by_stem = self.by_stem.get_or_init(|| {
            let mut by_stem = HashMap::<_, Vec<_>>::new();
            for (index, file) in self.files.iter().enumerate() {
                let name = key(stem(&file.path));
                by_stem.entry(name).or_default().push(index);
            }
            by_stem
        });
        let indices = by_stem.get(&key(stem(target))).into_iter().flatten();
        let files = indices.map(|index| &self.files[*index]);
        files.filter(|file| self.reaches(file))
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
        let files = || self.with_stem_of(target);
        let test = tests.into_iter().find(|test| files().any(test));
        test.map_or(Vec::new(), |test| files().filter(|it| test(it)).collect())
    }

    /// Finds the note that a link in the note `from` leads to. As in Obsidian, a path relative to
    /// that note is tried first, and then the notes below its folder.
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
        let mut namesakes = self.with_stem_of(target);
        let neighbour = namesakes.find(|file| key(&file.path) == relative);
        let folder = from.trim_end_matches(|c| c != '/');
        let distance = |file: &&File| (!file.path.starts_with(folder), file.path.len());
        let anywhere = || self.matching(target.trim_start_matches('/')).into_iter();
        neighbour.or_else(|| anywhere().min_by_key(distance))
    }

    /// The note that a path, wikilink, title or alias means. `missing` says what to do if none.
    pub fn resolve(&self, name: &str, missing: &str) -> Result<&File> {
        let (name, target) = (name.trim(), links::parse(name).0);
        let is_located = |file: &&File| vault::locate(&file.path).is_ok_and(|path| path == target);
        let is_called = |file: &&File| {
            Head::read(&file.path).is_ok_and(|head| head.is_called(target)) && self.reaches(file)
        };
        // A link that is copied from a note may be relative to a folder that is not known here.
        let from_anywhere = target.trim_start_matches("../").trim_start_matches('/');
        let ways: [&dyn Fn() -> Vec<_>; 5] = [
            &|| self.matching(name),
            &|| self.matching(target),
            &|| self.matching(&links::decoded(from_anywhere)),
            &|| self.with_stem_of(target).filter(is_located).collect(),
            &|| self.files.iter().filter(is_called).collect(),
        ];
        let found = ways.iter().map(|way| way()).find(|files| !files.is_empty());
        let name = notes::cut::beginning(name, 200);
        match found.as_deref().unwrap_or_default() {
            [] => Err(format!("{name:?} is not found; {missing}").into()),
            [file] => Ok(file),
            files => {
                let paths: Vec<_> = files.iter().take(10).map(|it| it.path.as_str()).collect();
                let (count, paths) = (files.len(), paths.join(", "));
                Err(format!("{name:?} fits {count} notes; give one path: {paths}").into())
            }
        }
    }
}

/// Returns the first line that is neither blank nor a heading.
pub fn first_prose(body: &str) -> Option<&str> {
    (body.lines()).find(|line| !line.trim().is_empty() && !line.starts_with('#'))
}

/// The properties and title of a note. Frontmatter that cannot be parsed counts as empty.
pub struct Head {
    pub keys: Frontmatter,
    pub title: Option<String>,
}

impl Head {
    pub fn read(path: &str) -> std::result::Result<Self, Error> {
        Ok(Self::of(&notes::read_lossy(path, HEAD_BYTES)?))
    }

    pub fn of(note: &str) -> Self {
        let (yaml, body) = frontmatter::split(note);
        let yaml = yaml.unwrap_or_default();
        let keys = Frontmatter::parse(yaml)
            .or_else(|_| Frontmatter::parse(&merged::first_definitions(yaml)))
            .unwrap_or_default();
        let first_line = body.trim_start().lines().next().unwrap_or_default();
        let heading = first_line.strip_prefix("# ").map(String::from);
        let title = keys.value("title").or(heading);
        Self { keys, title }
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        let aliases = ["aliases", "alias"].map(|key| self.keys.values(key));
        self.title.clone().into_iter().chain(aliases.concat())
    }

    pub fn is_called(&self, name: &str) -> bool {
        let wanted = slug(name);
        !wanted.is_empty() && self.names().any(|known| slug(&known) == wanted)
    }

    /// Whether this is its title or an alias, and not only the same slug.
    pub fn has_title(&self, title: &str) -> bool {
        let wanted = title::key(title);
        self.names().any(|known| title::key(&known) == wanted)
    }

    /// Whether it is this project's, by its `repo` or else by its `project`.
    pub fn is_of_this_project(&self) -> bool {
        let by_name = || (self.keys.value("project")).is_some_and(|it| project::has_name(&it));
        project::is_stated_in(&self.keys).unwrap_or_else(by_name)
    }

    /// The first date under one of `keys` or in the path, else the day of the last change.
    pub fn day(&self, keys: &[&str], file: &File) -> Date {
        let mut values = keys.iter().filter_map(|key| self.keys.value(key));
        let stated = values.find_map(|value| time::date_in(&value));
        let stated = stated.or_else(|| time::date_in(&file.path));
        stated.unwrap_or_else(|| time::local_date(file.modified_unix_ms))
    }
}

/// The notes that could not be read. They do not fail a command, but its answer names them.
#[derive(Default)]
pub struct Skipped(Vec<String>);

impl Skipped {
    pub fn keep<T>(&mut self, result: std::result::Result<T, Error>) -> Option<T> {
        let result = result.map_err(|error| self.add(error.message().to_owned()));
        result.ok()
    }

    pub fn add(&mut self, cause: String) {
        self.0.push(cause);
    }

    pub fn report(&self) -> String {
        match self.0.len() {
            0 => String::new(),
            all => format!("\nNot read ({all}): {}\n", self.0[..all.min(3)].join("; ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn library() -> NoteList {
        let file = |path: &str| File {
            path: path.into(),
            size: 0,
            modified_unix_ms: 0,
        };
        NoteList::of(
            ["a/Café.md", "b/c/cafe.md", "b/c/x.md", "x.md", "v1.2.md"]
                .map(file)
                .into(),
        )
    }

    #[test]
    fn a_whole_path_wins_over_the_end_of_one() {
        let all = library();
        let count = |name| all.matching(name).len();
        assert_eq!(
            ["x", "CAFE", "c/cafe.md", "afe", "../x.md", "v1.2"].map(count),
            [1, 2, 1, 0, 0, 1]
        );
    }

    #[test]
    fn a_link_prefers_the_note_beside_it() {
        let all = library();
        let follow = |target, from| &all.follow(target, from).unwrap().path;
        assert_eq!(follow("x", "b/c/cafe.md"), "b/c/x.md");
        assert_eq!(follow("x", "a/Café.md"), "x.md");
        assert_eq!(follow("../../a/café.md", "b/c/x.md"), "a/Café.md");
    }
}
