//! A program that a plugin may have run. The entry spells out all of it but the files.

use super::SCHEMA;
use crate::text::{one_line, printable};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::Path;

/// The argument that stands for the files that the plugin picks.
pub const FILES: &str = "{files}";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Program {
    pub command: Vec<String>,
    /// The folders as they are written. A manifest's suggestion has none.
    #[serde(rename = "in", default)]
    pub folders: Vec<String>,
    #[serde(default)]
    pub stdin: bool,
    #[serde(default = "timeout_ms")]
    pub timeout_ms: u64,
}

pub(super) fn timeout_ms() -> u64 {
    30_000
}

impl Program {
    /// The schema of an entry's `programs` without `in`, which only the user can give.
    pub fn suggestions_schema() -> Value {
        let entry = &SCHEMA["properties"]["plugins"]["additionalProperties"];
        let mut schema = entry["properties"]["programs"].clone();
        let program = &mut schema["additionalProperties"];
        program["required"] = json!(["command"]);
        if let Some(keys) = program["properties"].as_object_mut() {
            keys.remove("in");
        }
        schema
    }

    pub fn takes_files(&self) -> bool {
        self.command.iter().any(|word| word == FILES)
    }

    /// The command as one would type it in a shell.
    pub fn command_line(&self) -> String {
        command_line(&self.command)
    }

    /// Whether approving this program approves `asked` too.
    pub(super) fn covers(&self, asked: &Self) -> bool {
        let Self {
            command,
            folders,
            stdin,
            timeout_ms,
        } = asked;
        *command == self.command
            && folders.iter().all(|folder| self.folders.contains(folder))
            && *stdin <= self.stdin
            && *timeout_ms <= self.timeout_ms
    }
}

/// Words as one would type them in a shell, with quotes only where they are needed.
pub fn command_line(words: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./=:,@+~".contains(c);
    let shown = |word: &Path| {
        let word = word.to_string_lossy();
        let is_bare = word == FILES || (!word.is_empty() && word.chars().all(is_plain));
        let quoted = shlex::try_quote(&word).ok().filter(|_| !is_bare);
        quoted.map_or_else(|| word.to_string(), String::from)
    };
    Vec::from_iter(words.into_iter().map(|word| shown(word.as_ref()))).join(" ")
}

/// Refuses what would work only in a shell, and what an approval could not show as it is.
pub fn check_command(command: &[String]) -> Result<(), String> {
    let is_operator = |word: &str| ["&&", "||", "|", ">", ">>", "<", "2>&1"].contains(&word);
    for (index, word) in command.iter().enumerate() {
        let fault = match word.as_str() {
            FILES | "" if index == 0 => "is no program; the command must start with one",
            FILES => continue,
            _ if word.contains(char::is_control) || printable(word) != *word => {
                "holds a line end or a control character"
            }
            _ if word.contains(FILES) || word == "{file}" => {
                "is not filled in; only an argument that is just `{files}` is"
            }
            _ if is_operator(word) => {
                "needs a shell, and there is none; put those steps in a script, or make each a program"
            }
            _ => continue,
        };
        return Err(format!("`{}` {fault}", one_line(word, 100)));
    }
    Ok(())
}
