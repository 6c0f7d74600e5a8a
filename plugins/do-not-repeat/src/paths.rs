//! Works on paths as text.

use notes::among;

pub use crate::shell::join;

/// Whether the last parts of `path` are `tail`.
pub fn ends_with(path: &str, tail: &str) -> bool {
    let head = path.strip_suffix(tail.trim_start_matches("./").trim_start_matches(['~', '/']));
    head.is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

/// Whether a file is written for people, and so may well talk about a mistake.
pub fn is_documentation(path: &str) -> bool {
    extension(path)
        .is_some_and(|it| among("md mdx markdown rst adoc txt", &it.to_ascii_lowercase()))
}

/// Whether a file is likely to hold shell commands, as `deploy.sh` and `Dockerfile` do.
pub fn is_script(path: &str) -> bool {
    extension(path).is_none_or(|it| among("sh bash zsh fish ps1 bat cmd mk yml yaml", it))
}

pub fn extension(path: &str) -> Option<&str> {
    notes::file_name(path)
        .rsplit_once('.')
        .map(|(_, extension)| extension)
}
