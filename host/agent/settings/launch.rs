//! The command by which agents start vaulthook. It has to outlast an upgrade, and to work from a
//! settings file that is synced to another home folder.

use super::search::{ask, on_path};
use crate::files;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// The hidden subcommand that prints the executable's path, and so shows where a shim leads.
const WHICH: &str = "which";
const SHELL: &str = "/bin/sh";
const SHELL_END: &str = " \"$@\"";

pub enum Launch {
    /// A path that is the same for every user and every version.
    Path(PathBuf),
    /// A shell puts this folder in front of PATH, and looks the name up. If the folder is gone, or
    /// another machine has vaulthook elsewhere, the rest of PATH still finds it.
    Search { folder: String, name: String },
}

impl Launch {
    pub fn find(home: &Path) -> Result<Self> {
        let path = lasting_path()?;
        let below_home = (path.strip_prefix(home).ok()).filter(|_| home.parent().is_some());
        let folder = match below_home {
            Some(below) => format!("~/{}", quoted_folder(below)),
            None => quoted_folder(&path),
        };
        // PATH has no way to hold a colon.
        if (below_home.is_none() && !names_a_version(&path)) || folder.contains(':') {
            return Ok(Self::Path(path));
        }
        let name = files::quoted(path.file_name().unwrap_or_default().as_ref());
        Ok(Self::Search { folder, name })
    }

    /// The start of a shell command, to which the arguments are added.
    pub fn in_shell(&self) -> String {
        match self {
            Self::Path(path) => files::quoted(path),
            Self::Search { folder, name } => format!("PATH={folder}:$PATH {name}"),
        }
    }

    /// The program and its first arguments, for an agent that starts it without a shell.
    pub fn words(&self) -> Result<Vec<String>> {
        Ok(match self {
            Self::Path(path) => {
                let path = path
                    .to_str()
                    .context("the path of vaulthook is not UTF-8")?;
                vec![path.into()]
            }
            Self::Search { folder, name } => {
                let script = format!("PATH={folder}:$PATH exec {name}{SHELL_END}");
                [SHELL, "-c", &script, "vaulthook"].map(Into::into).into()
            }
        })
    }

    /// Reads the start of a command, from either [`Self::in_shell`] or [`Self::words`].
    /// Also returns the arguments that follow. The parts of a `Search` come back unquoted.
    pub fn parse(words: &[String]) -> Option<(Self, &[String])> {
        let search = |assignment: &str, name: &str| {
            let folder = assignment.strip_prefix("PATH=")?.strip_suffix(":$PATH")?;
            let (folder, name) = (folder.into(), name.into());
            Some(Self::Search { folder, name })
        };
        if let [shell, _, script, _, arguments @ ..] = words
            && shell == SHELL
            && let Some([assignment, _, name]) =
                (script.strip_suffix(SHELL_END).and_then(shlex::split)).as_deref()
        {
            return Some((search(assignment, name)?, arguments));
        }
        if let [assignment, name, arguments @ ..] = words
            && let Some(launch) = search(assignment, name)
        {
            return Some((launch, arguments));
        }
        let (program, arguments) = words.split_first()?;
        Some((Self::Path(program.into()), arguments))
    }

    /// The file that a parsed command would start, or else the first place where it would look.
    pub fn program(&self, home: &Path) -> PathBuf {
        match self {
            Self::Path(path) => path.clone(),
            Self::Search { folder, name } => {
                let first = files::from_home(Path::new(folder), home).join(name);
                let mut places = [first.clone()].into_iter().chain(on_path(name));
                places.find(|path| path.is_file()).unwrap_or(first)
            }
        }
    }
}

pub fn own_path() -> Result<PathBuf> {
    let path = std::env::current_exe().context("cannot find the vaulthook executable")?;
    Ok(files::resolve(&path))
}

/// Whether starting this file starts the running executable, through a link or a shim.
pub fn leads_to_us(program: &Path) -> bool {
    own_path().is_ok_and(|own| {
        let is_named_like_us = program.file_name() == Some("vaulthook".as_ref());
        let answer = || ask(program, WHICH).filter(|path| Path::new(path.trim_end()) == own);
        files::resolve(program) == own || (is_named_like_us && answer().is_some())
    })
}

/// Whether the path is one that the next upgrade, or the next login, will take away.
pub fn names_a_version(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    let is_dotted = |part: &[u8]| matches!(part, [b'0'..=b'9', b'.', b'0'..=b'9']);
    let is_serial = |part: &[u8]| part.iter().all(u8::is_ascii_digit);
    path.starts_with("/nix/store")
        || bytes.windows(3).any(is_dotted)
        || bytes.windows(10).any(is_serial)
}

/// Package and version managers keep a link or a shim in one place, and change what it leads to.
/// It is on PATH, or else in a folder of the manager's own, above the version's.
fn lasting_path() -> Result<PathBuf> {
    let own = own_path()?;
    let above = own.ancestors().skip(1).filter(|_| names_a_version(&own));
    let managed = above.flat_map(|folder| {
        [
            "shims",
            "bin",
            "latest/bin",
            "latest",
            "current/bin",
            "current",
        ]
        .map(|place| folder.join(place).join("vaulthook"))
    });
    let lasting = on_path("vaulthook")
        .chain(managed)
        .find(|path| path.is_file() && !names_a_version(path) && leads_to_us(path));
    Ok(lasting.unwrap_or(own))
}

fn quoted_folder(program: &Path) -> String {
    files::quoted(program.parent().unwrap_or(program))
}
