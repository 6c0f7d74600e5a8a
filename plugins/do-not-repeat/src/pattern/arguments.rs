//! A command's arguments in one spelling, so that `-Rf` and `--force --recursive` are the same.

use notes::among;

/// Programs whose long options have one dash, and so are no run of letters.
const ONE_DASH: &str = "find go java terraform tofu gcc clang ffmpeg openssl xcodebuild pwsh";
/// A longer word after one dash is a long option, whatever the program.
const MOST_LETTERS: usize = 5;

/// The rows of `spellings.txt` that hold for one command: what each means, and its spellings.
pub struct Spellings {
    rows: Vec<(&'static str, &'static str)>,
    joins_letters: bool,
}

#[derive(Default)]
pub struct Arguments<'a> {
    pub options: Vec<Switch<'a>>,
    pub operands: Vec<Operand<'a>>,
}

pub struct Switch<'a> {
    /// Without its dashes.
    pub name: &'a str,
    /// The value that is part of its word, as in `--omit=dev` or `-j4`.
    pub value: Option<&'a str>,
    /// The word after it, which may be its value.
    pub next: Option<&'a str>,
    /// Whether the table says what it means.
    pub is_listed: bool,
}

pub struct Operand<'a> {
    pub text: &'a str,
    /// Whether it follows an option, and so may be that option's value.
    pub may_be_value: bool,
}

impl Spellings {
    /// The rows for any program are left out unless `general` is set: a rule against `--force` as
    /// such is not about every `-f`.
    pub fn of(program: &str, words: &[&str], general: bool) -> Self {
        let covers = |command: &str| match command.split_once(' ') {
            Some((name, subcommand)) => name == program && words.contains(&subcommand),
            None => command == program || (general && command == "*"),
        };
        let row = |line: &'static str| {
            let (commands, row) = line.split_once(" | ")?;
            row.split_once(" | ")
                .filter(|_| commands.split(", ").any(covers))
        };
        Self {
            rows: include_str!("spellings.txt")
                .lines()
                .filter_map(row)
                .collect(),
            joins_letters: !among(ONE_DASH, program),
        }
    }

    pub fn read<'a>(&self, words: &[&'a str]) -> Arguments<'a> {
        let (mut arguments, mut has_ended) = (Arguments::default(), false);
        for (at, word) in words.iter().enumerate() {
            let is_option = |word: &str| word.starts_with('-') && !among("- --", word);
            has_ended |= *word == "--";
            if is_option(word) && !has_ended {
                self.add_options(word, words.get(at + 1).copied(), &mut arguments);
                continue;
            }
            let mut text = *word;
            match self.meaning(word) {
                Some(options) if options.starts_with('-') => {
                    arguments.add_listed(options, None, None);
                    text = text.trim_start_matches(['+', ':']);
                }
                Some(subcommand) => text = subcommand,
                None => {}
            }
            let may_be_value = at > 0 && is_option(words[at - 1]) && !words[at - 1].contains('=');
            arguments.operands.push(Operand { text, may_be_value });
        }
        arguments
    }

    fn add_options<'a>(&self, word: &'a str, next: Option<&'a str>, to: &mut Arguments<'a>) {
        let (option, value) = word
            .split_once('=')
            .map_or((word, None), |(it, value)| (it, Some(value)));
        let mut add = |name: &'a str, spelled: &str, value| match self.meaning(spelled) {
            _ if value == Some("false") => {}
            Some(options) => to.add_listed(options, value, next),
            None => to.options.push(Switch {
                name,
                value,
                next,
                is_listed: false,
            }),
        };
        let name = option.trim_start_matches('-');
        let is_whole =
            option.starts_with("--") || !self.joins_letters || self.meaning(option).is_some();
        if !is_whole
            && name.len() <= MOST_LETTERS
            && name.bytes().all(|it| it.is_ascii_alphabetic())
        {
            let letters = (0..name.len()).map(|at| &name[at..=at]);
            return letters.for_each(|letter| add(letter, &format!("-{letter}"), value));
        }
        match name.split_at_checked(1) {
            Some((letter, rest))
                if !is_whole
                    && !rest.is_empty()
                    && !rest.starts_with(char::is_lowercase)
                    && letter.starts_with(char::is_alphabetic) =>
            {
                add(letter, &format!("-{letter}"), Some(&word[2..]));
            }
            _ => add(name, option, value),
        }
    }

    fn meaning(&self, word: &str) -> Option<&'static str> {
        // PowerShell takes its long options in any letter case.
        let is_long = word.len() > 2 && word.starts_with('-');
        let spells = |spelling: &str| match spelling.strip_suffix('*') {
            Some(start) => word.len() > 1 && word.starts_with(start),
            None => word == spelling || (is_long && word.eq_ignore_ascii_case(spelling)),
        };
        let row = (self.rows.iter()).find(|(_, spellings)| spellings.split(' ').any(spells));
        row.map(|(meaning, _)| *meaning)
    }
}

impl<'a> Arguments<'a> {
    fn add_listed(&mut self, options: &'static str, value: Option<&'a str>, next: Option<&'a str>) {
        self.options.extend(options.split(' ').map(|option| Switch {
            name: option.trim_start_matches('-'),
            value,
            next,
            is_listed: true,
        }));
    }

    /// Whether the command only shows what it would do, or how it is used.
    pub fn is_dry_run(&self) -> bool {
        (self.options.iter()).any(|it| among("dry-run help", it.name) && it.value != Some("none"))
    }
}
