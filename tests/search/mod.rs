//! Search and recall: the host's index, `vault_search`, `vaulthook search` and the `recall` plugin.

mod filters;
mod freshness;
mod grants;
mod left_out;
mod ranking;
mod reach;
mod recall;

use crate::support::{User, eventually, shared_cache};
use sha2::{Digest, Sha256};
use std::path::PathBuf;

fn with_notes(notes: &[(&str, &str)]) -> User {
    let user = User::with_vault("default");
    for starter in ["prime.md", "agreements.md", "cerebrum.md"] {
        std::fs::remove_file(user.path(&format!("vault/{starter}"))).unwrap();
    }
    for (path, text) in notes {
        user.write(&format!("vault/{path}"), text);
    }
    user
}

/// The answer of `vault_search` in a folder.
#[track_caller]
fn answer_in(user: &User, folder: &str, args: &[&str]) -> String {
    user.ok_in(folder, &[&["run", "vault_search"], args].concat())
}

#[track_caller]
fn answer(user: &User, query: &str) -> String {
    answer_in(user, "vault", &[&format!("query={query}")])
}

fn paths(answer: &str) -> Vec<String> {
    let entries = answer.lines().filter_map(|line| line.strip_prefix("- "));
    let path = |entry: &str| entry.split(" (").next().unwrap().into();
    entries.map(path).collect()
}

#[track_caller]
fn found(user: &User, query: &str) -> Vec<String> {
    paths(&answer(user, query))
}

fn sorted(mut paths: Vec<String>) -> Vec<String> {
    paths.sort();
    paths
}

/// The folder with the indexes of `~/vault`, in the cache that all tests share.
fn indexes(user: &User) -> PathBuf {
    let hash = Sha256::digest(user.path("vault").to_str().unwrap());
    shared_cache().join(format!("vaulthook/search/{}", &format!("{hash:x}")[..32]))
}

fn index_files(user: &User) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(indexes(user)).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| file.into_path()).collect()
}
