//! The project that a session was opened in, as far as git's files tell.

use crate::files;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The default is the project of a conversation that had no folder.
#[derive(Clone, Default)]
pub struct Project {
    /// Where the session was opened, with links resolved.
    pub opened: PathBuf,
    /// The repository's or worktree's root, else `opened`.
    pub dir: PathBuf,
    /// For a worktree, its main checkout; else `dir`.
    main: PathBuf,
}

impl Project {
    pub fn at(opened: &Path, home: &Path) -> Self {
        let opened = files::resolve(opened);
        // A repository of dotfiles at home does not make one project of everything below it.
        let mut candidates = opened
            .ancestors()
            .take_while(|folder| !home.starts_with(folder));
        let root = candidates.find(|folder| folder.join(".git").exists());
        let dir = root.unwrap_or(&opened).to_owned();
        let main = root.and_then(main_checkout).unwrap_or_else(|| dir.clone());
        Self { opened, dir, main }
    }

    pub fn name(&self) -> String {
        let name = self.main.file_name().unwrap_or_default().to_string_lossy();
        name.strip_suffix(".git").unwrap_or(&name).into()
    }

    /// For a folder in a worktree, the same place in the main checkout; else that folder.
    pub fn in_main_checkout(&self, folder: &Path) -> PathBuf {
        let moved = folder
            .strip_prefix(&self.dir)
            .map(|below| self.main.join(below));
        files::normalize(moved.as_deref().unwrap_or(folder))
    }

    pub fn is_inside(&self, vault: &Path) -> bool {
        files::is_within(&self.opened, vault)
            || files::is_within(&self.in_main_checkout(&self.opened), vault)
    }
}

fn main_checkout(worktree: &Path) -> Option<PathBuf> {
    let link = worktree.join(".git");
    let admin = worktree.join(first_line(&link)?.strip_prefix("gitdir: ")?);
    let points_to = |file| Some(files::resolve(&admin.join(first_line(&admin.join(file))?)));
    // Anyone can ship a `.git` file; only a real worktree is named by its repository in turn.
    points_to("gitdir").filter(|named| *named == link)?;
    let repository = points_to("commondir").filter(|repository| {
        files::resolve(&admin).parent() == Some(&repository.join("worktrees"))
    })?;
    let is_hidden = repository.file_name()?.as_encoded_bytes().starts_with(b".");
    Some(if is_hidden {
        repository.parent()?.into()
    } else {
        repository
    })
}

fn first_line(path: &Path) -> Option<String> {
    let mut text = String::new();
    let file = path.is_file().then(|| fs::File::open(path))?.ok()?;
    file.take(4096).read_to_string(&mut text).ok()?;
    Some(text.lines().next()?.into())
}
