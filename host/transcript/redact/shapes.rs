//! What a value looks like: a placeholder, ordinary words, or random characters.

use super::names::{Certainty, is_mentioned, is_telling};
use super::text::{
    first_word, head, is_capitals, is_dotted, is_identifier, is_number, strip_any, strip_any_end,
    words_of,
};
use super::words::{GRAMMAR, KEYWORDS, MESSAGES, TERMS};

/// A random value has at least this many bytes, and [`FEWEST_ODD`] of them are in no word.
const SHORTEST_RANDOM: usize = 16;
const FEWEST_ODD: usize = 10;

pub fn is_secret(value: &str, certainty: Certainty) -> bool {
    let fits = match certainty {
        Certainty::Sure => true,
        Certainty::Likely => is_opaque(value),
        Certainty::Possible => is_random(value),
    };
    fits && !is_placeholder(value)
}

/// Whether letters and digits could be a name that someone chose: `newPassword2`, `sha256`.
pub fn is_wordlike(piece: &str) -> bool {
    let is_vowel = |c: char| "aeiouyAEIOUY".contains(c);
    let is_pronounceable =
        |word: &str| word.len() <= 24 && word.split(is_vowel).all(|run| run.len() <= 5);
    let digits = piece.bytes().filter(u8::is_ascii_digit).count();
    let short_words = words_of(piece).filter(|word| word.len() < 3).count();
    // Random letters have fewer vowels than words have, and many more of the rare consonants.
    let rare = piece.matches(|c| "jkqxzJKQXZ".contains(c)).count();
    let vowels = piece.matches(is_vowel).count();
    piece.len() <= 3
        || digits == piece.len()
        || digits <= 1
            && words_of(piece).all(is_pronounceable)
            && short_words <= 1 + piece.len() / 12
            && (piece.len() < 12 || vowels >= rare + short_words + piece.len() / 6)
        || TERMS.has(piece)
}

fn pieces(value: &str) -> impl Iterator<Item = &str> {
    let pieces = value.split(|c: char| !c.is_ascii_alphanumeric());
    pieces.filter(|piece| !piece.is_empty())
}

/// Whether all of `value` is words, with only what joins the words of a name, a path or a phrase.
pub fn is_plain(value: &str) -> bool {
    let is_separator = |c: char| is_dotted(c) || " /:".contains(c) || !c.is_ascii();
    value.chars().all(is_separator) && pieces(value).all(is_wordlike)
}

/// Whether `value` is one word that is neither a number nor [plain](is_plain): `hunter22`.
pub fn is_opaque(value: &str) -> bool {
    let has_digit =
        |piece: &str| piece.ends_with(|c: char| c.is_ascii_digit()) && !is_number(piece);
    let is_numbered_word =
        has_digit(value) && pieces(value).count() == 1 && !TERMS.has(value) && !is_mentioned(value);
    value.len() >= 6
        && !value.contains(char::is_whitespace)
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && (!is_plain(value) && !is_punctuated(value) || is_numbered_word)
        && !is_location(value)
}

/// Whether `value` is plain but for the punctuation that a sentence or Markdown puts around it.
fn is_punctuated(value: &str) -> bool {
    let word = value.trim_start_matches(['(', '[', '*', '`', '"', '\'']);
    let word = word.trim_end_matches([')', ']', '*', '`', '"', '\'', ',', '.', ';', ':', '?', '!']);
    let word = strip_any_end(word, &["'s", "'t", "(s", "("]).unwrap_or(word);
    is_plain(word) && !word.contains(|c: char| c.is_ascii_digit())
}

/// Whether `value` is one long word, much of which no name would hold.
pub fn is_random(value: &str) -> bool {
    value.len() >= SHORTEST_RANDOM
        && !value.contains(char::is_whitespace)
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && odd_length(value) >= (value.len() / 3).clamp(FEWEST_ODD, 24)
        && !is_location(value)
}

/// Whether any part of `text` could be [random](is_random).
pub fn may_hold_random(text: &str) -> bool {
    let mut words = text.split_ascii_whitespace();
    words.any(|word| word.len() >= SHORTEST_RANDOM && odd_length(word) >= FEWEST_ODD)
}

/// How much of `value` is neither words nor short numbers.
fn odd_length(value: &str) -> usize {
    let is_odd = |piece: &&str| !is_wordlike(piece) || piece.len() > 7 && is_number(piece);
    pieces(value).filter(is_odd).map(str::len).sum()
}

/// A path or an address. The secrets in an address have rules of their own.
fn is_location(value: &str) -> bool {
    let scheme = head(value, |c| c.is_ascii_lowercase() || c == '+');
    let is_path = |path: &str| {
        let first = pieces(path).next().unwrap_or_default();
        path.chars().all(|c| is_dotted(c) || c == '/' || c == '\\')
            && first.len() > 2
            && is_wordlike(first)
    };
    scheme.len() > 1 && value[scheme.len()..].starts_with("://")
        || strip_any(value, &["~/", "./", "../", "c:\\"]).is_some_and(is_path)
        || value.strip_prefix('/').is_some_and(|path| {
            is_path(path)
                && (is_plain(path)
                    || path.starts_with(char::is_lowercase) && path.matches('/').count() > 1)
        })
}

/// Whether `value` stands in for a secret.
pub fn is_placeholder(value: &str) -> bool {
    value.len() < 3
        || value.chars().all(|c| "*xX.…•●-_#? ".contains(c))
        || KEYWORDS.has(value)
        || is_location(value) && !value.contains("://")
        || strip_any(value, &["your", "op://", "arn:"]).is_some()
            && is_plain(value)
            && is_mentioned(value)
        || after_reference(value)
            .is_some_and(|rest| rest.is_empty() || is_reference(value) && !rest.contains(' '))
}

/// Whether `text` starts with a word that takes its value from elsewhere.
pub fn is_reference(text: &str) -> bool {
    after_reference(text).is_some_and(|mut rest| {
        while let Some(next) = after_reference(rest.trim_start_matches([':', '-', '_', '.', '/'])) {
            rest = next;
        }
        // The word may go on as a path, an address or the JSON around it.
        let rest = first_word(rest).trim_start_matches([',', ';', '.', ':', ')', ']', '}']);
        let is_separator = |c: char| is_dotted(c) || r#"/\:@&?=;,$<>{}()[]"'`"#.contains(c);
        rest.is_empty()
            || rest.starts_with(['/', '&', '@', '<', '"', '\'', '`', '\\'])
                && rest.chars().all(is_separator)
                && pieces(rest).all(is_wordlike)
    })
}

/// What follows the `$NAME`, `${name}`, `$(command)`, `{{ name }}`, `<name>` or `%s` in front.
fn after_reference(text: &str) -> Option<&str> {
    const BRACKETS: [(&str, &str); 13] = [
        ("${{", "}}"),
        ("{{", "}}"),
        ("<%", "%>"),
        ("$${", "}"),
        ("${", "}"),
        ("#{", "}"),
        ("$(", ")"),
        ("%(", ")s"),
        ("{", "}"),
        ("<", ">"),
        ("[", "]"),
        ("%", "%"),
        ("(", ")"),
    ];
    if !text.starts_with(['$', '{', '<', '#', '%', '[', '(']) {
        return None;
    }
    let bracketed = BRACKETS.iter().find_map(|(open, close)| {
        let (inside, rest) = text.strip_prefix(open)?.split_once(close)?;
        let is_command = open.len() > 1 && inside.contains(' ') && !inside.contains('\n');
        let is_name = is_plain(&inside.replace(['?', '[', ']', '\'', '"', '(', ')'], ""))
            && (inside.is_empty()
                || pieces(inside).any(|piece| piece.len() > 3 || is_capitals(piece))
                || inside.len() < 4);
        (is_command || is_name).then_some(rest)
    });
    bracketed
        .or_else(|| strip_any(text, &["%s", "%v", "%q"]))
        .or_else(|| {
            let variable = text.strip_prefix('$')?.trim_start_matches('$');
            let variable = strip_any(variable, &["env:"]).unwrap_or(variable);
            let name = head(variable, is_identifier);
            let is_name = is_capitals(name)
                || name.contains('_')
                || is_mentioned(name)
                || is_number(name) && name.len() == 1;
            (is_name && is_plain(name)).then(|| &variable[name.len()..])
        })
}

/// Whether `value` is a label or a message about a secret, as forms and translations have.
pub fn is_message(value: &str) -> bool {
    let is_label =
        value.starts_with(char::is_uppercase) && value.contains(' ') && is_mentioned(value);
    is_telling(value.trim_end_matches([':', ' ']))
        || (is_label || has_word(value, |word| MESSAGES.has(word)))
            && !value.split(' ').any(is_opaque_word)
}

/// Whether `value` is a message or any other sentence.
pub fn is_sentence(value: &str) -> bool {
    is_message(value)
        || has_word(value, |word| GRAMMAR.has(word)) && !is_opaque_word(first_word(value))
}

fn has_word(value: &str, test: impl Fn(&str) -> bool) -> bool {
    let passes = |word: &str| test(word.trim_matches(['.', ',', '!', '?', '(', ')']));
    value.contains(' ') && value.split(' ').any(passes)
}

/// Whether a word of a sentence is opaque, apart from the punctuation around it.
fn is_opaque_word(word: &str) -> bool {
    let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
    is_opaque(&bare.replace('\'', "")) && !is_reference(word)
}
