//! Finds every place where a rule may apply, in one pass, and runs the rule there.

use std::sync::LazyLock;

use super::commands::{COMMANDS, Command};
use super::families::{FAMILIES, Family};
use super::hit::{Found, Hit};
use super::names::{Kind, STEMS};
use super::text::span_of;
use super::{Spans, commands, forms, keys, tables, tokens, urls};

/// How far a rule sees on each side of its clue, unless it finds a secret that goes further.
/// This keeps the scan linear, however many clues a line has.
const REACH: usize = 512;

#[derive(Clone, Copy)]
enum Rule {
    Name(Kind),
    Token(&'static Family),
    Command(&'static Command),
    One(fn(Hit<'_>) -> Option<&str>),
    Several(fn(Hit) -> Found),
}

impl Rule {
    fn apply(self, hit: Hit) -> Found {
        match self {
            Self::Name(kind) => forms::find(hit, kind),
            Self::Token(family) => tokens::find(hit, family).into(),
            Self::Command(command) => commands::find(hit, command).into(),
            Self::One(rule) => rule(hit).into(),
            Self::Several(rule) => rule(hit),
        }
    }
}

fn clues() -> Vec<(&'static str, Rule)> {
    let mut clues = Vec::new();
    let mut add =
        |words: &'static str, rule| clues.extend(words.split('|').map(|word| (word, rule)));
    (STEMS.iter()).for_each(|(kind, words)| add(words, Rule::Name(*kind)));
    (FAMILIES.iter()).for_each(|it| add(it.markers, Rule::Token(it)));
    (COMMANDS.iter()).for_each(|it| add(it.names, Rule::Command(it)));
    add("://", Rule::One(urls::password));
    add("@tcp(|@unix(|@(", Rule::One(urls::dsn_password));
    add(urls::WEBHOOKS, Rule::One(urls::webhook));
    add(keys::LABELS, Rule::Several(keys::armoured));
    add(keys::FIELDS, Rule::One(keys::field));
    add("data:", Rule::Several(tables::kubernetes_secret));
    clues
}

/// A hash table of the clues by their first three bytes, in any letter case. It takes far less
/// time to build than an automaton does, and the hook builds it on every export.
struct Index {
    /// For each hash, one more than the place of its first entry, or 0.
    first: Vec<u16>,
    /// A clue, its rule, and the link to the next entry with the same hash.
    entries: Vec<(&'static str, Rule, u16)>,
}

const HASH_BITS: u32 = 14;

fn hash(bytes: [u8; 4]) -> usize {
    let folded = u32::from_le_bytes(bytes) & 0x00df_dfdf;
    (folded.wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS)) as usize
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let (mut first, mut entries) = (vec![0; 1 << HASH_BITS], Vec::new());
    for (clue, rule) in clues() {
        let bytes = clue.as_bytes();
        // A clue of two bytes is entered once for each third byte from ` ` to `_`. That covers all of
        // printable ASCII, because the hash ignores the bit that tells the rest from these.
        for third in bytes.get(2).map_or(b' '..=b'_', |&third| third..=third) {
            let slot = &mut first[hash([bytes[0], bytes[1], third, 0])];
            entries.push((clue, rule, *slot));
            *slot = entries.len() as u16;
        }
    }
    Index { first, entries }
});

pub fn find_secrets(text: &str) -> Spans {
    let Index { first, entries } = &*INDEX;
    let first = &first[..1 << HASH_BITS];
    let (mut spans, mut done) = (Spans::new(), 0..0);
    for (at, &bytes) in text.as_bytes().array_windows().enumerate() {
        let mut link = first[hash(bytes)];
        while link != 0 {
            let (clue, rule, next) = entries[usize::from(link) - 1];
            link = next;
            let found = text.get(at..at + clue.len());
            let Some(clue) = found.filter(|found| found.eq_ignore_ascii_case(clue)) else {
                continue;
            };
            // A clue within a known secret is skipped, unless it is near the end and so may announce
            // the next one.
            if at < done.start || at + REACH / 8 >= done.end {
                for secret in secrets_at(text, clue, rule) {
                    let span = span_of(text, secret);
                    if span.end > done.end {
                        done = span.clone();
                    }
                    spans.push(span);
                }
            }
        }
    }
    spans
}

/// Applies the rule to the text around the clue. As long as what it finds runs up to the end of that
/// text, it is applied again to twice as much.
fn secrets_at<'a>(text: &'a str, clue: &'a str, rule: Rule) -> Vec<&'a str> {
    let at = span_of(text, clue);
    let start = text.ceil_char_boundary(at.start.saturating_sub(REACH));
    let (mut secrets, mut reach) = (Vec::new(), REACH);
    loop {
        let end = text.floor_char_boundary(at.end + reach);
        let found = rule.apply(Hit {
            text: &text[start..end],
            before: &text[start..at.start],
            clue,
            after: &text[at.end..end],
        });
        let is_near_edge = |last: &&str| span_of(text, last).end + REACH / 4 > end;
        let goes_on = found.is_cut_short || found.secrets.last().is_some_and(is_near_edge);
        if !found.secrets.is_empty() {
            secrets = found.secrets;
        }
        if !goes_on || end == text.len() {
            return secrets;
        }
        reach *= 2;
    }
}
