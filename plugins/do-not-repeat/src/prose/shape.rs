//! What a span looks like, whatever is said of it.

/// The extensions that mark a span as a file. They are listed because `datetime.now` is no file.
const EXTENSIONS: &str = "c cc cfg conf cpp cs css csv go gradle h html ini java js json jsx kt \
    lock md mjs php ps1 py rb rs scss sh sql svelte swift toml ts tsx txt vue xml yaml yml";

/// Whether a span shows something done: it has brackets, an operator or an option.
pub fn is_code(span: &str) -> bool {
    let has_option = || span.as_bytes().windows(2).any(|pair| pair == b" -");
    let has_marks = span.bytes().any(|byte| b"([{<=|:;".contains(&byte)) || has_option();
    has_marks && !is_name(span) && !is_file(span)
}

/// Whether any file could hold a span: it is punctuation, or one plain word with or without some,
/// such as `...`, `throws`, `$state` or `http://`.
pub fn is_ordinary(span: &str) -> bool {
    let mut words = span
        .split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty());
    let is_plain = |word: &str| word.chars().skip(1).all(char::is_lowercase) || word.len() < 4;
    let is_used = span.starts_with("--")
        || (span.contains('(') && !span.ends_with("()"))
        || span.starts_with("| ");
    match (words.next(), words.next()) {
        (None, _) => true,
        (Some(word), None) => is_plain(word) && !is_used,
        _ => false,
    }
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

/// Whether a span is a name with parts, like `os.rename`, which is more often a library's than the
/// project's own.
pub fn is_member(span: &str) -> bool {
    is_name(span) && span.trim_matches(['.', ':']).contains(['.', ':']) && !is_file(span)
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
    let extension = span.rsplit_once('.').map(|(_, extension)| extension);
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
