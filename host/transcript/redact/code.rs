//! Tells an expression from a literal, in places where either can stand.

use super::names::is_mentioned;
use super::pattern::Pattern;
use super::shapes::is_wordlike;
use super::text::{first_word, head, is_capitals, is_identifier, strip_any, words_of};
use super::words::{KEYWORDS, RECEIVERS};

/// Whether `line` starts with an expression. With `in_code`, any name is one.
pub fn is_expression(line: &str, in_code: bool) -> bool {
    // An object, a list, a closure, a slice's type, a lifetime, or one of YAML's tags.
    static STRUCTURE: Pattern = Pattern::starting(
        r#"&?[(\[{]+[)\]}]*[,;]?(?:\s|$)|\{{quote}\w+{quote}:|[(\[{]\w+[,:] |&?\[(?:u8|\][a-z]{4})|[&*](?:'\w+|mut|const) |!(?:ref|sub|getatt|secret|vault) "#,
    );
    static OPERATOR: Pattern =
        Pattern::starting(r" (?:=+|\|+|&&|\?+|[+*{]|=>|or|if|as)(?: |$)|[,;]$");
    if is_call(line) || STRUCTURE.matches(line) {
        return true;
    }
    let path = path(line);
    let rest = &line[path.len()..];
    if path.is_empty()
        || !(is_end(rest) || in_code && rest.starts_with([',', ';', ')']) && is_mentioned(path))
    {
        return false;
    }
    let without_sigil = path.trim_start_matches(['&', '$', '*', '!', '_']);
    let first = head(without_sigil, is_identifier);
    let is_member = path.contains(['.', ':', '>']);
    let endings = ["Str", "String", "Type", "Bytes", "Key", "Token"];
    let is_type =
        first.starts_with(char::is_uppercase) && endings.iter().any(|end| path.ends_with(end));
    // `password2` is a variable, and `hunter22` is not.
    let digits = path.bytes().rev().take_while(u8::is_ascii_digit).count();
    let is_variable = digits == 0 || digits == 1 && (is_member || is_mentioned(path));
    let is_operand = || first.split('_').all(is_wordlike) && OPERATOR.matches(rest);
    is_type
        || KEYWORDS.has(first) && (path.ends_with(first) || is_member)
        || RECEIVERS.has(first) && (is_member || rest.starts_with(' '))
        || is_variable && (in_code || is_member && is_mentioned(path) || is_operand())
}

/// Whether `line` starts with a call, a subscript or a generic type whose brackets are in order.
pub fn is_call(line: &str) -> bool {
    let callee = path(line);
    let arguments = line[callee.len()..].trim_start_matches(['!', ':']);
    let is_named = words_of(callee).any(|word| word.len() > if is_capitals(word) { 4 } else { 2 })
        || matches!(
            callee,
            "_" | "t" | "__" | "ENV" | "$_ENV" | "$_POST" | "$_GET"
        );
    is_named && is_bracketed(arguments)
}

/// The names at the start of `text`, with what joins them: `os.environ`, `$this->user`.
fn path(text: &str) -> &str {
    let mut rest = strip_any(text, &["&", "**", "*", "!!", "!", "...", "::"]).unwrap_or(text);
    rest = rest.strip_prefix(['$', '@', ':']).unwrap_or(rest);
    let mut end = 0;
    loop {
        let name = head(rest, is_identifier);
        let is_word = |piece| {
            is_wordlike(piece) || KEYWORDS.has(piece) || words_of(piece).any(|word| word.len() > 5)
        };
        if !name.starts_with(|c: char| !c.is_ascii_digit()) || !name.split('_').all(is_word) {
            return &text[..end];
        }
        end = text.len() - rest.len() + name.len();
        match strip_any(&rest[name.len()..], &[".", "::", "->", "?.", "!."]) {
            Some(next) => rest = next,
            None => return &text[..end],
        }
    }
}

/// Whether `text` starts with brackets that close where an expression can end, or on a later line.
fn is_bracketed(text: &str) -> bool {
    if !text.starts_with(['(', '[', '<', '{']) {
        return false;
    }
    let mut open = Vec::new();
    let loose = text.find([' ', '"', '\'']).unwrap_or(text.len());
    for (at, c) in text.char_indices() {
        open.extend("([<{".find(c));
        match ")]>}".find(c) {
            Some(kind) if open.last() == Some(&kind) => open.truncate(open.len() - 1),
            // An unmatched bracket may be a comparison, an arrow, or part of a string.
            Some(_) if c == '>' || at > loose => {}
            Some(_) => return false,
            None => {}
        }
        let rest = text[at + c.len_utf8()..].trim_start_matches(['?', '!']);
        if open.is_empty() && !rest.starts_with(['(', '[']) {
            let member = strip_any(rest, &[".", "->", "::"]).map(path);
            return is_end(rest) || member.is_some_and(|name| name.len() > 1);
        }
    }
    text.len() == 1 || text.trim_end().contains(", ") || text.ends_with(['(', '{', '[', ','])
}

/// Whether an expression can end before `rest`.
fn is_end(rest: &str) -> bool {
    let is_closing = |c| ",;:)]}?!\"'`.".contains(c);
    first_word(rest).chars().all(is_closing)
}
