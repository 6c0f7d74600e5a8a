//! Splits a command line into simple commands. It never fails: what is unclosed ends with the line.

/// Substitutions and scripts that are nested deeper than this are read as plain words.
pub const DEEPEST: usize = 8;
/// The rest of a line with more words than this is not read. A here-document counts as one.
pub const MOST_WORDS: usize = 20_000;

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Dialect {
    #[default]
    Posix,
    PowerShell,
}

impl Dialect {
    /// The dialect of an agent's shell tool with this name.
    pub fn of_tool(name: &str) -> Self {
        match name.to_ascii_lowercase().contains("powershell") {
            true => Self::PowerShell,
            false => Self::Posix,
        }
    }
}

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Word {
    /// What the program receives, with nothing expanded.
    pub value: String,
    /// The word as it was typed, with `$()` for each command that is substituted in it.
    pub typed: String,
}

/// One program with its arguments.
#[derive(Debug, Default, PartialEq)]
pub struct SimpleCommand {
    pub words: Vec<Word>,
    /// Each operator, such as `2>`, with its target.
    pub redirects: Vec<(String, Word)>,
    /// Its here-document or here-string.
    pub input: Option<String>,
    /// The operator that follows it; a line end is `;`.
    pub then: &'static str,
    /// How many subshells it is in, and how many of those it shares with the command before.
    pub subshells: usize,
    pub shared_subshells: usize,
    /// The commands in its `$(...)` and backticks.
    pub substituted: Vec<SimpleCommand>,
}

/// The commands of a line, in order.
pub fn parse(line: &str, dialect: Dialect) -> Vec<SimpleCommand> {
    let mut parser = Parser {
        rest: line,
        dialect,
        ..Parser::default()
    };
    parser.list(None)
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a str,
    dialect: Dialect,
    depth: usize,
    words: usize,
    /// Set once a `<<` had no end, as in `(( 1 << 2 ))`. Looking again for each would be quadratic.
    has_unended_document: bool,
}

impl Parser<'_> {
    fn is_powershell(&self) -> bool {
        self.dialect == Dialect::PowerShell
    }

    /// Whether a character ends a command. PowerShell's blocks need no space or `;` around them.
    fn is_separator(&self, c: char) -> bool {
        "&|;\n()".contains(c) || (self.is_powershell() && "{}".contains(c))
    }

    fn eat(&mut self, options: &[&'static str]) -> Option<&'static str> {
        let found = options.iter().find(|text| self.rest.starts_with(**text))?;
        self.rest = &self.rest[found.len()..];
        Some(found)
    }

    fn bump(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let c = chars.next();
        self.rest = chars.as_str();
        c
    }

    fn list(&mut self, closer: Option<char>) -> Vec<SimpleCommand> {
        let (mut list, mut command) = (Vec::new(), SimpleCommand::default());
        let (mut awaited, mut subshells) = (Vec::new(), 0_usize);
        loop {
            let spaces = match self.dialect {
                Dialect::Posix => [" ", "\t", "\r", "\\\n", "\\\r\n"],
                Dialect::PowerShell => [" ", "\t", "\r", "`\n", "`\r\n"],
            };
            while self.eat(&spaces).is_some() {}
            let next = self.rest.chars().next();
            let ends = next.is_none() || (next == closer && (subshells == 0 || next == Some('`')));
            if next == Some('#') {
                self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
            } else if self.is_powershell() && self.eat(&["<#"]).is_some() {
                self.take_until("#>");
            } else if let Some(operator) = self.redirection() {
                self.rest = self.rest.trim_start_matches([' ', '\t']);
                let target = self.word(closer, &mut command.substituted);
                match operator.as_str() {
                    "<<<" => command.input = Some(target.value),
                    "<<" | "<<-" => awaited.push((list.len(), target)),
                    _ => command.redirects.push((operator, target)),
                }
            } else if ends || next.is_some_and(|c| self.is_separator(c)) {
                let operator = self.eat(&["&&", "||", "|&", "|", "&"]);
                let mark = operator.is_none().then(|| self.bump()).flatten();
                command.then = operator.unwrap_or(";");
                if !command.words.is_empty() || !command.redirects.is_empty() {
                    command.subshells = subshells;
                    list.push(std::mem::take(&mut command));
                    command.shared_subshells = subshells;
                }
                match mark {
                    _ if ends => return list,
                    Some('(') => subshells += 1,
                    Some(')') => {
                        subshells = subshells.saturating_sub(1);
                        command.shared_subshells = command.shared_subshells.min(subshells);
                    }
                    Some('\n') => {
                        for (owner, delimiter) in awaited.drain(..) {
                            self.here_document(
                                &delimiter,
                                list.get_mut(owner).unwrap_or(&mut command),
                            );
                        }
                    }
                    _ => {}
                }
            } else {
                let word = self.word(closer, &mut command.substituted);
                command.words.push(word);
            }
        }
    }

    fn redirection(&mut self) -> Option<String> {
        let start = self.rest;
        self.rest = start.strip_prefix(['0', '1', '2', '&']).unwrap_or(start);
        let operators = ["<<<", "<<-", "<<", "<&", "<", ">>", ">&", ">|", ">"];
        let found = self.eat(&operators);
        if found.is_none() {
            self.rest = start;
        }
        found.map(|_| start[..start.len() - self.rest.len()].to_owned())
    }

    /// Returns the text up to `end`, and moves past that.
    fn take_until(&mut self, end: &str) -> String {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken.into()
    }

    fn here_document(&mut self, delimiter: &Word, command: &mut SimpleCommand) {
        let (mut lines, mut length) = (self.rest.split_inclusive('\n'), 0);
        let end = loop {
            match lines.next().filter(|_| !self.has_unended_document) {
                Some(line) if line.trim() == delimiter.value => break line,
                Some(line) => length += line.len(),
                None => return self.has_unended_document = true,
            }
        };
        let (document, after) = (&self.rest[..length], &self.rest[length + end.len()..]);
        command.input = Some(document.into());
        // Unless the delimiter is quoted, the shell runs what the document substitutes.
        self.rest = if delimiter.typed == delimiter.value {
            document
        } else {
            ""
        };
        while let Some(c) = self.bump() {
            match c {
                '\\' => drop(self.bump()),
                _ => drop(self.substitution(c, &mut command.substituted)),
            }
        }
        self.rest = after;
    }

    /// Reads the commands of a substitution, if `c`, which has just been read, opens one.
    fn substitution(&mut self, c: char, substituted: &mut Vec<SimpleCommand>) -> bool {
        let closer = match c {
            _ if self.depth == DEEPEST => return false,
            '`' => c,
            '$' if self.eat(&["("]).is_some() => ')',
            _ => return false,
        };
        self.depth += 1;
        substituted.extend(self.list(Some(closer)));
        self.depth -= 1;
        true
    }

    /// Reads the rest of a `$'...'`, in which a backslash can escape the quote.
    fn escaped_string(&mut self, value: &mut String) {
        while let Some(c) = self.bump().filter(|c| *c != '\'') {
            let escaped = (c == '\\').then(|| self.bump()).flatten();
            value.push(match escaped {
                Some('n') => '\n',
                Some('t') => '\t',
                other => other.unwrap_or(c),
            });
        }
    }

    fn word(&mut self, closer: Option<char>, substituted: &mut Vec<SimpleCommand>) -> Word {
        self.words += 1;
        if self.words > MOST_WORDS {
            self.rest = "";
        }
        let (mut word, mut quote) = (Word::default(), None);
        // In `"${a:-"b"}"` the inner quotes do not end the outer ones.
        let mut in_braces = false;
        let escape = if self.is_powershell() { '`' } else { '\\' };
        while let Some(c) = self.rest.chars().next() {
            let ends = " \t\r<>".contains(c) || self.is_separator(c) || Some(c) == closer;
            if ends && quote.is_none() {
                break;
            }
            let start = self.rest;
            self.bump();
            match (c, quote) {
                ('"', _) if in_braces => {}
                ('$' | '}', Some('"')) if c == '}' || self.rest.starts_with('{') => {
                    in_braces = c == '$';
                    word.value.push(c);
                }
                _ if Some(c) == quote => quote = None,
                (_, Some('\'')) => word.value.push(c),
                ('\'' | '"', None) => quote = Some(c),
                ('$', None) if self.eat(&["'"]).is_some() => self.escaped_string(&mut word.value),
                ('$', None) if self.rest.starts_with('"') => {}
                ('@', None) if self.is_powershell() && self.rest.starts_with(['\'', '"']) => {
                    let end = format!("\n{}@", self.bump().unwrap_or_default());
                    word.value += &self.take_until(&end);
                }
                _ if c == escape => match self.bump() {
                    Some('\n') | None => {}
                    Some(c) if quote.is_none() || "\"\\$`".contains(c) => word.value.push(c),
                    Some(c) => word.value.extend([escape, c]),
                },
                _ if self.substitution(c, substituted) => {
                    word.value += &start[..start.len() - self.rest.len()];
                    word.typed += "$()";
                    continue;
                }
                _ => word.value.push(c),
            }
            word.typed += &start[..start.len() - self.rest.len()];
        }
        word
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn parse(line: &str) -> Vec<SimpleCommand> {
        super::parse(line, Dialect::Posix)
    }

    fn values(command: &SimpleCommand) -> Vec<&str> {
        command.words.iter().map(|word| &*word.value).collect()
    }

    #[test]
    fn a_line_is_split_at_operators_outside_quotes() {
        let commands = parse("a 'b;c' \\\n d\\ e 2>&1 && (f \"g|\\\"\") | h # i; j\nk");
        let words: Vec<_> = commands.iter().map(values).collect();
        assert_eq!(
            words,
            [&["a", "b;c", "d e"][..], &["f", "g|\""], &["h"], &["k"]]
        );
    }

    #[test]
    fn a_here_document_in_a_substitution_may_hold_anything() {
        let commands = parse("a \"$(cat <<'E'\nit's ) \"\nE\n)\" && b");
        let document = commands[0].substituted[0].input.as_deref();
        assert_eq!(document, Some("it's ) \"\n"));
        assert_eq!(values(&commands[1]), ["b"]);
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        assert_eq!(parse(&"$(".repeat(100_000)).len(), 1);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_quoted_word_reads_back_the_same(text in "(?s)[ -~\né]{0,20}") {
            let line = format!("a '{}'", text.replace('\'', r"'\''"));
            let commands = parse(&line);
            prop_assert_eq!(values(&commands[0]), ["a", &text]);
        }

        #[test]
        fn any_line_comes_to_an_end(line in "[a2é \n'\"`$()<>&|;#{}@\\\\-]{0,30}") {
            for dialect in [Dialect::Posix, Dialect::PowerShell] {
                prop_assert!(super::parse(&line, dialect).len() <= line.len());
            }
        }
    }
}
