//! Sorts a command line into what it runs, what it writes and what it merely mentions.

use super::messages;
use super::programs::{self, Place, SHELLS};
use super::syntax::{DEEPEST, Dialect, SimpleCommand, Word, parse};
use super::variables::{Variables, assignment};
use super::writes::{self, Write};
use crate::paths;
use notes::among;

/// The words after which many programs take a script.
const SCRIPT_OPTIONS: &str = "-c -e -x --command --cmd --run --exec --eval --call --shell";
/// A longer text that goes to a program which is no shell is data, and is not read as commands.
const LONGEST_GUESSED: usize = 64 << 10;
/// A `cd` that would make the folder's path this long is ignored. Each command keeps a copy of that
/// path, so many `cd`s could otherwise fill the memory.
const LONGEST_PATH: usize = 1024;

/// One command that runs, or may.
#[derive(Debug)]
pub struct Command {
    /// Its words without any message, and then its redirections: `2>/dev/null`.
    pub words: Vec<String>,
    /// The words that may name a program: both `sudo` and `rm` in `sudo rm`.
    pub programs: Vec<Program>,
    /// Whether it stands in a quotation, which its program may run or only show.
    pub is_quoted: bool,
    /// Whether its arguments are only read, searched for or printed.
    pub only_reads: bool,
    /// The operator that follows it.
    pub then: &'static str,
    /// The folder in which it runs.
    pub cwd: String,
}

#[derive(Debug)]
pub struct Program {
    /// Its index in the command's words.
    pub at: usize,
    pub name: String,
    pub place: Place,
}

#[derive(Debug, Default)]
pub struct Script {
    pub commands: Vec<Command>,
    pub writes: Vec<Write>,
    /// The line without comments, messages, search patterns, dry runs and the text of files.
    pub text: String,
    cwd: String,
    variables: Variables,
}

/// What a text within the line is taken for. The later variants are the less sure.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Shell(Dialect),
    /// A script for some other program. Its commands count, but its `>` may be no redirection.
    Script,
    Quotation,
}

impl Script {
    pub fn new(line: &str, dialect: Dialect, cwd: &str) -> Self {
        let mut script = Self {
            cwd: cwd.to_owned(),
            ..Self::default()
        };
        script.add_all(parse(line, dialect), Reading::Shell(dialect), 0);
        script
    }

    fn add_all(&mut self, commands: Vec<SimpleCommand>, reading: Reading, depth: usize) {
        let (mut piped, mut nested) = (None, Vec::new());
        for mut command in commands {
            let substituted = std::mem::take(&mut command.substituted);
            nested.extend((!substituted.is_empty()).then_some((substituted, reading)));
            command.input = command.input.or(piped.take());
            let is_piped = matches!(command.then, "|" | "|&");
            let mut scripts = Vec::new();
            piped = (self.add(command, reading, &mut scripts)).filter(|_| is_piped);
            nested.extend(
                scripts
                    .into_iter()
                    .filter_map(|(text, inner)| match (reading, inner) {
                        (Reading::Shell(_), Reading::Shell(dialect)) => {
                            Some((parse(&text, dialect), inner))
                        }
                        _ if text.len() > LONGEST_GUESSED => None,
                        (Reading::Shell(_), _) => Some((parse(&text, Dialect::Posix), inner)),
                        (_, Reading::Shell(_)) => Some((parse(&text, Dialect::Posix), reading)),
                        _ => Some((parse(&text, Dialect::Posix), Reading::Quotation)),
                    }),
            );
        }
        for (commands, reading) in nested.into_iter().filter(|_| depth < DEEPEST) {
            self.add_all(commands, reading, depth + 1);
        }
    }

    /// Records one command and the `scripts` that it is given. Returns what it prints, if that is known.
    fn add(
        &mut self,
        mut command: SimpleCommand,
        reading: Reading,
        scripts: &mut Vec<(String, Reading)>,
    ) -> Option<String> {
        for (_, target) in &mut command.redirects {
            target.value = self
                .variables
                .fill(target, &self.cwd)
                .unwrap_or(target.value.clone());
        }
        let mut words = self.variables.apply(command.words, &self.cwd);
        let names = Vec::from_iter(words.iter().map(|word| programs::name(&word.value)));
        messages::remove(&mut words, |program| {
            names.iter().any(|name| name == program)
        });
        let values = Vec::from_iter(words.iter().map(|word| &*word.value));
        let names = Vec::from_iter(values.iter().map(|word| programs::name(word)));
        let places = programs::places(&values, &names);
        let only_reads = places.last() == Some(&Place::Data);

        let (mut shown, mut shell) = (Vec::new(), None);
        for (at, word) in words
            .iter()
            .enumerate()
            .filter(|it| places[it.0] != Place::Data)
        {
            let before = at.checked_sub(1).map_or("", |at| values[at]);
            match argument(&word.value, before, places[at], shell, reading) {
                Argument::Word => shown.push(word),
                Argument::Prose => {}
                Argument::Text(text, inner) => {
                    shown.extend((!matches!(inner, Reading::Shell(_))).then_some(word));
                    scripts.push((text.into(), inner));
                }
            }
            shell = shell_named(&names[at], reading).or(shell);
        }

        let main = places.iter().rposition(|place| *place == Place::Program);
        let (program, arguments) =
            main.map_or(("", &[][..]), |at| (&*names[at], &values[at + 1..]));
        let (mut input, mut printed) = (command.input, None);
        let mut written = writes::of(program, arguments, &mut input);
        match (program, arguments) {
            ("cd", [folder]) if self.cwd.len() + folder.len() < LONGEST_PATH => {
                if let Reading::Shell(dialect) = reading {
                    self.cwd = self.path(folder, dialect);
                }
            }
            ("echo" | "printf", _) => {
                let text = arguments.iter().skip_while(|value| among("-e -n", value));
                printed = Some(Vec::from_iter(text.copied()).join(" ").replace("\\n", "\n"));
            }
            ("cat", _) => printed = input.take(),
            _ if only_reads || names.iter().any(|it| among(messages::TAKERS, it)) => {
                input.take_if(|_| shell.is_none());
            }
            _ => {}
        }
        if let Some(dialect) = shell {
            scripts.extend(input.take().map(|text| (text, Reading::Shell(dialect))));
        }
        let input = input.filter(|text| !messages::is_prose(text));

        if let Reading::Shell(dialect) = reading {
            self.add_text(&shown, &command.redirects, command.then);
            self.text.extend(input.as_deref());
            for (operator, target) in &command.redirects {
                if among("> >> >| 1> 1>> 2> 2>> &> &>>", operator)
                    && !target.value.starts_with("/dev/")
                {
                    let text = printed.take_if(|_| !operator.starts_with('2'));
                    written.push(Write::new(&target.value, text.unwrap_or_default()));
                }
            }
            for write in written {
                let path = self.path(&write.path, dialect);
                self.writes.push(Write { path, ..write });
            }
        }
        scripts.extend(input.map(|text| (text, Reading::Quotation)));

        let is_quoted = reading == Reading::Quotation;
        let programs = (names.into_iter().zip(places).enumerate())
            .filter(|(_, (_, place))| match place {
                Place::Program => true,
                Place::Unknown | Place::Operand => !is_quoted,
                Place::Other | Place::Data => false,
            })
            .map(|(at, (name, place))| Program { at, name, place });
        let redirects =
            (command.redirects.iter()).map(|(operator, to)| format!("{operator}{}", to.value));
        self.commands.push(Command {
            programs: programs.collect(),
            words: words
                .into_iter()
                .map(|word| word.value)
                .chain(redirects)
                .collect(),
            is_quoted,
            only_reads,
            then: command.then,
            cwd: self.cwd.clone(),
        });
        printed
    }

    fn add_text(&mut self, words: &[&Word], redirects: &[(String, Word)], then: &str) {
        let is_dry = |word: &&&Word| {
            among(
                "--dry-run --dry-run=client --dry-run=server --help",
                &word.value,
            )
        };
        // A dry run leaves only that option, so that a rule can still be about it.
        let dry = words.iter().find(is_dry).map(std::slice::from_ref);
        for word in dry.unwrap_or(words) {
            self.text.extend([&word.typed, " "]);
        }
        for (operator, target) in redirects {
            self.text.extend([operator, &target.typed, " "]);
        }
        match then {
            ";" => {
                self.text.truncate(self.text.trim_end_matches(' ').len());
                self.text.push('\n');
            }
            operator => self.text.extend([operator, " "]),
        }
    }

    fn path(&self, path: &str, dialect: Dialect) -> String {
        match dialect {
            Dialect::Posix => paths::join(&self.cwd, path),
            Dialect::PowerShell => paths::join(&self.cwd, &path.replace('\\', "/")),
        }
    }
}

enum Argument<'a> {
    Word,
    Prose,
    /// Several words, which may be commands.
    Text(&'a str, Reading),
}

/// `shell` is set if one stands earlier in the command.
fn argument<'a>(
    word: &'a str,
    before: &str,
    place: Place,
    shell: Option<Dialect>,
    reading: Reading,
) -> Argument<'a> {
    let option = word.split_once('=').filter(|_| word.starts_with('-'));
    let (before, text) = option
        .or(assignment(word).filter(|_| shell.is_none()))
        .unwrap_or((before, word));
    let is_announced = among(SCRIPT_OPTIONS, before);
    let is_first = before.is_empty() || text.len() < word.len();
    let is_path = before.is_empty() && matches!(reading, Reading::Shell(_));
    let reading = match shell {
        _ if is_path || !text.contains([' ', '\t', '\n', ';', '|', '&']) => return Argument::Word,
        Some(dialect) if before.starts_with(['-', '/']) => Reading::Shell(dialect),
        _ if messages::is_prose(text) => return Argument::Prose,
        Some(dialect) => Reading::Shell(dialect),
        None if is_announced || (place == Place::Program && !is_first) => Reading::Script,
        None => Reading::Quotation,
    };
    Argument::Text(text, reading)
}

/// The dialect of the scripts that a program takes, if it is a shell.
fn shell_named(name: &str, reading: Reading) -> Option<Dialect> {
    match (name, reading) {
        ("pwsh" | "cmd", _) => Some(Dialect::PowerShell),
        ("eval", Reading::Shell(dialect)) => Some(dialect),
        _ => among(SHELLS, name).then_some(Dialect::Posix),
    }
}
