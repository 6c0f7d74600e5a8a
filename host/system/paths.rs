//! How paths are spelled and compared. Plugins and notes get one spelling on every system, the
//! portable one: `/c/Users/jo` for `C:\Users\jo`, as in Git Bash, and `//server/share` for a share.
//!
//! In the host, a path in a `String` is portable, and one in a `PathBuf` is the system's own.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

/// The variables that name the home folder, and the folder for temporary files.
pub const HOME_VARIABLE: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
pub const TEMP_VARIABLE: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };
/// Whether the system's usual disk takes `a.md` and `A.md` for one file.
pub const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

pub fn portable(path: &Path) -> String {
    match cfg!(windows) {
        true => from_windows(&path.to_string_lossy()),
        false => path.to_string_lossy().into(),
    }
}

/// The path that a portable one stands for. One in the system's own spelling stays as it is.
pub fn native(text: &str) -> PathBuf {
    match cfg!(windows) {
        true => to_windows(text).into(),
        false => text.into(),
    }
}

/// The path with `/` between its parts, as every shell and every agent's tools take it: `C:/Users/jo`.
pub fn with_slashes(path: &Path) -> Cow<'_, str> {
    match cfg!(windows) {
        true => path.to_string_lossy().replace('\\', "/").into(),
        false => path.to_string_lossy(),
    }
}

/// Whether the text begins as an absolute path does on Windows. A vault's config is read on all systems.
pub fn has_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

/// A path as one word of a command that the user is to type.
pub fn quoted(path: &Path) -> String {
    let path = with_slashes(path);
    match shlex::try_quote(&path) {
        // Only double quotes serve in cmd.exe as well as in PowerShell and Git Bash.
        Ok(word) if cfg!(windows) && word != path && !path.contains(['$', '`', '"', '!']) => {
            format!("\"{path}\"")
        }
        Ok(word) => word.into(),
        Err(_) => path.into(),
    }
}

/// Whether the system's usual disk would take two paths, neither of which exists yet, for one.
pub fn are_spelled_alike(a: &Path, b: &Path) -> bool {
    let compared = |path: &Path| -> String {
        let path = with_slashes(path);
        match IGNORES_CASE {
            true if cfg!(windows) => path.to_lowercase(),
            true => path.nfd().flat_map(char::to_lowercase).collect(),
            false => path.into(),
        }
    };
    compared(a) == compared(b)
}

/// Why this system would not take a file's or folder's name as it stands, but for another file, a
/// part of one or a device. The text completes the sentence "the path ...".
pub fn fault_of_name(name: &str) -> Option<&'static str> {
    cfg!(windows).then(|| fault_on_windows(name)).flatten()
}

fn fault_on_windows(name: &str) -> Option<&'static str> {
    if name.contains([':', '<', '>', '"', '|', '?', '*']) {
        Some("holds one of `:<>\"|?*`, which Windows does not allow in a name")
    } else if name.ends_with(['.', ' ']) {
        Some("has a name that ends in a dot or a space, which Windows drops")
    } else if is_device(name) {
        Some("has a name such as `NUL` or `COM1`, which Windows keeps for a device")
    } else if is_short_name(name) {
        Some("has a name such as `NOTES~1.MD`, which on Windows can stand for another file")
    } else {
        None
    }
}

/// An extension makes no difference: `nul.md` is the device too.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    let stem = stem.trim_end_matches(' ').to_ascii_lowercase();
    let number = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    let is_digit = |it: &str| it.chars().count() == 1 && "0123456789¹²³".contains(it);
    ["aux", "con", "conin$", "conout$", "nul", "prn"].contains(&&*stem)
        || number.is_some_and(is_digit)
}

/// A disk gives a long name a second one of 8 and 3 characters, by which `GIT~1` would reach `.git`.
/// NTFS ends it in a number. Samba and Wine fill all 8 places, with letters after the `~` too.
fn is_short_name(name: &str) -> bool {
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let length = stem.chars().count();
    (stem.rsplit_once('~')).is_some_and(|(_, end)| is_number(end) || length == 8)
        && length <= 8
        && extension.chars().count() <= 3
}

fn from_windows(path: &str) -> String {
    let path = without_verbatim_prefix(path).replace('\\', "/");
    if !has_drive(&path) {
        return path;
    }
    let (drive, below) = (path[..1].to_ascii_lowercase(), &path[2..]);
    format!("/{drive}{}", below.trim_end_matches('/'))
}

fn to_windows(text: &str) -> String {
    let path = match text.as_bytes() {
        [b'/', drive] | [b'/', drive, b'/', ..] if drive.is_ascii_alphabetic() => {
            let below = text.get(3..).unwrap_or_default();
            format!("{}:/{below}", drive.to_ascii_uppercase() as char)
        }
        _ => text.into(),
    };
    without_verbatim_prefix(&path).replace('/', "\\")
}

/// Windows puts `\\?\` before a path whose links it has followed, and that would make it unequal to
/// every path that an agent or a user names. The standard library adds it again where it is needed.
fn without_verbatim_prefix(path: &str) -> Cow<'_, str> {
    match (path.strip_prefix(r"\\?\UNC\"), path.strip_prefix(r"\\?\")) {
        (Some(share), _) => format!(r"\\{share}").into(),
        (_, Some(rest)) if has_drive(rest) => rest.into(),
        _ => path.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn each_spelling_of_a_windows_path_has_one_portable_form() {
        for (spellings, portable) in [
            (
                &[r"C:\Users\Jo", "c:/Users/Jo/", r"\\?\C:\Users\Jo"][..],
                "/c/Users/Jo",
            ),
            (&[r"\\nas\notes\a", r"\\?\UNC\nas\notes\a"], "//nas/notes/a"),
            (&[r"D:\"], "/d"),
            (&[r"src\a.rs"], "src/a.rs"),
        ] {
            for spelling in spellings {
                assert_eq!(from_windows(spelling), portable);
            }
            assert_eq!(to_windows(portable), spellings[0]);
        }
        assert_eq!(to_windows("/tmp/a"), r"\tmp\a");
    }

    #[test]
    fn a_name_that_windows_takes_for_another_is_refused() {
        let refused = "a.md:hidden|a.md::$DATA|C:|.git.|.git |a.md. .|nul|NUL.md|Con .tar.gz|com1.md|LPT²|\
            conout$|GIT~1|vaulth~1.tom|CL1A2B~9.MD|VTEAM5~Q.TOM|_GIT~X2A|a*.md|a?";
        for name in refused.split('|') {
            assert!(fault_on_windows(name).is_some(), "{name}");
        }
        for name in
            "null.md|com10.md|com.md|console|.a|a~b.md|~a.md|my notes~1.md|a~1.json".split('|')
        {
            assert_eq!(fault_on_windows(name), None, "{name}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_windows_path_comes_back_from_its_portable_form(
            path in r"([A-Z]:|\\\\[a-z]{1,3}\\[a-z$]{1,2})(\\[a-zA-Zé字 ~]{1,4}){1,3}"
        ) {
            let portable = from_windows(&path);
            prop_assert!(portable.starts_with('/') && !portable.contains(['\\', ':']));
            prop_assert_eq!(to_windows(&portable), path);
        }

        #[test]
        fn any_text_can_be_read_as_a_path(text in r"[/\\?:cé字.UN]{0,8}") {
            prop_assert!(!to_windows(&text).contains('/') && !from_windows(&text).contains('\\'));
        }
    }
}
