//! The notes under some globs, and which of them a name means.
//!
//! A name from a model is only ever compared with this listing, never opened, so it cannot
//! reach past the grants.

use crate::head::Head;
use crate::reach::Reach;
use notes::links::{self, key, stem};
use std::cell::OnceCell;
use std::collections::HashMap;
use vaulthook_sdk::vault::{self, File};
use vaulthook_sdk::{Result, optional};

pub const ALL_NOTES: &str = "**/*.md";

/// Of a longer note only this much is shown, so that it cannot exhaust memory.
pub const MAX_NOTE_MIB: u32 = 32;
pub const MAX_NOTE_BYTES: u32 = MAX_NOTE_MIB << 20;

/// How far links and candidates are looked for. Parsing can take a hundred times a note's size in
/// memory, and one note must not fail a listing.
pub const MAX_PARSED_BYTES: u32 = 1 << 20;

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
        let folder = notes::folder(from);
        let distance = |file: &&File| (!file.path.starts_with(folder), file.path.len());
        let anywhere = || self.matching(target.trim_start_matches('/')).into_iter();
        neighbour.or_else(|| anywhere().min_by_key(distance))
    }

    /// The note that a path, wikilink, title or alias means. `missing` says what to do if none.
    pub fn resolve(&self, name: &str, missing: &str) -> Result<&File> {
        let (name, target) = (name.trim(), links::parse(name).0);
        // On Windows the model is given another spelling than that of `locate`.
        let is_located = |file: &&File| {
            let meant = vault::path_of(target).and_then(|path| vault::locate(&path).ok());
            meant.is_some() && meant == vault::locate(&file.path).ok()
        };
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
