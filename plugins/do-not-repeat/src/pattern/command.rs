//! Finds a span among the commands of a shell line, whatever the order of their options.

use super::literal::GAP;
use crate::shell::{self, Command, SimpleCommand, Word};

/// One command, or several that are joined by operators.
pub struct CommandPattern(Vec<SimpleCommand>);

impl CommandPattern {
    pub fn new(span: &str) -> Self {
        Self(shell::parse(span))
    }

    /// Whether `commands` begin with this pattern.
    pub fn opens(&self, commands: &[Command]) -> bool {
        if self.0.is_empty() || self.0.len() > commands.len() {
            return false;
        }
        (self.0.iter().zip(commands).enumerate()).all(|(number, (pattern, command))| {
            (number + 1 == self.0.len() || pattern.then == command.then)
                && (command.programs.iter()).any(|at| matches(pattern, &command.words[*at..]))
        })
    }
}

/// Whether a command's words fit the pattern. The program and the subcommand must be the same, and
/// the pattern's other words must be among the arguments.
fn matches(pattern: &SimpleCommand, words: &[String]) -> bool {
    let Some((program, wanted)) = pattern.words.split_first() else {
        return false;
    };
    let same_program =
        |word: &str| word == program.value || notes::file_name(word) == program.value;
    let Some((_, arguments)) = words.split_first().filter(|(word, _)| same_program(word)) else {
        return false;
    };
    let has_redirect = |(operator, target): &(String, Word)| {
        let wanted = format!("{operator}{}", target.value);
        arguments.iter().any(|word| fits(&wanted, word))
    };
    // In `git -C dir push` the subcommand follows an option and its value.
    let is_option = |at: usize| arguments[at].starts_with('-');
    let is_operand = |at: usize| !is_option(at) && (at == 0 || !is_option(at - 1));
    let mut from = 0;
    let has_word = |(number, word): (usize, &Word)| {
        let wanted = &*word.value;
        if wanted.starts_with('-') {
            return has_option(arguments, wanted);
        }
        let is_subcommand = number == 0 && wanted.bytes().all(|byte| byte.is_ascii_lowercase());
        let found = (from..arguments.len())
            .find(|at| fits(wanted, &arguments[*at]) || (is_subcommand && is_operand(*at)));
        from = found.map_or(from, |at| at + 1);
        found.is_some_and(|at| fits(wanted, &arguments[at])) || wanted == GAP.to_string()
    };
    pattern.redirects.iter().all(has_redirect) && wanted.iter().enumerate().all(has_word)
}

fn has_option(arguments: &[String], wanted: &str) -> bool {
    let options = || arguments.iter().take_while(|word| *word != "--");
    let has_letter =
        |letter| options().any(|word| letters(word).is_some_and(|all| all.contains(letter)));
    let is_same = |word: &String| fits(wanted, word) || word.split('=').next() == Some(wanted);
    arguments.iter().any(is_same) || letters(wanted).is_some_and(|all| all.chars().all(has_letter))
}

/// The options that `-rf` stands for. A longer word, such as `-name`, is one option.
fn letters(word: &str) -> Option<&str> {
    let letters = word.strip_prefix('-')?;
    let is_short = (1..=3).contains(&letters.len());
    (is_short && letters.bytes().all(|byte| byte.is_ascii_alphabetic())).then_some(letters)
}

fn fits(wanted: &str, word: &str) -> bool {
    match (wanted.split_once(GAP), wanted.rsplit_once(GAP)) {
        (Some((start, _)), Some((_, end))) => word.starts_with(start) && word.ends_with(end),
        _ => wanted == word,
    }
}
