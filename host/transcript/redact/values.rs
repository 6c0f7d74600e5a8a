//! Tells a secret value from a variable, a placeholder or a word of prose.

use std::ops::Range;

use super::tokens::{is_dashed, is_dotted};
use super::{run, run_back};

/// Endings of names whose value can be any word.
const PASSWORDS: [&str; 7] = [
    "password",
    "passwd",
    "passphrase",
    "_pass",
    "_pwd",
    "wachtwoord",
    "secret",
];
/// Endings of names that code also uses for other things, so that the value must look random.
const KEYS: [&str; 18] = [
    "token",
    "apikey",
    "api_key",
    "accesskey",
    "access_key",
    "secretkey",
    "secret_key",
    "privatekey",
    "private_key",
    "accountkey",
    "signing_key",
    "encryption_key",
    "master_key",
    "key_base",
    "key_data",
    "credential",
    "credentials",
    "auth",
];
/// Values that describe a password instead of being one.
const DESCRIPTIONS: [&str; 16] = [
    "string",
    "number",
    "boolean",
    "bytes",
    "true",
    "false",
    "null",
    "none",
    "undefined",
    "required",
    "optional",
    "text",
    "hidden",
    "password",
    "secret",
    "unknown",
];

/// What a name says about its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Password,
    Key,
}

pub fn holds(name: &[u8]) -> Option<Holds> {
    let same = |(&byte, expected): (&u8, u8)| {
        byte.to_ascii_lowercase() == expected || byte == b'-' && expected == b'_'
    };
    let ends_in = |ending: &&str| {
        name.len() >= ending.len() && name.iter().rev().zip(ending.bytes().rev()).all(same)
    };
    if PASSWORDS.iter().any(ends_in) {
        Some(Holds::Password)
    } else {
        let is_key = KEYS.iter().any(ends_in) || name.ends_with(b"_KEY") || name == b"Pwd";
        is_key.then_some(Holds::Key)
    }
}

/// The value that starts at `start`, without its quotes, and whether it is a secret.
pub fn value(text: &[u8], start: usize, holds: Holds, is_literal: bool) -> (Range<usize>, bool) {
    let rest = &text[start..];
    if let Some(span) = quoted(rest) {
        let value = &rest[span.clone()];
        let is_sentence = value.contains(&b' ') && !value[0].is_ascii_lowercase();
        let is_secret = !is_placeholder(value)
            && match holds {
                Holds::Password => !is_sentence,
                Holds::Key => is_random(value),
            };
        // What is not a secret may hold further assignments.
        let end = if is_secret { span.end } else { span.start };
        return (start + span.start..start + end, is_secret);
    }
    let name = run(rest, |byte| {
        byte.is_ascii_alphanumeric() || b"_.?&".contains(&byte)
    });
    if let [b'(' | b'[' | b'<' | b'{', ..]
    | [b':', b':', ..]
    | [b'!', b'(', ..]
    | [b'-', b'>', ..]
    | [b' ', b'=', b' ', ..]
    | [b':', b'/', b'/', ..] = rest[name..]
    {
        return (start..start + name, false);
    }
    let ends_value = |byte: u8| byte.is_ascii_whitespace() || b"\"'`\\,;)}]".contains(&byte);
    let starts_parameter = |at: usize| {
        rest[at] == b'&' && rest.get(at + 1 + run(&rest[at + 1..], is_dashed)) == Some(&b'=')
    };
    let end = (0..rest.len()).find(|&at| ends_value(rest[at]) || starts_parameter(at));
    let length = end.unwrap_or(rest.len());
    let value = &rest[..length - run_back(&rest[..length], |byte| byte == b'.')];
    let ends_line = matches!(rest.get(length), None | Some(b'\r' | b'\n'));
    let is_literal =
        is_literal && (ends_line || text[..start].ends_with(b"=") || text[..start].ends_with(b":"));
    let is_secret = !is_placeholder(value)
        && !is_variable(value, is_literal)
        && (holds == Holds::Password || is_random(value));
    (start..start + value.len(), is_secret)
}

/// The inside of the string on one line with which `text` starts. Its quotes may be escaped.
fn quoted(text: &[u8]) -> Option<Range<usize>> {
    let quote = match text {
        [b'\\', b'"', ..] => &text[..2],
        [b'"' | b'\'' | b'`', ..] => &text[..1],
        _ => return None,
    };
    let mut at = quote.len();
    while !text.get(at..)?.starts_with(quote) {
        at += match text.get(at)? {
            b'\n' => return None,
            b'\\' => 2,
            _ => 1,
        };
    }
    Some(quote.len()..at)
}

pub fn is_placeholder(value: &[u8]) -> bool {
    let is_reference = match value {
        [b'$', b'{' | b'(', ..] | [b'%', b'(', ..] | [b'~' | b'.', b'/', ..] => true,
        [b'$', name @ ..] => name
            .iter()
            .all(|&byte| byte.is_ascii_alphabetic() || b"_:.".contains(&byte)),
        [b'/', path @ ..] => path.contains(&b'/') && !is_random(value),
        [b'<', .., b'>'] | [b'{', .., b'}'] | [b'[', .., b']'] | [b'%', .., b'%'] => true,
        _ => false,
    };
    is_reference
        || value.len() < 4
        || value.iter().all(|byte| b"*xX.".contains(byte))
        || DESCRIPTIONS
            .iter()
            .any(|word| value.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether a bare value reads as code or prose: `new_password`, `self.pw2`, `&mut`, `don’t`.
fn is_variable(value: &[u8], is_literal: bool) -> bool {
    let value = &value[run(value, |byte| b"&*!@:".contains(&byte))..];
    let is_wordy =
        |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii() || b"_.?:*-".contains(byte);
    let is_member = |name: &[u8]| {
        name.len() < 24
            && name.first().is_some_and(u8::is_ascii_alphabetic)
            && name.iter().all(|&byte| is_dashed(byte))
    };
    if value.contains(&b'.') && value.split(|&byte| byte == b'.').all(is_member) {
        return true;
    }
    let names_itself = holds(value).is_some() && value.contains(&b'_');
    let is_type = value.first().is_some_and(u8::is_ascii_uppercase) && value.ends_with(b"String")
        || value.ends_with(b"Str");
    value.iter().all(is_wordy) && (!is_literal || names_itself || is_type)
}

/// One word that nobody would choose as a name.
pub fn is_random(value: &[u8]) -> bool {
    let count = |class: fn(&u8) -> bool| value.iter().filter(|byte| class(byte)).count();
    let (digits, capitals) = (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase));
    let letters = count(u8::is_ascii_alphabetic);
    let is_mixed = value.len() >= 20 && capitals * 4 >= letters && capitals * 4 <= letters * 3;
    value.len() >= 8
        && !value.contains(&b' ')
        && letters > 0
        && (digits >= 3 || digits > 0 && value.len() >= 16 && !value.contains(&b'_') || is_mixed)
}

/// The word that starts at `start`, after `Bearer` or `Basic`, and whether it is a token or base64.
pub fn credential(text: &[u8], start: usize) -> (Range<usize>, bool) {
    let text = &text[start..];
    let length = run(text, |byte| is_dotted(byte) || b"+/=~|".contains(&byte));
    let word = &text[..length - run_back(&text[..length], |byte| byte == b'.')];
    let capitals = word.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    let is_base64 = word.len() >= 12
        && word.len().is_multiple_of(4)
        && (4..word.len() - 3).contains(&capitals)
        && !word.contains(&b'_');
    let is_call = text.get(length) == Some(&b'(');
    (
        start..start + word.len(),
        !is_call && (is_random(word) || is_base64),
    )
}
