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

/// The folders of a main checkout's worktrees.
pub fn worktrees(main: &Path) -> impl Iterator<Item = PathBuf> {
    let admins = files::list(&git_folder(main).join("worktrees")).into_iter();
    admins.filter_map(|admin| {
        let link = files::resolve(&admin.join(first_line(&admin.join("gitdir"))?));
        link.parent().map(Into::into)
    })
}

/// The checkout of which this one is a submodule.
pub fn superproject(checkout: &Path) -> Option<&Path> {
    let own = files::resolve(&linked_folder(checkout)?);
    let outer = (checkout.ancestors().skip(1)).find(|above| above.join(".git").exists())?;
    let modules = files::resolve(&git_folder(outer).join("modules"));
    own.starts_with(modules).then_some(outer)
}

/// The first line of a checkout's own HEAD: `ref: ` and a branch, or else a commit.
pub fn head(checkout: &Path) -> Option<String> {
    first_line(&git_folder(checkout).join("HEAD"))
}

pub struct Remote {
    pub name: String,
    pub url: String,
}

/// The remotes of a checkout or a bare repository, in the order of its config.
pub fn remotes(checkout: &Path) -> Vec<Remote> {
    let own = git_folder(checkout);
    let common = own.join(first_line(&own.join("commondir")).unwrap_or_default());
    parse_remotes(&start_of(&common.join("config"), 1 << 20).unwrap_or_default())
}

fn parse_remotes(config: &str) -> Vec<Remote> {
    let (mut remotes, mut section) = (Vec::new(), None);
    for line in config.trim_start_matches('\u{feff}').lines().map(str::trim) {
        if line.starts_with('[') {
            let mut parts = line.split('"');
            let is_remote = |kind: &str| kind.trim_end().eq_ignore_ascii_case("[remote");
            section = parts
                .next()
                .filter(|kind| is_remote(kind))
                .and(parts.next());
        } else if let Some((key, value)) = line.split_once('=')
            && key.trim_end().eq_ignore_ascii_case("url")
            && let Some(name) = section.take()
        {
            let value = value.trim_start();
            let url = match value.strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => value.split(['#', ';']).next(),
            };
            let (name, url) = (name.into(), url.unwrap_or_default().trim_end().into());
            remotes.push(Remote { name, url });
        }
    }
    remotes
}

/// Where git keeps a checkout's own files. A bare repository is that folder itself.
fn git_folder(checkout: &Path) -> PathBuf {
    let usual = linked_folder(checkout).unwrap_or_else(|| checkout.join(".git"));
    match usual.exists() || !checkout.join("objects").is_dir() {
        true => usual,
        false => checkout.into(),
    }
}

/// Where the `.git` file of a worktree or a submodule leads.
fn linked_folder(checkout: &Path) -> Option<PathBuf> {
    Some(checkout.join(first_line(&checkout.join(".git"))?.strip_prefix("gitdir: ")?))
}

fn first_line(path: &Path) -> Option<String> {
    Some(start_of(path, 4096)?.lines().next()?.into())
}

fn start_of(path: &Path, limit: u64) -> Option<String> {
    let mut bytes = Vec::new();
    let file = path.is_file().then(|| fs::File::open(path))?.ok()?;
    file.take(limit).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_is_read_however_its_config_is_written() {
        let config = "\u{feff}[Remote \"a\"]\r\n\tpushurl = no\r\n\tURL=\"x;y\" # mine\r\n\turl = second\r\n\
            [submodule \"b\"]\nurl = no\n[remote \"c\"]\n# url = no\nurl = z ; old\n";
        let remotes = parse_remotes(config);
        let found = Vec::from_iter(remotes.iter().map(|it| (&*it.name, &*it.url)));
        assert_eq!(found, [("a", "x;y"), ("c", "z")]);
    }
}
