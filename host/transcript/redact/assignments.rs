//! Secrets that are known by their place: `password = "…"`, `--token …`, `Bearer …`, `user:…@host`.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::{memchr2_iter, memmem::Finder};

use super::tokens::{is_dashed, is_dotted, webhook};
use super::values::{Holds, credential, holds, is_placeholder, is_random, value};
use super::{Spans, run, run_back};

/// Longer names are cut to their end, and longer credentials in a URL are not looked for.
const LOOK: usize = 256;

static BEARER: LazyLock<Finder> = LazyLock::new(|| Finder::new("earer "));
static OPTION: LazyLock<Finder> = LazyLock::new(|| Finder::new(" -"));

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
        let (span, is_secret) = credential(text, at);
        keep(0, is_secret.then_some(span));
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
        return Some(credential(text, start));
    }
    let is_string = text[at] == b'=' && matches!(text.get(start), Some(b'"' | b'\''));
    let holds = holds(name).or_else(|| typed_name(lead).filter(|_| is_string))?;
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
