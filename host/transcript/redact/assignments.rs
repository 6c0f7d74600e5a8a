//! Secrets that are known by their place: `password = "…"`, `--token …`, `Bearer …`, `user:…@host`.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::{memchr2_iter, memmem::Finder};

use super::tokens::{is_dashed, is_dotted, webhook};
use super::{Spans, run, run_back};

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
/// Longer names are cut to their end, and longer credentials in a URL are not looked for.
const LOOK: usize = 256;

static BEARER: LazyLock<Finder> = LazyLock::new(|| Finder::new("earer "));
static OPTION: LazyLock<Finder> = LazyLock::new(|| Finder::new(" -"));

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Password,
    Key,
}

pub fn find(text: &str, spans: &mut Spans) {
    let text = text.as_bytes();
    let mut keep = |start: usize, span: Option<Range<usize>>| {
        spans.extend(span.map(|span| start + span.start..start + span.end));
    };
    let mut done = 0;
    for at in memchr2_iter(b'=', b':', text) {
        if text[at..].starts_with(b"://") {
            let rest = &text[at + 3..];
            keep(at + 3, url_password(rest).or_else(|| webhook(rest)));
        } else if at >= done
            && let Some((span, is_secret)) = assignment(text, at)
        {
            done = span.end;
            keep(0, is_secret.then_some(span));
        }
    }
    for at in BEARER.find_iter(text).map(|at| at + "earer ".len()) {
        keep(at, credential(&text[at..]));
    }
    for at in OPTION.find_iter(text) {
        keep(0, option(text, at + 1));
    }
}

/// The value assigned by the `=` or `:` at `at`, if the name suggests a secret, and whether it is one.
fn assignment(text: &[u8], at: usize) -> Option<(Range<usize>, bool)> {
    let before = &text[at.saturating_sub(LOOK)..at];
    let before = &before[..before.len() - run_back(before, |byte| b" \t\"'`\\]*".contains(&byte))];
    let (lead, name) = before.split_at(before.len() - run_back(before, is_dashed));
    let operator = match &text[at..] {
        [b'=', b'=', ..] | [b':', b':', ..] => return None,
        [b'=', b'>', ..] | [b':', b'=', ..] => 2,
        [b':', b'*', b'*', b' ', ..] => 3,
        _ => 1,
    };
    let start = at + operator + run(&text[at + operator..], |byte| b" \t".contains(&byte));
    if name.eq_ignore_ascii_case(b"authorization") {
        let start = start + run(&text[start..], |byte| b"\\\"'".contains(&byte));
        let scheme = run(&text[start..], |byte| byte.is_ascii_alphabetic());
        let has_scheme = text.get(start + scheme) == Some(&b' ');
        let start = start + if has_scheme { scheme + 1 } else { 0 };
        return Some((start..start + credential(&text[start..])?.end, true));
    }
    let holds = holds(name).or_else(|| typed_name(lead).filter(|_| text[at] == b'='))?;
    // In `NAME=word`, `--name=word`, `?name=word` and a line of YAML, a bare word is no variable.
    let is_tight = start == at + 1 && text[at] == b'=';
    let is_literal = match text[at] {
        b':' => lead
            .rsplit(|&byte| byte == b'\n')
            .next()
            .is_some_and(|indent| indent.iter().all(|byte| b" \t-".contains(byte))),
        _ => {
            let is_capitals = !name.iter().any(u8::is_ascii_lowercase);
            let is_setting = matches!(lead.last(), None | Some(b'?' | b'&' | b';' | b'\n' | b'.'));
            is_tight && (is_capitals || is_setting || name.starts_with(b"--"))
        }
    };
    Some(value(text, start, holds, is_literal))
}

/// The name in `password: str = …`, given all that comes before the type.
fn typed_name(lead: &[u8]) -> Option<Holds> {
    let lead = lead
        .strip_suffix(b"&")
        .unwrap_or(lead)
        .strip_suffix(b": ")?;
    holds(&lead[lead.len() - run_back(lead, is_dashed)..])
}

/// The secret in `--password VALUE` or `-u user:password`.
fn option(text: &[u8], at: usize) -> Option<Range<usize>> {
    let name = &text[at..at + run(&text[at..], is_dashed)];
    let start = at + name.len() + 1;
    if text.get(start - 1) != Some(&b' ') {
        return None;
    }
    if name == b"-u" || name == b"--user" {
        let start = start + run(&text[start..], |byte| b"\"'".contains(&byte));
        let colon = start + run(&text[start..], |byte| is_dotted(byte) || byte == b'@');
        let line = text[at.saturating_sub(LOOK)..at].windows(5);
        let is_login =
            text.get(colon) == Some(&b':') && line.into_iter().any(|word| word == b"curl ");
        let (span, is_secret) = is_login.then(|| value(text, colon + 1, Holds::Password, true))?;
        return is_secret.then_some(span);
    }
    let (span, is_secret) = value(text, start, holds(name.strip_prefix(b"--")?)?, false);
    (is_secret && text[span.start] != b'-').then_some(span)
}

fn holds(name: &[u8]) -> Option<Holds> {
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
fn value(text: &[u8], start: usize, holds: Holds, is_literal: bool) -> (Range<usize>, bool) {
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
        byte.is_ascii_alphanumeric() || b"_.?".contains(&byte)
    });
    if let [b'(' | b'[' | b'<' | b'{', ..]
    | [b':', b':', ..]
    | [b'!', b'(', ..]
    | [b'-', b'>', ..] = rest[name..]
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

fn is_placeholder(value: &[u8]) -> bool {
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
fn is_random(value: &[u8]) -> bool {
    let count = |class: fn(&u8) -> bool| value.iter().filter(|byte| class(byte)).count();
    let (digits, capitals) = (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase));
    let letters = count(u8::is_ascii_alphabetic);
    let is_mixed = value.len() >= 20 && capitals * 4 >= letters && capitals * 4 <= letters * 3;
    value.len() >= 8
        && !value.contains(&b' ')
        && letters > 0
        && (digits >= 3 || digits > 0 && value.len() >= 16 && !value.contains(&b'_') || is_mixed)
}

/// The token or base64 with which `text` starts, after `Bearer` or `Basic`.
fn credential(text: &[u8]) -> Option<Range<usize>> {
    let length = run(text, |byte| is_dotted(byte) || b"+/=~|".contains(&byte));
    let word = &text[..length - run_back(&text[..length], |byte| byte == b'.')];
    let capitals = word.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    let is_base64 = word.len() >= 12
        && word.len() % 4 == 0
        && (4..word.len() - 3).contains(&capitals)
        && !word.contains(&b'_');
    (is_random(word) || is_base64).then_some(0..word.len())
}

/// The password in what follows a `://`.
fn url_password(text: &[u8]) -> Option<Range<usize>> {
    let text = &text[..text.len().min(LOOK)];
    let authority = &text[..run(text, |byte| {
        !byte.is_ascii_whitespace() && !b"/\"'`<>,".contains(&byte)
    })];
    let end = authority.iter().rposition(|&byte| byte == b'@')?;
    let Some(colon) = authority[..end].iter().position(|&byte| byte == b':') else {
        return (end >= 20 && is_random(&authority[..end])).then_some(0..end);
    };
    let password = &authority[colon + 1..end];
    (password.len() < 4 || !is_placeholder(password) || password.eq_ignore_ascii_case(b"secret"))
        .then_some(colon + 1..end)
}
