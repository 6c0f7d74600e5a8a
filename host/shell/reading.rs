//! What an argument of several words is taken for: a script, a quotation or a sentence.

use super::messages;
use super::programs::{Place, SHELLS};
use super::syntax::Dialect;
use super::text::among;
use super::variables::assignment;

/// The options after which many programs take a script. So do they after `-c`, also with other letters.
const SCRIPT_OPTIONS: &str = "-e -x --command --cmd --run --exec --eval --call --shell";

/// How a text within the line is read. The later variants are the less sure.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reading {
    Shell(Dialect),
    /// A script for some other program. Its commands count, but its `>` may be no redirection.
    Script,
    /// Its program may run it, or only show it.
    Quotation,
}

pub enum Argument<'a> {
    Word,
    Prose,
    Text(&'a str, Reading),
}

impl Reading {
    /// How a text is read that stands within one with this reading.
    pub fn around(self, inner: Self) -> Self {
        match (self, inner) {
            (Self::Shell(_), _) => inner,
            (_, Self::Shell(_)) => self,
            _ => Self::Quotation,
        }
    }

    pub fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Shell(dialect) => Some(dialect),
            _ => None,
        }
    }

    /// The dialect of a command's later arguments, given that of its `earlier` ones and one more name.
    pub fn shell_after(self, name: &str, earlier: Option<Dialect>) -> Option<Dialect> {
        match name {
            "pwsh" | "cmd" => Some(Dialect::PowerShell),
            "eval" => Some(self.dialect().unwrap_or_default()),
            _ if among(SHELLS, name) => Some(Dialect::Posix),
            // What follows a script's file goes to that script.
            _ if name.ends_with(".sh") || name.ends_with(".ps1") => None,
            _ => earlier,
        }
    }

    /// `before` is the word before it, and `shell` is set if one stands earlier in its command.
    pub fn argument<'a>(
        self,
        word: &'a str,
        before: &str,
        place: Place,
        shell: Option<Dialect>,
    ) -> Argument<'a> {
        let option = word.split_once('=').filter(|_| word.starts_with('-'));
        let named = option.or(assignment(word).filter(|_| shell.is_none()));
        let (before, text) = named.unwrap_or((before, word));
        let is_program_path = before.is_empty() && self.dialect().is_some();
        let has_c = before.len() <= 4 && before.starts_with('-') && before.ends_with('c');
        let stands_for_program = place == Place::Program && named.is_none() && !before.is_empty();
        let reading = match shell {
            _ if is_program_path || !text.contains([' ', '\t', '\n', ';', '|', '&']) => {
                return Argument::Word;
            }
            Some(dialect) => Self::Shell(dialect),
            None if messages::is_prose(text) => return Argument::Prose,
            None if has_c || among(SCRIPT_OPTIONS, before) || stands_for_program => Self::Script,
            None => Self::Quotation,
        };
        Argument::Text(text, reading)
    }
}
