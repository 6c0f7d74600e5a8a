//! Finds the arguments that are meant for a reader, and so may mention a command without running it.

use super::programs;
use super::syntax::Word;
use super::text::among;

/// The options that carry a message for any program.
const OPTIONS: &str = "--message --title --body --notes --description --summary --subject --comment \
    --reason --prompt --search";
/// Programs for which `-m` and their input are a message too.
const MESSAGE_PROGRAMS: &str = "git gh glab jj hg svn";
/// English words that no shell, SQL or programming language needs.
const PROSE_WORDS: &str = "the to me we you our please why what how about should was were are \
    does did because never don't using ran here";
/// Only so many of a text's first words are looked at.
const OPENING_WORDS: usize = 12;

/// Removes the values of options such as `--title`. Returns whether the command's input is a message too.
pub fn remove(words: &mut Vec<Word>) -> bool {
    let names = Vec::from_iter(words.iter().map(|word| programs::spelling(&word.value)));
    let takes_messages = names.iter().any(|name| among(MESSAGE_PROGRAMS, name));
    let is_gh = names.iter().any(|name| name == "gh");
    let announces = |word: &str| {
        among(OPTIONS, word)
            || (takes_messages && among("-m -am -sm -qm -nm", word))
            || (is_gh && among("-t -b", word))
    };
    let mut is_announced = false;
    words.retain_mut(|word| {
        if std::mem::replace(&mut is_announced, announces(&word.typed)) {
            is_announced = false;
            return false;
        }
        let attached = word.typed.split_once(['=', '"', '\'']);
        if let Some((option, _)) = attached.filter(|(option, _)| announces(option)) {
            (word.value, word.typed) = (option.into(), option.into());
        }
        true
    });
    takes_messages
}

/// Whether a text opens as a sentence does, and not as code.
pub fn is_prose(text: &str) -> bool {
    let opening = text
        .trim_start()
        .split(['\n', ';', '&', '|', '"', '#'])
        .next();
    let words = opening.unwrap_or(text).split_whitespace();
    let words = Vec::from_iter(words.take(OPENING_WORDS));
    let is_capitalised = |word: &str| {
        let rest = word.strip_prefix(char::is_uppercase).unwrap_or_default();
        !rest.is_empty() && rest.chars().all(|c| c.is_lowercase() || "':,".contains(c))
    };
    let is_question = text.trim_end().ends_with('?') && !text.contains(['=', '$']);
    let has_prose_word = words.iter().any(|it| among(PROSE_WORDS, it));
    // A script may open with a comment.
    let is_comment = text.trim_start().starts_with(['-', '/']);
    words.len() > 1 && !is_comment && (is_capitalised(words[0]) || has_prose_word || is_question)
}
