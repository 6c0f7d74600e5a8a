//! A file's path within the project, whichever worktree it lies in and by whatever name it is reached.

use super::{Project, git};
use crate::files;
use crate::system::paths::native;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

/// No file system takes a longer path.
const LONGEST_PATH: usize = 4096;

#[derive(Default)]
pub struct Checkouts {
    project: Project,
    home: PathBuf,
    /// The only paths whose links are followed. To look up any other that a plugin makes up would tell
    /// it about the disk, and under an automounter could reach the network.
    trusted: Vec<PathBuf>,
    tops: OnceCell<Vec<PathBuf>>,
}

impl Checkouts {
    /// `named` are the paths that the agent itself has named in the event.
    pub fn new<'a>(project: &Project, home: &Path, named: impl Iterator<Item = &'a str>) -> Self {
        Self {
            project: project.clone(),
            home: home.into(),
            trusted: named.map(native).chain([project.named.clone()]).collect(),
            tops: OnceCell::new(),
        }
    }

    /// The path from its checkout's top: as it is spelled, and then with links followed if that differs.
    pub fn paths_of(&self, path: &str) -> Vec<String> {
        let spellings = self.spelled(path).map(|it| [it.clone(), self.follow(it)]);
        let spellings = spellings.into_iter().flatten();
        let mut paths = Vec::from_iter(spellings.filter_map(|it| Some(self.split(&it)?.1)));
        paths.dedup();
        paths
    }

    /// The top of the checkout that a path leads into, and the path from there.
    pub fn place_of(&self, path: &str) -> Option<(&Path, String)> {
        self.split(&self.real(path)?)
    }

    /// The top of the session's own checkout.
    pub fn own(&self) -> &Path {
        &self.project.dir
    }

    /// The project as a session would have it that was opened at the same place in this checkout.
    pub fn project_in(&self, top: &Path) -> Project {
        match self.project.opened.strip_prefix(self.own()) {
            Ok(below) if top != self.own() => Project::at(&top.join(below), &self.home),
            _ => self.project.clone(),
        }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// A path that is absolute or starts with `~/`, with the trusted part of its links followed.
    pub fn real(&self, path: &str) -> Option<PathBuf> {
        self.spelled(path).map(|path| self.follow(path))
    }

    fn follow(&self, path: PathBuf) -> PathBuf {
        let shared = |trusted: &PathBuf| {
            let pairs = trusted.components().zip(path.components());
            pairs.take_while(|(a, b)| a == b).count()
        };
        let depth = self.trusted.iter().map(shared).max().unwrap_or(0);
        let start = PathBuf::from_iter(path.components().take(depth));
        if !start.is_absolute() {
            return path;
        }
        let mut real = files::resolve(&start);
        real.extend(path.components().skip(depth));
        real
    }

    /// A path that is absolute or starts with `~/`, without looking at the disk.
    pub fn spelled(&self, path: &str) -> Option<PathBuf> {
        let path = files::from_home(&native(path), &self.home);
        let is_usable = path.is_absolute() && path.as_os_str().len() <= LONGEST_PATH;
        is_usable.then(|| files::normalize(&path))
    }

    /// A worktree may lie within another checkout, so the deepest top counts.
    fn split(&self, path: &Path) -> Option<(&Path, String)> {
        let Project { dir, main, .. } = &self.project;
        let tops = self.tops.get_or_init(|| {
            let tops = [dir.clone(), main.clone()]
                .into_iter()
                .chain(git::worktrees(main));
            tops.filter(|top| top.is_absolute()).collect()
        });
        let tops = tops.iter().filter(|top| files::is_within(path, top));
        let top = tops.max_by_key(|top| top.components().count())?;
        let below = path.iter().skip(top.components().count());
        Some((
            top,
            Vec::from_iter(below.map(|part| part.to_string_lossy())).join("/"),
        ))
    }
}
