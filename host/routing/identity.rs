//! What tells one project from another, on every machine: its repository's address, or else its
//! folder. A folder's name does not, as two clients can each have a `backend`.

use super::{Project, git};
use crate::files;
use crate::system::paths::{native, portable};
use crate::text::{folded, one_line};
use crate::user::Dirs;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

const HASHED: &str = "redacted/";

#[derive(Clone, Default)]
pub struct Identity {
    /// Best first: the address if there is one, the folder from `~`, and its checkouts in full.
    ids: Vec<String>,
    /// The project's folder names that no other project has in this vault.
    pub names: Vec<String>,
    /// The files that must record this identity, for the names to stay its own.
    unrecorded: Vec<PathBuf>,
}

impl Identity {
    pub fn of(project: &Project, vault: &Path, dirs: &Dirs) -> Self {
        let (top, home) = (&project.top, &dirs.home);
        let mut identity = Self::default();
        if !top.is_absolute() {
            return identity;
        }
        identity.ids.extend(repository(top, home));
        identity.ids.push(folder_id(top, home));
        (identity.ids).extend([top, &project.dir].map(|it| portable(it)));
        // A vault is often named after the project that it serves, and must not take its name.
        if top == vault {
            identity.names = project.names();
            return identity;
        }
        for name in project.names() {
            let record = (dirs.project_names(vault)).join(files::name_for(&[&folded(&name)]));
            let owner: Option<String> = files::read_cached(&record);
            // An owner that was known only by its folder may be this one, if that folder is gone.
            let is_same = |id: &str| {
                let folder = files::from_home(&native(id), home);
                identity.has_id(id) || (folder.is_absolute() && !folder.exists())
            };
            if owner.as_deref().is_none_or(is_same) {
                let is_recorded = owner.as_deref() == identity.id();
                identity.unrecorded.extend((!is_recorded).then_some(record));
                identity.names.push(name);
            }
        }
        identity
    }

    pub fn id(&self) -> Option<&str> {
        self.ids.first().map(String::as_str)
    }

    /// What stands for an id that must not be written down.
    pub fn hashed(id: &str) -> String {
        format!("{HASHED}{}", &files::name_for(&[&comparable(id)])[..12])
    }

    /// Whether a text, which a person may have typed, means this project.
    pub fn matches(&self, text: &str) -> bool {
        let text = portable(Path::new(crate::text::cut(text.trim(), 4096)));
        let text = text.trim_end_matches('/');
        let is_hash_of = |id: &String| text.starts_with(HASHED) && Self::hashed(id) == text;
        if is_folder(text) {
            self.has_id(text) || from_any_home(text).is_some_and(|it| self.has_id(&it))
        } else if !text.contains(['/', ':']) {
            self.names.iter().any(|name| folded(name) == folded(text))
        } else {
            let meant = address(text).unwrap_or_else(|| text.trim_end_matches(".git").into());
            let own = self.id().filter(|id| !is_folder(id));
            let path = own.and_then(|id| id.split_once('/')).map(|(_, path)| path);
            self.has_id(&meant)
                || path.is_some_and(|path| folded(path) == folded(&meant))
                || self.ids.iter().any(is_hash_of)
        }
    }

    fn has_id(&self, id: &str) -> bool {
        let id = comparable(id);
        self.ids.iter().any(|own| comparable(own) == id)
    }

    /// Keeps the project's names from later projects. A failure only leaves that for the next time.
    pub fn record(&self) {
        for record in &self.unrecorded {
            let id = serde_json::Value::from(self.id()).to_string();
            let _ = files::replace_cached(record, id.as_bytes());
        }
    }
}

fn folder_id(folder: &Path, home: &Path) -> String {
    one_line(&portable(&files::with_tilde(folder, home)), 1000)
}

fn is_folder(id: &str) -> bool {
    id.starts_with(['/', '~'])
}

/// Letter case counts in a folder, and not in an address.
fn comparable(id: &str) -> String {
    match is_folder(id) {
        true if id.is_ascii() => id.into(),
        true => id.nfc().collect(),
        false => folded(id),
    }
}

/// A folder below the home of a user on any machine, from `~`.
fn from_any_home(folder: &str) -> Option<String> {
    let mut homes = ["/home/", "/Users/", "/c/Users/"].iter();
    let (_, below) = (homes.find_map(|homes| folder.strip_prefix(homes))?).split_once('/')?;
    Some(format!("~/{below}"))
}

/// The address of the remote `origin`, or else of the first remote.
fn repository(checkout: &Path, home: &Path) -> Option<String> {
    let remotes = git::remotes(checkout);
    let origin = remotes.iter().find(|remote| remote.name == "origin");
    let url = &origin
        .or(remotes.first())
        .filter(|it| !it.url.is_empty())?
        .url;
    Some(address(url).unwrap_or_else(|| {
        let folder = native(url.trim_start_matches("file://"));
        let folder = files::resolve(&checkout.join(files::from_home(&folder, home)));
        folder_id(&folder, home).trim_end_matches("/.git").into()
    }))
}

/// `host/path`, the same for each way to reach a repository, and without credentials. `None` for a
/// remote that is a folder.
fn address(url: &str) -> Option<String> {
    let (server, path) = match url.split_once("://") {
        Some(("file", _)) => return None,
        None if Path::new(url).is_absolute() => return None,
        // People paste passwords without encoding the `/` in them.
        Some((_, rest)) => rest.rsplit('@').next()?.split_once('/')?,
        None => url.split_once(':').filter(|it| !it.0.contains('/'))?,
    };
    let host = server.rsplit('@').next()?.split(':').next()?.to_lowercase();
    let host = host.trim_start_matches("ssh.").trim_start_matches("www.");
    // `github.com-work` is the usual SSH alias for a second account.
    let host = match host.rsplit_once('.').map(|(_, last)| last.split_once('-')) {
        Some(Some((_, alias))) => &host[..host.len() - alias.len() - 1],
        _ => host,
    };
    let path = path.split(['?', '#']).next()?.trim_matches('/');
    // Azure DevOps and Bitbucket Server have these parts in only one of their two addresses.
    let path = path.trim_start_matches("v3/").trim_start_matches("scm/");
    let path = path.trim_end_matches(".git").replace("/_git/", "/");
    Some(one_line(&format!("{host}/{path}"), 500))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn every_way_to_a_repository_gives_one_address() {
        for url in [
            "git@git.example:acme/shop.git",
            "Git.Example:/acme/shop",
            "git@git.example-work:acme/shop.git",
            "ssh://git@ssh.git.example:443/acme/shop.git/",
            "https://user:to/ken@www.git.example/acme/shop?token=1",
            "https://git.example/scm/acme/shop.git",
            "https://acme@git.example/acme/_git/shop",
            "git@ssh.git.example:v3/acme/shop",
        ] {
            assert_eq!(address(url).unwrap(), "git.example/acme/shop", "{url}");
        }
        for folder in ["/srv/git/a:b.git", "../shop", "file:///srv/shop"] {
            assert_eq!(address(folder), None);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_password_is_part_of_an_address(password in "[ -~]{0,12}") {
            let url = format!("https://me:{password}@git.example/shop.git");
            prop_assert_eq!(address(&url).unwrap(), "git.example/shop");
        }
    }
}
