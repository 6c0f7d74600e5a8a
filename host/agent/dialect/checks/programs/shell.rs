//! Reads the start of a shell command, as far as it can be understood without running it.

use std::iter::Peekable;
use std::str::Chars;

/// A variable's value, if it is known here.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    pub text: String,
    /// It holds a wildcard, or something whose value we do not know.
    pub is_unknown: bool,
    /// A variable outside quotes whose value has a space, at which the shell breaks the word.
    pub split_by: Option<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Simple {
    pub words: Vec<Word>,
    /// The operator after it, such as `|` or `&&`; empty for the last one.
    pub then: String,
}

/// The simple commands, up to the first substitution, subshell or here-document.
pub fn split(command: &str, variables: Variables) -> Vec<Simple> {
    let mut reader = Reader {
        rest: command.chars().peekable(),
        variables,
    };
    let mut commands = vec![Simple::default()];
    let mut is_redirected = false;
    while let (Some(&next), Some(current)) = (reader.rest.peek(), commands.last_mut()) {
        match next {
            ' ' | '\t' => drop(reader.rest.next()),
            '#' | '(' | ')' => break,
            '<' | '>' => {
                if reader.take_while(|c| "<>&".contains(c)).starts_with("<<") {
                    break;
                }
                is_redirected = true;
            }
            '|' | '&' | ';' | '\n' => {
                current.then = reader.take_while(|c| c == next);
                commands.push(Simple::default());
            }
            _ => {
                let word = reader.word();
                let is_descriptor = matches!(reader.rest.peek(), Some('<' | '>'))
                    && word.text.parse::<u8>().is_ok();
                if !std::mem::take(&mut is_redirected) && !is_descriptor {
                    current.words.push(word);
                }
            }
        }
    }
    commands
}

struct Reader<'a> {
    rest: Peekable<Chars<'a>>,
    variables: Variables<'a>,
}

impl Reader<'_> {
    fn word(&mut self) -> Word {
        let mut word = Word::default();
        if self.rest.next_if_eq(&'~').is_some() {
            let is_own_home = self.rest.peek().is_none_or(|c| *c == '/' || ends_word(*c));
            let home = (self.variables)("HOME").filter(|_| is_own_home);
            word.is_unknown = home.is_none();
            word.text = home.unwrap_or("~".into());
        }
        let mut in_quotes = false;
        while let Some(c) = self.rest.next_if(|c| in_quotes || !ends_word(*c)) {
            match c {
                '"' => in_quotes = !in_quotes,
                '\'' if !in_quotes => {
                    word.text += &self.take_while(|c| c != '\'');
                    self.rest.next();
                }
                '\\' => match self.rest.next_if(|c| !in_quotes || "$`\"\\\n".contains(*c)) {
                    Some('\n') => word.is_unknown = true,
                    escaped => word.text.push(escaped.unwrap_or('\\')),
                },
                '$' if self.rest.peek() != Some(&'(') => self.expand(&mut word, in_quotes),
                '$' | '`' => {
                    word.is_unknown = true;
                    word.text += &self.take_while(|_| true);
                }
                _ => {
                    word.is_unknown |= !in_quotes && "*?[{".contains(c);
                    word.text.push(c);
                }
            }
        }
        word
    }

    fn expand(&mut self, word: &mut Word, in_quotes: bool) {
        let name = if self.rest.next_if_eq(&'{').is_some() {
            let name = self.take_while(|c| c != '}');
            self.rest.next();
            name
        } else {
            self.take_while(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let Some(value) = (self.variables)(&name) else {
            word.is_unknown = true;
            return word.text += &format!("${{{name}}}");
        };
        if !in_quotes && value.contains([' ', '\t', '\n']) {
            word.split_by = Some(name);
        }
        word.text += &value;
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.rest.next_if(|c| fits(*c))).collect()
    }
}

fn ends_word(c: char) -> bool {
    " \t\n|&;<>()".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn texts(command: &str) -> Vec<Vec<String>> {
        let commands = split(command, &|name| (name == "HOME").then(|| "/h".into()));
        let words = |simple: Simple| simple.words.into_iter().map(|word| word.text).collect();
        commands.into_iter().map(words).collect()
    }

    #[test]
    fn words_are_read_as_a_shell_reads_them() {
        assert_eq!(
            texts(r#"~/a "${HOME}/b c"'$HOME' d\ e"#),
            [["/h/a", "/h/b c$HOME", "d e"]]
        );
        assert_eq!(texts("a 2>&1 >log <in b|c d # e"), [["a", "b"], ["c", "d"]]);
        assert_eq!(texts("cat <<END\nnot a command\nEND"), [["cat"]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn quoted_words_come_back_whole(words in prop::collection::vec("[ -~é\n]{0,12}", 1..5)) {
            let command = shlex::try_join(words.iter().map(String::as_str)).unwrap();
            prop_assert_eq!(texts(&command), [words]);
        }

        #[test]
        fn any_text_is_read_to_its_end(command in r#"[a2 ~$"'`\\{}()<>|&;#\n]{0,40}"#) {
            prop_assert!(!texts(&command).is_empty());
        }
    }
}
