//! What a span looks like, whatever is said of it.

/// The extensions that mark a span as a file. They are listed because `datetime.now` is no file.
const EXTENSIONS: &str = "c cc cfg conf cpp cs css csv go gradle h html ini java js json jsx kt \
    lock md mjs php ps1 py rb rs scss sh sql svelte swift toml ts tsx txt vue xml yaml yml";

/// Whether a span is so ordinary that any file could hold it, like `name` or `-p`.
pub fn is_plain_word(span: &str) -> bool {
    let is_lowercase = || span.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    span.len() < 3 || (span.as_bytes()[0].is_ascii_alphabetic() && is_lowercase())
}

/// Whether a span only names a thing, as opposed to using it with arguments, options or operators.
pub fn is_name(span: &str) -> bool {
    let name = span.trim_end_matches("()");
    let in_name = |c: char| c.is_alphanumeric() || "_.:-+<>".contains(c);
    !name.starts_with('-') && name.chars().all(in_name)
}

/// Whether a span is a dotted name like `os.rename`, which is more often a library's than the
/// project's own.
pub fn is_member(span: &str) -> bool {
    is_name(span) && span.contains('.') && !is_file(span)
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
    let in_path = |c: char| c.is_alphanumeric() || "/._-*~@[]<>".contains(c);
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
    4 * (start + end) >= span.len() + fix.len() && (span.contains(' ') || !fix.contains(span))
}
