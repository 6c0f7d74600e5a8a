//! Sorts a command line into what it runs, what it writes and what it merely mentions.

use super::messages;
use super::programs::{self, Place};
use super::reading::{Argument, Reading};
use super::syntax::{DEEPEST, Dialect, MOST_WORDS, SimpleCommand, Word, parse};
use super::text::{among, from_drive, join};
use super::variables::Variables;
use super::writes::{self, Write};

/// Of the texts that go to programs other than shells, only so many bytes are read as commands.
const MOST_GUESSED: usize = 64 << 10;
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
    /// What the text is taken for in which it stands.
    pub reading: Reading,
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
    /// How many words have been read as a shell's, and how many bytes on a guess.
    words: usize,
    guessed: usize,
}

/// Texts that a command is given, and that may hold more commands.
type Texts = Vec<(String, Reading)>;

impl Script {
    pub fn new(line: &str, dialect: Dialect, cwd: &str) -> Self {
        let mut script = Self {
            cwd: cwd.to_owned(),
            ..Self::default()
        };
        script.add_all(parse(line, dialect), Reading::Shell(dialect), 0);
        script
    }

    /// Whether the line had more words than are read.
    pub fn is_cut(&self) -> bool {
        self.words >= MOST_WORDS
    }

    fn add_all(&mut self, commands: Vec<SimpleCommand>, reading: Reading, depth: usize) {
        let (mut piped, mut nested, mut outer_folders) = (None, Vec::new(), Vec::new());
        for mut command in commands {
            // A `cd` ends with its subshell.
            let left = outer_folders
                .drain(command.shared_subshells.min(outer_folders.len())..)
                .next();
            self.cwd = left.unwrap_or(std::mem::take(&mut self.cwd));
            outer_folders.resize(command.subshells.min(DEEPEST), self.cwd.clone());

            let (cwd, is_piped) = (self.cwd.clone(), matches!(command.then, "|" | "|&"));
            let (mut lists, mut texts) = (
                vec![(std::mem::take(&mut command.substituted), reading)],
                Vec::new(),
            );
            command.input = command.input.or(piped.take());
            piped = self.add(command, reading, &mut texts).filter(|_| is_piped);
            for (text, inner) in texts {
                let inner = reading.around(inner);
                self.guessed += if inner.dialect().is_none() {
                    text.len()
                } else {
                    0
                };
                if inner.dialect().is_some() || self.guessed <= MOST_GUESSED {
                    lists.push((parse(&text, inner.dialect().unwrap_or_default()), inner));
                }
            }
            lists.retain(|(list, _)| !list.is_empty());
            nested.extend(
                lists
                    .into_iter()
                    .map(|(list, reading)| (list, reading, cwd.clone())),
            );
        }
        // These come last, so that a pattern of several commands finds its own side by side.
        for (commands, reading, cwd) in nested {
            if depth < DEEPEST && !self.is_cut() {
                self.cwd = cwd;
                self.add_all(commands, reading, depth + 1);
            }
        }
    }

    /// Records one command and the `texts` that it is given. Returns what it prints, if that is known.
    fn add(
        &mut self,
        command: SimpleCommand,
        reading: Reading,
        texts: &mut Texts,
    ) -> Option<String> {
        let SimpleCommand {
            words,
            mut redirects,
            mut input,
            then,
            ..
        } = command;
        // A command counts for two words at least, as `cat <<END` does to the parser.
        self.words += reading
            .dialect()
            .map_or(0, |_| (words.len() + redirects.len()).max(2));
        for (_, target) in &mut redirects {
            target.value = (self.variables.fill(target, &self.cwd)).unwrap_or(target.value.clone());
        }
        let mut words = self.variables.apply(words, &self.cwd);
        let takes_messages = messages::remove(&mut words);
        let values = Vec::from_iter(words.iter().map(|word| &*word.value));
        let names = Vec::from_iter(values.iter().map(|word| programs::name(word)));
        let places = programs::places(&values, &names);
        let only_reads = places.last() == Some(&Place::Data);

        let (mut shown, mut shell) = (Vec::new(), None);
        for at in (0..words.len()).filter(|at| places[*at] != Place::Data) {
            let before = at.checked_sub(1).map_or("", |at| values[at]);
            match reading.argument(values[at], before, places[at], shell) {
                Argument::Word => {
                    shown.push(&words[at]);
                    shell = reading.shell_after(&names[at], shell);
                }
                Argument::Prose => {}
                Argument::Text(text, inner) => {
                    shown.extend(inner.dialect().is_none().then_some(&words[at]));
                    texts.push((text.into(), inner));
                }
            }
        }
        let main = places.iter().rposition(|place| *place == Place::Program);
        let (program, arguments) =
            main.map_or(("", &[][..]), |at| (&*names[at], &values[at + 1..]));
        let mut written = writes::of(program, arguments, &mut input);
        let mut printed = writes::printed(program, arguments, &mut input);
        written.extend(writes::redirected(&redirects, &mut printed));
        input.take_if(|text| {
            shell.is_none() && (only_reads || takes_messages || messages::is_prose(text))
        });

        if let Some(dialect) = reading.dialect() {
            self.add_text(&shown, &redirects, then);
            self.text
                .extend(input.as_deref().filter(|_| shell.is_none()));
            for write in written {
                let path = self.path(&write.path, dialect);
                self.writes.push(Write { path, ..write });
            }
            if let ("cd", [folder]) = (program, arguments)
                && self.cwd.len() + folder.len() < LONGEST_PATH
            {
                self.cwd = self.path(folder, dialect);
            }
        }
        texts.extend(input.map(|text| (text, shell.map_or(Reading::Quotation, Reading::Shell))));

        let may_run = |place: Place| match place {
            Place::Program => true,
            Place::Unknown | Place::Operand => reading != Reading::Quotation,
            Place::Other | Place::Data => false,
        };
        let programs = names.into_iter().zip(places).enumerate();
        let programs = programs.map(|(at, (name, place))| Program { at, name, place });
        let redirects = (redirects.iter()).map(|(operator, to)| format!("{operator}{}", to.value));
        self.commands.push(Command {
            programs: programs.filter(|it| may_run(it.place)).collect(),
            words: Vec::from_iter(words.into_iter().map(|it| it.value).chain(redirects)),
            reading,
            only_reads,
            then,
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
        if let Some(absolute) = from_drive(path) {
            return join("/", &absolute);
        }
        match dialect {
            Dialect::Posix => join(&self.cwd, path),
            Dialect::PowerShell => join(&self.cwd, &path.replace('\\', "/")),
        }
    }
}
