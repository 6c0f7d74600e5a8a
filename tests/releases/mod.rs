//! What a release stored opens, whole, in every later one. Each release has a module of tests.

mod v0_1_0;
mod v0_2_0;

use crate::support::{Session, User, portable, source};
use regex_lite::{Captures, Regex};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::fs;
use std::path::is_separator;

/// A folder in `tests/fixtures/releases`.
struct Release(&'static str);

impl Release {
    fn folder(&self) -> String {
        format!("tests/fixtures/releases/{}", self.0)
    }

    fn plugin(&self) -> Vec<u8> {
        fs::read(source(&self.folder()).join("plugin.wasm")).unwrap()
    }

    /// A user who has the release's home folder. The files in `stored` are not in their places yet.
    fn user(&self) -> User {
        let user = User::new();
        user.copy(&format!("{}/home", self.folder()), "");
        // The host's own files have native paths in JSON. Notes and plugins' state have portable ones.
        let in_json = Regex::new(r#""/home/user/?([^"]*)""#).unwrap();
        let native = |path: &Captures| Value::from(absolute(&user, &path[1])).to_string();
        for file in user.files("") {
            let mut text = user.read(&file);
            if file.starts_with(".local/") {
                text = in_json.replace_all(&text, native).into();
            }
            user.write(&file, text.replace("/home/user", &portable(&user.home)));
        }
        user
    }
}

/// An absolute path as the vault list has it.
fn absolute(user: &User, path: &str) -> String {
    user.path(path)
        .to_str()
        .unwrap()
        .trim_end_matches(is_separator)
        .into()
}

/// The name that the host gives a file which belongs to these things.
fn name_for(parts: &[&str]) -> String {
    format!("{:.32x}", Sha256::digest(parts.join("\0")))
}

/// Puts a plugin's state in `~/vault` in its place. `owner` has the entry's name and its source or
/// origin, and for a session's state also the agent and the session's id.
fn place_state(user: &User, file: &str, owner: &[&str]) {
    let name = name_for(&[&[&*absolute(user, "vault")], owner].concat());
    let place = format!(".local/state/vaulthook/plugins/{name}");
    user.write(&place, user.read(file));
}

/// A session that began under the release. `transcript` is a file's stem in `~/transcripts`.
fn resumed<'a>(user: &'a User, folder: &str, id: &str, transcript: &str) -> Session<'a> {
    let mut session = user.session(folder);
    session.id = id.into();
    session.transcript = user.path(&format!("transcripts/{transcript}.jsonl"));
    session
}

fn add_record(user: &User, transcript: &str, record: Value) {
    let path = format!("transcripts/{transcript}.jsonl");
    user.write(&path, format!("{}{record}\n", user.read(&path)));
}

fn approved_plugins(user: &User, vault: &str) -> usize {
    let plugins = user.json(&["plugin", "list", "--json", "--vault", vault]);
    let plugins = plugins.as_array().unwrap().iter();
    plugins.filter(|plugin| plugin["approved"] == true).count()
}

/// What a note holds from its conversation's heading to its closing comment.
fn conversation(note: &str) -> &str {
    &note[note.find("## Conversation").unwrap()..note.find("<!-- vaulthook").unwrap()]
}
