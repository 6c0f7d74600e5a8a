//! Paths as text, and the globs that rules use for them.

use fast_glob::glob_match;

/// The last part of a path.
pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Where `path` leads from `folder`, without `.` or `..`.
pub fn join(folder: &str, path: &str) -> String {
    let folder = if path.starts_with(['/', '~']) {
        ""
    } else {
        folder
    };
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("/{}", parts.join("/"))
}

/// Whether the last parts of `path` are `tail`.
pub fn ends_with(path: &str, tail: &str) -> bool {
    let head = path.strip_suffix(tail.trim_start_matches("./").trim_start_matches(['~', '/']));
    head.is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

/// Matches as `.gitignore` does: a name at any depth, a path from the project's root, and a
/// folder with all that is in it. A glob may also be absolute, or start with `~/`.
pub fn matches(glob: &str, path: &str, project: &str) -> bool {
    let inside = path
        .strip_prefix(project)
        .and_then(|rest| rest.strip_prefix('/'));
    let relative = inside.unwrap_or(path.trim_start_matches('/'));
    let glob = glob.trim_end_matches('/');
    let covers =
        |glob: &str, path| glob_match(glob, path) || glob_match(format!("{glob}/**"), path);
    match glob.split_once('/') {
        None => covers(&format!("**/{glob}"), relative),
        // A plugin is not told where the home folder is.
        Some(("~", rest)) => covers(&format!("**/{rest}"), relative),
        Some(("", rest)) => covers(rest, relative) || covers(glob, path),
        Some((".", rest)) => covers(rest, relative),
        // Brackets are part of the name in `app/[id]/page.tsx`.
        _ => covers(glob, relative) || glob == relative,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_match_as_in_gitignore() {
        for (glob, path, expected) in [
            ("*.py", "/p/a/b.py", true),
            ("*.py", "/elsewhere/b.py", true),
            ("*.py", "/p/b.pyc", false),
            ("*.{ts,tsx}", "/p/.a/b.tsx", true),
            ("dist/", "/p/web/dist/a/b.js", true),
            ("p", "/p/a", false),
            ("src/**", "/p/src/a/b", true),
            ("./src", "/p/src/a", true),
            ("src/**", "/p/vendor/src/a", false),
            ("src/*.rs", "/p2/src/a.rs", false),
            ("/etc/**", "/etc/hosts", true),
            ("~/.ssh/*", "/home/a/.ssh/config", true),
            ("app/[id]/a.ts", "/p/app/[id]/a.ts", true),
        ] {
            assert_eq!(matches(glob, path, "/p"), expected, "{glob} {path}");
        }
    }
}
