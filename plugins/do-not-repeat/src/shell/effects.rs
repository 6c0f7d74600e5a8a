//! Sorts a command line into what it runs, what it writes and what it merely mentions.

use super::syntax::{DEEPEST, SimpleCommand, Word, parse};
use crate::paths;
use notes::among;

/// Words that run the command that follows them.
const WRAPPERS: &str = "! { if then elif else do while until time sudo doas env nice nohup \
    timeout command exec xargs watch npx bunx uvx";
/// Programs that run the command that follows `run`, `exec`, `dlx` or `-m`.
const RUNNERS: &str = "uv poetry pipenv pdm bundle pnpm yarn python python3";
const SHELLS: &str = "sh bash zsh dash ksh fish ssh eval";
/// Programs that only look at, look for or print their arguments.
const READERS: &str = "grep egrep fgrep rg ag ack fd find cat bat head tail less wc ls tree stat \
    file which type man diff awk sed jq echo printf test [ [[ cd vaulthook";
const GIT_READERS: &str = "grep log show diff blame status ls-files check-ignore";
/// Programs that take a message for people, and the options that carry one.
const MESSAGE_TAKERS: &str = "git gh glab jj hg svn";
const MESSAGES: &str = "-m -am -sm -qm --message --title --body --notes --description --search";

/// A `cd` that would make the folder's path this long is ignored. Each command keeps a copy of that
/// path, so many `cd`s could otherwise fill the memory.
const LONGEST_PATH: usize = 1024;

/// One command that runs.
#[derive(Debug)]
pub struct Command {
    /// Its words without any message, and then its redirections: `2>/dev/null`.
    pub words: Vec<String>,
    /// The words that name a program: both `sudo` and `rm` in `sudo rm`.
    pub programs: Vec<usize>,
    /// The operator that follows it.
    pub then: &'static str,
    /// The absolute folder in which it runs.
    pub cwd: String,
}

/// A file that a command writes, with its text as far as the line shows it.
#[derive(Debug, PartialEq)]
pub struct Write {
    pub path: String,
    pub removed: String,
    pub added: String,
}

#[derive(Debug, Default)]
pub struct Script {
    pub commands: Vec<Command>,
    pub writes: Vec<Write>,
    /// The line without comments, messages, search patterns and the text of files.
    pub text: String,
    cwd: String,
}

impl Script {
    pub fn new(line: &str, cwd: &str) -> Self {
        let mut script = Self {
            cwd: cwd.to_owned(),
            ..Self::default()
        };
        script.add_all(parse(line), 0);
        script
    }

    fn add_all(&mut self, commands: Vec<SimpleCommand>, depth: usize) {
        let (mut piped, mut nested) = (None, Vec::new());
        for mut command in commands {
            nested.append(&mut command.substituted);
            let input = command.input.take().or(piped.take());
            let printed = self.add(&command, input, &mut nested);
            piped = printed.filter(|_| matches!(command.then, "|" | "|&"));
        }
        if depth < DEEPEST && !nested.is_empty() {
            self.add_all(nested, depth + 1);
        }
    }

    /// Records one command, and returns what it prints if that is known.
    fn add(
        &mut self,
        command: &SimpleCommand,
        input: Option<String>,
        nested: &mut Vec<SimpleCommand>,
    ) -> Option<String> {
        let programs = programs(&command.words);
        let start = programs.last().map_or(0, |program| program + 1);
        let (head, arguments) = command.words.split_at(start);
        let program = head.last().map_or("", |word| notes::file_name(&word.value));
        let arguments = without_messages(program, arguments);
        let values: Vec<&str> = arguments.iter().map(|word| &*word.value).collect();
        let mut operands = values.clone();
        operands.retain(|value| !value.starts_with('-'));

        let reads = among(READERS, program)
            || (program == "git" && operands.iter().take(2).any(|word| among(GIT_READERS, word)));
        let script =
            among(SHELLS, program) && operands.last().is_some_and(|last| last.contains(' '));
        let shown = &arguments[..arguments.len() - usize::from(script)];
        for word in head.iter().chain(shown.iter().copied().filter(|_| !reads)) {
            self.text.extend([&word.typed, " "]);
        }
        let mut words: Vec<String> = head.iter().map(|word| word.value.clone()).collect();
        words.extend(values.iter().map(|value| value.to_string()));
        for (operator, target) in &command.redirects {
            self.text.extend([operator, &target.typed, " "]);
            words.push(format!("{operator}{}", target.value));
        }
        match command.then {
            ";" => self.text.replace_range(self.text.len() - 1.., "\n"),
            operator => self.text.extend([operator, " "]),
        }
        self.commands.push(Command {
            words,
            programs,
            then: command.then,
            cwd: self.cwd.clone(),
        });

        let is_in_place = |value: &&str| value.starts_with("-i") || *value == "--in-place";
        let mut printed = None;
        match (program, &operands[..]) {
            ("cd", [folder]) if self.cwd.len() + folder.len() < LONGEST_PATH => {
                self.cwd = paths::join(&self.cwd, folder)
            }
            ("echo" | "printf", _) => {
                let text = values.iter().skip_while(|value| among("-e -n", value));
                let text: Vec<&str> = text.copied().collect();
                printed = Some(text.join(" ").replace("\\n", "\n"));
            }
            ("cat", _) => printed = input,
            ("tee" | "touch", files) => {
                // The text is checked once, however many files get it.
                let mut text = input;
                for file in files {
                    self.write(file, "", &text.take().unwrap_or_default());
                }
            }
            ("cp" | "mv", [.., source, target]) if target.ends_with(['/', '.']) => {
                self.write(&format!("{target}/{}", notes::file_name(source)), "", "");
            }
            ("cp" | "mv", [_, .., target]) => self.write(target, "", ""),
            ("sed", [.., file]) if values.iter().any(is_in_place) => {
                let (removed, added): (Vec<_>, Vec<_>) =
                    operands.iter().filter_map(|s| substitution(s)).unzip();
                let removed = removed.join("\n").replace('\\', "");
                self.write(file, &removed, &added.join("\n"));
            }
            (_, [.., last]) if script => nested.extend(parse(last)),
            _ if among(SHELLS, program) => nested.extend(parse(&input.unwrap_or_default())),
            _ if reads || among(MESSAGE_TAKERS, program) => {}
            _ => self.text.extend(input),
        }
        for (operator, target) in &command.redirects {
            if among("> >> >| 1> 1>> &> &>>", operator) && !target.value.starts_with("/dev/") {
                self.write(&target.value, "", &printed.take().unwrap_or_default());
            }
        }
        printed
    }

    fn write(&mut self, file: &str, removed: &str, added: &str) {
        self.writes.push(Write {
            path: paths::join(&self.cwd, file),
            removed: removed.to_owned(),
            added: added.to_owned(),
        });
    }
}

/// Returns the indices of the words that name a program, or that set a variable for one.
fn programs(words: &[Word]) -> Vec<usize> {
    let value = |at: usize| words.get(at).map_or("", |word| &*word.value);
    let next = |at: &usize| {
        let program = notes::file_name(value(*at));
        let mut next = match value(at + 1) {
            "-v" if program == "command" => return None,
            _ if among(WRAPPERS, program) || value(*at).contains('=') => at + 1,
            "run" | "exec" | "dlx" | "-m" if among(RUNNERS, program) => at + 2,
            _ if program == "find" => (*at..words.len()).find(|at| value(*at) == "-exec")? + 1,
            _ => return None,
        };
        while value(next).starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            next += if among("-u -g -I", value(next)) { 2 } else { 1 };
        }
        Some(next)
    };
    let found = std::iter::successors(Some(0), next).take(4 * DEEPEST);
    found.take_while(|at| *at < words.len()).collect()
}

fn without_messages<'a>(program: &str, arguments: &'a [Word]) -> Vec<&'a Word> {
    let takes_messages = among(MESSAGE_TAKERS, program);
    let announces = |word: &str| among(MESSAGES, word) || (program == "gh" && among("-t -b", word));
    let mut announced = false;
    let mut is_message = |word: &Word| {
        let option = word.typed.split_once(['=', '"', '\'']);
        let attached = option.is_some_and(|(option, _)| announces(option));
        std::mem::replace(&mut announced, announces(&word.typed)) || attached
    };
    let is_kept = |word: &&Word| !(takes_messages && is_message(word));
    arguments.iter().filter(is_kept).collect()
}

/// The two halves of sed's `s/old/new/`.
fn substitution(script: &str) -> Option<(&str, &str)> {
    let mut chars = script.strip_prefix('s')?.chars();
    let delimiter = chars.next().filter(char::is_ascii_punctuation)?;
    let (halves, _flags) = chars.as_str().rsplit_once(delimiter)?;
    halves.split_once(delimiter)
}
