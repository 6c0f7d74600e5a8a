//! The command by which agents start vaulthook. It has to outlast an upgrade, and to work from a
//! settings file that is synced to another home folder.

use super::on_path;
use super::own_program::{lasting_path, names_a_version};
use crate::files;
use crate::system::{IS_WINDOWS, paths};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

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
    /// `data` is the folder in which the program is kept if its own place will not last.
    pub fn find(home: &Path, data: &Path) -> Result<Self> {
        let path = lasting_path(data)?;
        // There is no shell that all agents have there, to do the search.
        if IS_WINDOWS {
            return Ok(Self::Path(path));
        }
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
            Self::Path(path) => word_for_hook(path),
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

fn quoted_folder(program: &Path) -> String {
    files::quoted(program.parent().unwrap_or(program))
}

/// A path as one word of a hook's command.
pub fn word_for_hook(path: &Path) -> String {
    match IS_WINDOWS {
        true => for_bash_and_powershell(&paths::with_slashes(path)),
        false => files::quoted(path),
    }
}

/// On Windows an agent runs a hook in Git Bash or in PowerShell, depending on what is installed.
/// PowerShell takes a command that begins with a quote for a text, so only the odd characters
/// themselves are quoted: `C:/Users/Jo' 'Doe/vaulthook.exe`. That also keeps a `$` apart from the
/// name after it, which Gemini CLI would replace when it reads its settings.
fn for_bash_and_powershell(path: &str) -> String {
    let quote = |c: char| match c {
        _ if c.is_alphanumeric() || "/:._-".contains(c) => "",
        // PowerShell takes each of these for a single quote.
        '\'' | '‘' | '’' | '‚' | '‛' => "\"",
        _ => "'",
    };
    let characters = Vec::from_iter(path.chars());
    let runs = characters.chunk_by(|a, b| quote(*a) == quote(*b));
    String::from_iter(runs.map(|run| format!("{0}{1}{0}", quote(run[0]), String::from_iter(run))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn only_what_a_shell_would_misread_is_quoted() {
        for (path, word) in [
            ("C:/Users/Zoë/a-b.exe", "C:/Users/Zoë/a-b.exe"),
            ("C:/R & D/$HOME/a.exe", "C:/R' & 'D/'$'HOME/a.exe"),
            ("C:/O'Neil ’s/a.exe", r#"C:/O"'"Neil' '"’"s/a.exe"#),
        ] {
            assert_eq!(for_bash_and_powershell(path), word);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_quoted_path_is_read_back_as_it_was(path in "C:/[a é'’$%&;#(`~!/]{0,10}") {
            prop_assert_eq!(shlex::split(&for_bash_and_powershell(&path)), Some(vec![path]));
        }
    }
}
