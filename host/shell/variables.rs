//! Fills in the variables that a line sets itself, as in `flag=--force; git push $flag`.

use super::syntax::Word;
use super::text::among;
use rustc_hash::FxHashMap;

/// The most bytes that variables may add to one line, as `a=$a$a` doubles them each time.
const MOST_BYTES: usize = 64 << 10;

#[derive(Debug, Default)]
pub struct Variables {
    values: FxHashMap<String, String>,
    added: usize,
}

impl Variables {
    /// Fills in the values that are known, and learns those that the command sets.
    pub fn apply(&mut self, words: Vec<Word>, cwd: &str) -> Vec<Word> {
        let mut filled = Vec::with_capacity(words.len());
        for mut word in words {
            let value = self.fill(&word, cwd);
            // A variable outside quotes becomes a word for each of its own.
            if let Some(value) = value.as_ref().filter(|_| word.typed.starts_with('$')) {
                filled.extend(value.split_whitespace().map(|part| Word {
                    value: part.into(),
                    typed: part.into(),
                }));
            } else {
                word.value = value.unwrap_or(word.value);
                filled.push(word);
            }
        }
        let declares = |word: &&Word| among("export local declare readonly", &word.value);
        let assignments = filled.iter().skip_while(declares);
        let assignments = assignments.map_while(|word| assignment(&word.value));
        (self.values).extend(assignments.map(|(name, value)| (name.into(), value.into())));
        filled
    }

    /// `None` if the word has no variable that is known.
    pub fn fill(&mut self, word: &Word, cwd: &str) -> Option<String> {
        if !word.typed.contains('$') || word.typed.contains(['\'', '\\', '(']) {
            return None;
        }
        let mut parts = word.value.split('$');
        let mut filled = parts.next()?.to_owned();
        for part in parts {
            let braced = part.strip_prefix('{').and_then(|it| it.split_once('}'));
            let end = part.find(|c| !is_in_name(c)).unwrap_or(part.len());
            let (name, rest) = braced.unwrap_or(part.split_at(end));
            let (name, default) = name.split_once(":-").unwrap_or((name, ""));
            let value = match (self.values.get(name), name) {
                (Some(value), _) => value,
                (None, "HOME") => "~",
                (None, "PWD") => cwd,
                (None, _) if !default.is_empty() => default,
                (None, _) => &format!("${}", &part[..part.len() - rest.len()]),
            };
            self.added += value.len();
            if self.added > MOST_BYTES {
                return None;
            }
            filled.extend([value, rest]);
        }
        (filled != word.value).then_some(filled)
    }
}

/// The name and the value of `NAME=value`.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    (word.split_once('=')).filter(|(name, _)| !name.is_empty() && name.chars().all(is_in_name))
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
