//! The programs and scripts that a command surely needs. When in doubt, it needs none.

use super::shell::{Simple, Word};
use std::path::{Path, PathBuf};

/// What a shell does itself. Most of it can also guard what follows, or change where that is found.
const BUILTINS: &str = "! . : [ alias builtin case cd command declare echo eval exec exit export false for \
    function hash if kill let local printf pwd read return set shopt source test time trap true type ulimit \
    umask unset until wait while";
const WRAPPERS: [&str; 4] = ["env", "exec", "nohup", "time"];
const INTERPRETERS: [&str; 13] = [
    "bash", "bun", "dash", "deno", "node", "perl", "php", "python", "ruby", "sh", "tsx", "uv",
    "zsh",
];
/// What may stand between an interpreter and its script. Other options can take the script's place.
const INTERPRETER_OPTIONS: [&str; 5] = ["run", "--script", "--no-warnings", "-u", "-B"];

pub struct Need {
    pub word: Word,
    /// A script only has to exist, and is not looked for on PATH.
    pub is_script: bool,
    /// Where the command went with `cd`; empty if it did not.
    pub folder: PathBuf,
}

/// Only the first pipeline counts, after any `cd`: the rest may depend on what that did.
pub fn of(commands: &[Simple]) -> Vec<Need> {
    let has_fallback = commands.windows(2).any(|pair| {
        let only_ignores_failure =
            |word: &Word| matches!(&*word.text, "true" | ":" | "exit" | "echo");
        pair[0].then == "||" && !pair[1].words.first().is_some_and(only_ignores_failure)
    });
    let (mut needs, mut folder) = (Vec::new(), PathBuf::new());
    for command in commands.iter().filter(|_| !has_fallback) {
        let (before, words) = command.words.split_at(start_of(&command.words));
        match words {
            _ if before.iter().any(|word| word.text.starts_with("PATH=")) => break,
            [cd, to] if cd.text == "cd" && !to.is_unknown => {
                folder.push(&to.text);
                continue;
            }
            [program, ..] if BUILTINS.split(' ').any(|name| name == program.text) => {}
            [program, arguments @ ..] => {
                let need = |word: &Word, is_script| Need {
                    word: word.clone(),
                    is_script,
                    folder: folder.clone(),
                };
                needs.push(need(program, false));
                needs.extend(script(program, arguments).map(|script| need(script, true)));
            }
            [] => {}
        }
        if command.then != "|" {
            break;
        }
    }
    needs.retain(|need| !need.word.is_unknown);
    needs
}

/// The place of the program, after assignments and wrappers.
fn start_of(words: &[Word]) -> usize {
    let is_assignment = |word: &Word| {
        let name = word.text.split_once('=').map(|(name, _)| name);
        name.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
    };
    let wraps = |index: usize| {
        let is_command = |next: &Word| !next.text.starts_with('-');
        WRAPPERS.contains(&name_of(&words[index])) && words.get(index + 1).is_some_and(is_command)
    };
    let is_before = |index: &usize| is_assignment(&words[*index]) || wraps(*index);
    (0..words.len()).take_while(is_before).count()
}

fn script<'a>(program: &Word, arguments: &'a [Word]) -> Option<&'a Word> {
    let unversioned = name_of(program).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let first = arguments
        .iter()
        .find(|it| !INTERPRETER_OPTIONS.contains(&&*it.text))?;
    // Without an extension it may be a subcommand, or a module that the interpreter completes.
    let is_file = Path::new(&first.text).extension().is_some()
        && !first.text.starts_with('-')
        && !first.text.contains(':');
    (INTERPRETERS.contains(&unversioned) && is_file).then_some(first)
}

fn name_of(word: &Word) -> &str {
    word.text.rsplit('/').next().unwrap_or_default()
}
