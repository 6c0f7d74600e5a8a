//! The globs in rules. They are checked when a rule is written or read, and matched only here.

use fast_glob::glob_match;

const MAX_GLOB_BYTES: usize = 200;

/// Refuses a glob that is malformed, or that has too many alternatives to try.
pub fn check(glob: &str) -> Result<(), String> {
    if glob.len() > MAX_GLOB_BYTES || glob.matches('{').count() > 2 {
        return Err(format!(
            "a glob may have at most {MAX_GLOB_BYTES} bytes and two {{a,b}} groups"
        ));
    }
    fast_glob::validate(glob).map_err(|error| format!("bad glob: {error}"))
}

/// Matches as `.gitignore` does: a name at any depth, a path from the project's root, and a
/// folder with all that is in it. A glob may also be absolute, or start with `~/`.
pub fn matches(glob: &str, path: &str, project: &str) -> bool {
    let inside = (path.strip_prefix(project)).and_then(|rest| rest.strip_prefix('/'));
    let relative = inside.unwrap_or(path.trim_start_matches('/'));
    let glob = glob.trim_end_matches('/');
    let covers =
        |glob: &str, path| glob_match(glob, path) || glob_match(format!("{glob}/**"), path);
    match glob.split_once('/') {
        None => covers(&format!("**/{glob}"), relative),
        // A plugin is not told where the home folder is, so `~/` matches at any depth.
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
            ("{src,lib}/**/*.rs", "/p/lib/a/b.rs", true),
            ("*", "/p/.env", true),
            ("a?.[ch]", "/p/src/a1.h", true),
            (r"\*.md", "/p/*.md", true),
        ] {
            assert_eq!(matches(glob, path, "/p"), expected, "{glob} {path}");
        }
    }
}
