//! What git's own files tell of a checkout. Starting git would cost more than a whole event.

use crate::files;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The main checkout of a worktree; `None` for any other folder.
pub fn main_checkout(worktree: &Path) -> Option<PathBuf> {
    let admin = linked_folder(worktree)?;
    let points_to = |file| Some(files::resolve(&admin.join(first_line(&admin.join(file))?)));
    // Anyone can ship a `.git` file that points at a repository, but the repository points back
    // only at a real worktree.
    points_to("gitdir").filter(|named| *named == worktree.join(".git"))?;
    let repository = points_to("commondir").filter(|repository| {
        files::resolve(&admin).parent() == Some(&repository.join("worktrees"))
    })?;
    let is_hidden = repository.file_name()?.as_encoded_bytes().starts_with(b".");
    match is_hidden {
        true => repository.parent().map(Into::into),
        false => Some(repository),
    }
}

/// The names of the checkout's remotes.
pub fn remotes(checkout: &Path) -> Vec<String> {
    let own = linked_folder(checkout).unwrap_or_else(|| checkout.join(".git"));
    let common = own.join(first_line(&own.join("commondir")).unwrap_or_default());
    let config = fs::read_to_string(common.join("config")).unwrap_or_default();
    let name = |line: &str| {
        let (section, rest) = line.trim_start().split_once('"')?;
        let is_remote = section.trim_end().eq_ignore_ascii_case("[remote");
        Some(rest.split_once('"').filter(|_| is_remote)?.0.to_owned())
    };
    config.lines().filter_map(name).collect()
}

/// Where the `.git` file of a worktree or a submodule leads.
fn linked_folder(checkout: &Path) -> Option<PathBuf> {
    Some(checkout.join(first_line(&checkout.join(".git"))?.strip_prefix("gitdir: ")?))
}

fn first_line(path: &Path) -> Option<String> {
    let mut text = String::new();
    let file = path.is_file().then(|| fs::File::open(path))?.ok()?;
    file.take(4096).read_to_string(&mut text).ok()?;
    Some(text.lines().next()?.into())
}
