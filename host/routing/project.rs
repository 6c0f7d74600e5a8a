//! The project that a session was opened in, as far as git's files tell.

use super::{Rule, git};
use crate::files;
use crate::user::{MARKER, SessionRecord};
use std::iter::successors;
use std::path::{Path, PathBuf};

/// The default is the project of a conversation that had no folder.
#[derive(Clone, Default)]
pub struct Project {
    /// Where the session was opened, with links resolved.
    pub opened: PathBuf,
    /// That folder before links were resolved, so that a rule still covers it after it became a link.
    pub(super) named: PathBuf,
    /// The repository's or worktree's root, else `opened`.
    pub dir: PathBuf,
    /// For a worktree, its main checkout; else `dir`.
    pub(super) main: PathBuf,
    /// The checkout that stands for the project: `main`, or for a submodule its superproject's.
    pub(super) top: PathBuf,
}

impl Project {
    pub fn at(opened: &Path, home: &Path) -> Self {
        let (named, opened) = (files::normalize(opened), files::resolve(opened));
        // A repository of dotfiles at home does not make one project of everything below it.
        let is_project = |folder: &&Path| !home.starts_with(folder);
        let mut candidates = opened.ancestors().take_while(is_project);
        let root = candidates.find(|folder| folder.join(".git").exists());
        let dir = root.unwrap_or(&opened).to_owned();
        let main = root.and_then(git::main_checkout).unwrap_or(dir.clone());
        let outer = successors(root, |inner| git::superproject(inner).filter(is_project));
        let top = (outer.skip(1).last()).map(|it| git::main_checkout(it).unwrap_or(it.into()));
        Self {
            top: top.unwrap_or(main.clone()),
            opened,
            named,
            dir,
            main,
        }
    }

    /// The project of a known session. A worktree that has been removed still leads to its main checkout.
    pub fn of(record: &SessionRecord, home: &Path) -> Self {
        let found = Self::at(&record.opened, home);
        match record.worktree.as_ref().filter(|_| found.dir == found.main) {
            Some([dir, main]) => Self {
                dir: files::resolve(dir),
                main: main.clone(),
                top: main.clone(),
                ..found
            },
            None => found,
        }
    }

    /// For a worktree, its root and its main checkout.
    pub fn worktree(&self) -> Option<[PathBuf; 2]> {
        (self.dir != self.main).then(|| [self.dir.clone(), self.main.clone()])
    }

    /// The file that keeps its conversations out of every vault, here or in the main checkout.
    pub fn marker(&self) -> Option<PathBuf> {
        let in_main = self.worktree().map(|_| self.in_main_checkout(&self.opened));
        let places = [&self.opened].into_iter().chain(&in_main);
        let folders = places.flat_map(|place| place.ancestors());
        let mut markers = (folders.filter(|folder| folder.is_absolute())).map(|it| it.join(MARKER));
        markers.find(|marker| marker.symlink_metadata().is_ok())
    }

    /// Whether one of the rules covers it by any of its names.
    pub fn is_under(&self, rules: &[Rule]) -> bool {
        let in_main = self.in_main_checkout(&self.opened);
        [&self.opened, &self.named, &in_main]
            .iter()
            .any(|place| rules.iter().any(|rule| rule.covers(place)))
    }

    pub fn name(&self) -> String {
        folder_name(&self.top)
    }

    /// Its name, and for a submodule that submodule's own name as well.
    pub(super) fn names(&self) -> Vec<String> {
        let mut names = vec![self.name(), folder_name(&self.main)];
        names.dedup();
        names.retain(|name| !name.is_empty());
        names
    }

    /// For a folder in a worktree, the same place in the main checkout; else that folder.
    pub fn in_main_checkout(&self, folder: &Path) -> PathBuf {
        let moved = folder.strip_prefix(&self.dir).map(|it| self.main.join(it));
        files::normalize(moved.as_deref().unwrap_or(folder))
    }

    /// If it was opened in this folder or below it, the highest part of the project that is in
    /// the folder. For a worktree, the same place in its main checkout counts too.
    pub fn part_in(&self, folder: &Path) -> Option<PathBuf> {
        let is_in = |place: &&Path| {
            files::is_within(place, folder)
                || files::is_within(&self.in_main_checkout(place), folder)
        };
        let places = self.opened.ancestors().filter(|it| it.is_absolute());
        let own = places.take_while(|place| place.starts_with(&self.dir));
        own.take_while(is_in).last().map(Into::into)
    }

    pub fn is_inside(&self, vault: &Path) -> bool {
        files::is_within(&self.opened, vault)
            || files::is_within(&self.in_main_checkout(&self.opened), vault)
    }
}

fn folder_name(checkout: &Path) -> String {
    let name = checkout.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(".git").unwrap_or(&name).into()
}
