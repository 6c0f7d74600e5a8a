//! Finds a span among the commands of a shell line, however their arguments are spelled.

use super::arguments::{Arguments, Operand, Spellings, Switch};
use super::budget::Budget;
use super::literal::{GAP, with_gaps};
use crate::paths;
use crate::shell::programs::{self, Place};
use crate::shell::{self, Command, Dialect, Reading};

/// How well a command fits a pattern.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// Enough for a warning, but not for a refusal.
    Perhaps,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

/// One command, or several that are joined by operators. A command may be options alone.
pub struct CommandPattern<'a> {
    /// The words of each command, and the operator that follows it.
    commands: Vec<(Vec<String>, &'static str)>,
    /// The lesson's text. Another spelling of the program that it names is what it recommends, as in
    /// "use python3, never `python`".
    entry: &'a str,
    budget: &'a Budget,
}

impl<'a> CommandPattern<'a> {
    pub fn new(span: &str, entry: &'a str, budget: &'a Budget) -> Self {
        let command = |command: shell::SimpleCommand| {
            let redirects = command.redirects.iter();
            let redirects =
                redirects.map(|(operator, target)| format!("{operator}{}", target.value));
            let words = command
                .words
                .iter()
                .map(|word| word.value.replace("$HOME", "~"));
            (words.chain(redirects).collect(), command.then)
        };
        let parsed = shell::parse(&with_gaps(span), Dialect::Posix);
        Self {
            commands: parsed.into_iter().map(command).collect(),
            entry,
            budget,
        }
    }

    pub fn is_among(&self, commands: &[Command]) -> bool {
        (0..commands.len()).any(|at| self.opens(&commands[at..]) == Fit::Yes)
    }

    /// How well `commands` begin with this pattern.
    pub fn opens(&self, commands: &[Command]) -> Fit {
        if self.commands.len() > commands.len() {
            return Fit::No;
        }
        let fit = |(number, ((wanted, then), command)): (usize, (&(Vec<_>, _), &Command))| {
            let is_joined = number + 1 == self.commands.len() || *then == command.then;
            let most = if command.reading == Reading::Quotation {
                Fit::Perhaps
            } else {
                Fit::Yes
            };
            self.fit(wanted, command).min(most).min(is_joined.into())
        };
        let pairs = self.commands.iter().zip(commands).enumerate();
        pairs.map(fit).min().unwrap_or(Fit::No)
    }

    fn fit(&self, wanted: &[String], command: &Command) -> Fit {
        let has_program = !wanted[0].starts_with('-');
        let is_alone = wanted.len() == 1 && self.commands.len() == 1;
        let name = programs::name(&wanted[0]);
        let programs = command
            .programs
            .iter()
            .take_while(|_| self.budget.spend(20));
        let fits = programs.filter_map(|program| {
            let words = &command.words[program.at..];
            // A name alone could be any argument, but with its own arguments it is a command.
            let most = match program.place {
                Place::Program if !has_program => Fit::from(!command.only_reads),
                _ if !has_program || program.name != name => return None,
                _ if !self.is_same_program(&wanted[0], &words[0]) => return None,
                Place::Unknown if is_alone || command.reading == Reading::Script => Fit::Perhaps,
                Place::Operand if is_alone => return None,
                _ => Fit::Yes,
            };
            self.budget
                .spend(20_000 + 1000 * words.len() * wanted.len())
                .then(|| {
                    let [given, wanted] = [words, wanted].map(|words| match has_program {
                        true => arguments(words),
                        false => words.iter().map(String::as_str).collect(),
                    });
                    let spellings = Spellings::of(&program.name, &given, has_program);
                    most.min(fit(
                        &spellings.read(&wanted),
                        &spellings.read(&given),
                        has_program,
                    ))
                })
        });
        fits.max().unwrap_or(Fit::No)
    }

    /// Whether two words with the same [`programs::name`] also mean the same file and version.
    fn is_same_program(&self, wanted: &str, given: &str) -> bool {
        let spellings = [wanted, given].map(programs::spelling);
        let is_in_word = |c: char| c.is_alphanumeric() || c == '-';
        let is_recommended = || {
            self.entry
                .split(|c| !is_in_word(c))
                .any(|it| it == spellings[1])
        };
        // A rule against `/usr/bin/python` or `python3.9` is not about every Python.
        let is_same_file = !wanted.contains('/')
            || paths::ends_with(given, wanted)
            || (!wanted.starts_with(['/', '~'])
                && given.starts_with("./")
                && paths::ends_with(wanted, given));
        let is_same_version = !wanted.contains('@') || wanted == given;
        is_same_file
            && is_same_version
            && (spellings[0] == spellings[1] || !(spellings[0].contains('.') || is_recommended()))
    }
}

/// The words after the program, where `docker-compose` counts as `docker compose`.
fn arguments(words: &[String]) -> Vec<&str> {
    let implied = words[0].ends_with("docker-compose").then_some("compose");
    implied
        .into_iter()
        .chain(words[1..].iter().map(String::as_str))
        .collect()
}

/// The subcommand must be the same, and the pattern's other words must be among the arguments.
fn fit(wanted: &Arguments, given: &Arguments, has_program: bool) -> Fit {
    if given.is_dry_run() && !wanted.is_dry_run() {
        return Fit::No;
    }
    let mut rest = &given.operands[..];
    let has_operand = |(number, wanted): (usize, &Operand)| {
        let is_it = |given: &Operand| is_same(wanted.text, given.text);
        if wanted.text == GAP.to_string() {
            return true;
        }
        if wanted.may_be_value {
            let mut values = given.options.iter().filter_map(|option| option.value);
            return given.operands.iter().any(is_it) || values.any(|it| is_same(wanted.text, it));
        }
        // In `git -C dir push` the subcommand follows an option's value, in `cargo +nightly build` a
        // toolchain, and in `make A=1 all` a variable.
        let is_subcommand = number == 0 && wanted.text.bytes().all(|it| it.is_ascii_lowercase());
        let is_other =
            |it: &Operand| is_subcommand && !it.may_be_value && !it.text.contains(['+', '=']);
        let found = rest.iter().position(|it| is_it(it) || is_other(it));
        let has_it = found.is_some_and(|at| is_it(&rest[at]));
        rest = &rest[found.map_or(0, |at| at + 1)..];
        has_it
    };
    let has_option = |wanted: &Switch| {
        let fits = given.options.iter().map(|given| option_fit(wanted, given));
        fits.filter(|fit| has_program || *fit == Fit::Yes)
            .max()
            .unwrap_or(Fit::No)
    };
    let operands = Fit::from(wanted.operands.iter().enumerate().all(has_operand));
    wanted
        .options
        .iter()
        .map(has_option)
        .fold(operands, Fit::min)
}

fn option_fit(wanted: &Switch, given: &Switch) -> Fit {
    let has_value = |value| {
        given
            .value
            .or(given.next)
            .is_some_and(|it| is_same(value, it))
    };
    // `-p` may well be `--prod`, but `--force` is not `--force-with-lease`.
    let shortens = |short: &Switch, long: &Switch| {
        let rest = long.name.strip_prefix(short.name);
        !short.is_listed && !long.is_listed && rest.is_some_and(|rest| !rest.contains('-'))
    };
    match wanted.value.is_none_or(has_value) {
        true if is_same(wanted.name, given.name) => Fit::Yes,
        true if shortens(given, wanted) || (wanted.name.len() == 1 && shortens(wanted, given)) => {
            Fit::Perhaps
        }
        _ => Fit::No,
    }
}

fn is_same(wanted: &str, word: &str) -> bool {
    fn plain(path: &str) -> &str {
        let path = path
            .strip_suffix('/')
            .filter(|it| !it.is_empty())
            .unwrap_or(path);
        path.strip_prefix("./").unwrap_or(path)
    }
    match (wanted.split_once(GAP), wanted.rsplit_once(GAP)) {
        (Some((start, _)), Some((_, end))) => word.starts_with(start) && word.ends_with(end),
        // `sudo pip install` has a second program among its operands.
        _ => {
            plain(wanted) == plain(word)
                || (word.starts_with('p') && wanted == programs::name(word))
        }
    }
}
