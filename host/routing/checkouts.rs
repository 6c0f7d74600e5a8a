//! A file's path within the project, whichever worktree it lies in and by whatever name it is reached.

use super::{Project, git};
use crate::files;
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
            trusted: named
                .map(Into::into)
                .chain([project.named.clone()])
                .collect(),
            tops: OnceCell::new(),
        }
    }

    /// The path from its checkout's top: as it is spelled, and then with links followed if that differs.
    pub fn paths_of(&self, path: &str) -> Vec<String> {
        let path = files::from_home(Path::new(path), &self.home);
        if !path.is_absolute() || path.as_os_str().len() > LONGEST_PATH {
            return Vec::new();
        }
        let path = files::normalize(&path);
        let shared = |trusted: &PathBuf| {
            let pairs = trusted.components().zip(path.components());
            pairs.take_while(|(a, b)| a == b).count()
        };
        let depth = self.trusted.iter().map(shared).max().unwrap_or(0);
        let mut real = files::resolve(&PathBuf::from_iter(path.components().take(depth.max(1))));
        real.extend(path.components().skip(depth.max(1)));
        let mut paths = Vec::from_iter(
            [&path, &real]
                .into_iter()
                .filter_map(|it| self.below_top(it)),
        );
        paths.dedup();
        paths
    }

    /// A worktree may lie within another checkout, so the deepest top counts.
    fn below_top(&self, path: &Path) -> Option<String> {
        let Project { dir, main, .. } = &self.project;
        let tops = self.tops.get_or_init(|| {
            let tops = [dir.clone(), main.clone()]
                .into_iter()
                .chain(git::worktrees(main));
            tops.filter(|top| top.is_absolute()).collect()
        });
        let tops = tops.iter().filter(|top| files::is_within(path, top));
        let depth = tops.map(|top| top.components().count()).max()?;
        let below = Vec::from_iter(path.iter().skip(depth).map(|part| part.to_string_lossy()));
        Some(below.join("/"))
    }
}
