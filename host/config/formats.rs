//! The kinds of string that our own schemas name in `format`.

use super::{PluginCode, origin};
use crate::system::paths::has_drive;
use crate::text::one_line;
use crate::transcript;
use crate::vault::{Glob, PROJECT_MOUNT, Patterns};

pub fn check(format: &str, text: &str) -> Result<(), String> {
    let require = |holds: bool, fault: &str| match holds {
        true => Ok(()),
        false => Err(format!("`{}` {fault}", one_line(text, 100))),
    };
    match format {
        "name" => require(
            is_name(text),
            "must be at most 48 letters, digits, `-` and `_`",
        ),
        "plugin-name" => {
            let is_ours = text.eq_ignore_ascii_case("vaulthook");
            check("name", text).and(require(!is_ours, "would pass for vaulthook itself"))
        }
        "mount-name" => check("name", text).and(require(text != PROJECT_MOUNT, "is built in")),
        "source" => PluginCode::try_from(text.to_owned()).map(drop),
        "origin" => origin::check(text),
        "sha256" => {
            let is_hex = text.bytes().all(|digit| digit.is_ascii_hexdigit());
            require(is_hex && text.len() == 64, "is not 64 hexadecimal digits")
        }
        "folder" => require(
            (text == "~" || text.starts_with("~/") || text.starts_with('/') || has_drive(text))
                && !text.contains('*'),
            "must start with `/`, `~/` or a drive, and have no `*`; a folder stands for all that is in it",
        ),
        "regex" => transcript::check_pattern(text),
        "glob" | "write-glob" => {
            let mut patterns = Patterns::default();
            patterns.add(text)?;
            let mut mounts = patterns.included.iter().map(Glob::mount);
            require(
                format == "glob" || mounts.all(|mount| mount != Some(PROJECT_MOUNT)),
                "cannot be written: `@project` is read-only",
            )
        }
        _ => Ok(()),
    }
}

/// Names end up in file names and, behind a prefix, in MCP tool names of at most 64 characters.
pub fn is_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    (1..=48).contains(&text.len()) && text.chars().all(is_allowed) && !text.starts_with(['-', '_'])
}
