//! Splits a command line into simple commands. It never fails: what is unclosed ends with the line.

/// Substitutions and scripts that are nested deeper than this are read as plain words.
pub const DEEPEST: usize = 8;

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
    /// The commands in its `$(...)` and backticks.
    pub substituted: Vec<SimpleCommand>,
}

/// The commands of a line, in order.
pub fn parse(line: &str) -> Vec<SimpleCommand> {
    Parser {
        rest: line,
        depth: 0,
    }
    .list(None)
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl Parser<'_> {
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
            while self.eat(&[" ", "\t", "\r", "\\\n", "\\\r\n"]).is_some() {}
            let next = self.rest.chars().next();
            let ends = next.is_none() || (next == closer && (subshells == 0 || next == Some('`')));
            if next == Some('#') {
                self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
            } else if let Some(operator) = self.redirection() {
                self.rest = self.rest.trim_start_matches([' ', '\t']);
                let target = self.word(closer, &mut command.substituted);
                match operator.as_str() {
                    "<<<" => command.input = Some(target.value),
                    "<<" | "<<-" => awaited.push((list.len(), target.value)),
                    _ => command.redirects.push((operator, target)),
                }
            } else if ends || self.rest.starts_with(['&', '|', ';', '\n', '(', ')']) {
                let operator = self.eat(&["&&", "||", "|&", "|", "&"]);
                let mark = operator.is_none().then(|| self.bump()).flatten();
                command.then = operator.unwrap_or(";");
                if !command.words.is_empty() || !command.redirects.is_empty() {
                    list.push(std::mem::take(&mut command));
                }
                match mark {
                    _ if ends => return list,
                    Some('(') => subshells += 1,
                    Some(')') => subshells = subshells.saturating_sub(1),
                    Some('\n') => {
                        for (owner, delimiter) in awaited.drain(..) {
                            let document = self.here_document(&delimiter);
                            list.get_mut(owner).unwrap_or(&mut command).input = Some(document);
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

    fn here_document(&mut self, delimiter: &str) -> String {
        let (start, mut length) = (self.rest, 0);
        for line in start.split_inclusive('\n') {
            self.rest = &start[length + line.len()..];
            if line.trim() == delimiter {
                break;
            }
            length += line.len();
        }
        start[..length].to_owned()
    }

    fn word(&mut self, closer: Option<char>, substituted: &mut Vec<SimpleCommand>) -> Word {
        let (mut word, mut quote) = (Word::default(), None);
        while let Some(c) = self.rest.chars().next() {
            if quote.is_none() && (" \t\r\n&|;()<>".contains(c) || Some(c) == closer) {
                break;
            }
            let start = self.rest;
            self.bump();
            let substitutes = c == '`' || (c == '$' && self.rest.starts_with('('));
            match (c, quote) {
                _ if Some(c) == quote => quote = None,
                (_, Some('\'')) => word.value.push(c),
                ('\'' | '"', None) => quote = Some(c),
                ('\\', _) => match self.bump() {
                    Some('\n') | None => {}
                    Some(c) if quote.is_none() || "\"\\$`".contains(c) => word.value.push(c),
                    Some(c) => word.value.extend(['\\', c]),
                },
                _ if substitutes && self.depth < DEEPEST => {
                    let closer = if c == '`' { c } else { ')' };
                    self.rest = &self.rest[usize::from(c == '$')..];
                    self.depth += 1;
                    substituted.extend(self.list(Some(closer)));
                    self.depth -= 1;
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
        fn any_line_comes_to_an_end(line in "[a2é \n'\"`$()<>&|;#\\\\-]{0,30}") {
            prop_assert!(parse(&line).len() <= line.len());
        }
    }
}
