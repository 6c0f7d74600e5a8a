//! What a span looks like, whatever is said of it.

use crate::paths;

/// The extensions that mark a span as a file. They are listed because `datetime.now` is no file.
const EXTENSIONS: &str = "c cc cfg conf cpp cs css csv go gradle h html ini java js json jsx kt \
    lock md mjs php ps1 py rb rs scss sh sql svelte swift toml ts tsx txt vue xml yaml yml";

/// The kinds of span, from the most that correct work is likely to have too.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    /// See [`is_ordinary`].
    Ordinary,
    /// A thing's name, such as `load_rows`.
    Name,
    File,
    /// Several words, such as `go build`.
    Words,
    /// A name with parts, such as `os.rename`. That is more often a library's than the project's own.
    Member,
    /// Something done: it has brackets, an operator or an option.
    Code,
}

pub fn of(span: &str) -> Shape {
    let has_option = || span.as_bytes().windows(2).any(|pair| pair == b" -");
    match is_name(span) {
        _ if is_ordinary(span) => Shape::Ordinary,
        _ if is_file(span) => Shape::File,
        true if span.trim_matches(['.', ':']).contains(['.', ':']) => Shape::Member,
        true => Shape::Name,
        false if span.bytes().any(|byte| b"([{<=|:;".contains(&byte)) || has_option() => {
            Shape::Code
        }
        false => Shape::Words,
    }
}

/// Whether any file could hold a span: it is punctuation, or one plain word with or without some,
/// such as `...`, `throws`, `$state` or `http://`.
pub fn is_ordinary(span: &str) -> bool {
    let word = span.trim_matches(|c: char| !c.is_alphanumeric());
    let is_plain = word.chars().skip(1).all(char::is_lowercase)
        || (word.len() < 4 && word.chars().all(char::is_alphanumeric));
    let is_used = || {
        span.starts_with("--")
            || span.starts_with("| ")
            || (span.contains('(') && !span.ends_with("()"))
    };
    word.is_empty() || (is_plain && !is_used())
}

/// Whether a span is one word in lower case, as a program's name is.
pub fn is_plain_word(span: &str) -> bool {
    span.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Whether a span only names a thing, as opposed to using it with arguments, options or operators.
pub fn is_name(span: &str) -> bool {
    let name = span.strip_suffix("()").unwrap_or(span);
    let in_name =
        |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | ':' | '-' | '+' | '<' | '>');
    !name.starts_with('-') && name.chars().all(in_name)
}

/// Whether a span is an error's name or message, which is the result of a mistake and not the
/// mistake.
pub fn is_symptom(span: &str) -> bool {
    let name = span.split([':', ' ', '[']).next().unwrap_or(span);
    let suffixes = ["Error", "Exception", "Warning"];
    matches!(name, "error" | "fatal" | "Cannot" | "Failed" | "Unable")
        || suffixes.iter().any(|suffix| name.ends_with(suffix))
}

/// Whether a span names a file or a folder.
pub fn is_file(span: &str) -> bool {
    let in_path = |c: char| {
        c.is_alphanumeric()
            || matches!(
                c,
                '/' | '.' | '_' | '-' | '*' | '~' | '@' | '[' | ']' | '<' | '>'
            )
    };
    let extension = paths::extension(span);
    let is_extension = |text| notes::among(EXTENSIONS, text);
    span.chars().all(in_path) && (span.contains('/') || extension.is_some_and(is_extension))
}

/// Whether a fix is a variant of a span: what they share at their ends is at least half of their
/// mean length. A name that the fix merely uses is no variant of it.
pub fn resembles(span: &str, fix: &str) -> bool {
    let same = |(a, b): &(u8, u8)| a.eq_ignore_ascii_case(b);
    let start = span.bytes().zip(fix.bytes()).take_while(same).count();
    let backwards = span.bytes().rev().zip(fix.bytes().rev());
    let end = backwards.take_while(same).count();
    span != fix
        && 4 * (start + end) >= span.len() + fix.len()
        && (span.contains(' ') || !fix.contains(span))
}

/// Whether a span is a program's name, an option, or either with arguments.
pub fn is_command(span: &str) -> bool {
    let first = span.split(' ').next().unwrap_or(span);
    let in_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    first.starts_with("--")
        || (first.chars().all(in_name) && !first.is_empty() && !span.contains(['(', '{']))
}

/// Whether a span begins with an option, for any program: `--force`, or `<tool> --force`.
pub fn is_option(span: &str) -> bool {
    let placeholder = span
        .strip_prefix('<')
        .and_then(|rest| rest.split_once("> "));
    placeholder.map_or(span, |(_, rest)| rest).starts_with('-')
}
