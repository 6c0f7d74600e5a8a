//! Splits prose into words and punctuation.

use super::cue::Cue;

#[derive(Clone, Copy)]
pub enum Lexeme {
    /// A word's hash, and what the word is taken for if the table does not list it.
    Word(u64, Unlisted),
    Mark(Cue),
}

#[derive(Clone, Copy)]
pub enum Unlisted {
    Word,
    /// A word whose English ending would make it this cue, if it were a verb.
    Verb(Cue),
    /// One character of a script other than Latin, where each counts as a word.
    Character,
}

pub fn lex(prose: &str, lexemes: &mut Vec<Lexeme>) {
    let mut rest = prose;
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        let spaced = || after.is_empty() || after.starts_with([' ', '\n', '*', '_', ')']);
        let mark = match c {
            ' ' => None,
            _ if letter(c).is_some() => {
                let (hash, after) = word(rest);
                let unlisted = match rest.as_bytes()[..rest.len() - after.len()] {
                    [.., b'e', b'd'] => Unlisted::Verb(Cue::Did),
                    [.., b'i', b'n', b'g'] => Unlisted::Verb(Cue::Using),
                    _ => Unlisted::Word,
                };
                // A date or a number says nothing about a span.
                lexemes.extend((!c.is_ascii_digit()).then_some(Lexeme::Word(hash, unlisted)));
                rest = after;
                continue;
            }
            _ if !c.is_ascii() && (c.is_alphabetic() || "✅✓❌✗🚫".contains(c)) => {
                lexemes.push(Lexeme::Word(c.into(), Unlisted::Character));
                None
            }
            '.' | '!' | '?' if spaced() => Some(Cue::Stop),
            ';' | '|' | '。' | '；' | '！' | '？' => Some(Cue::Stop),
            '\n' if begins_block(after) => Some(Cue::Stop),
            ',' | '，' => Some(Cue::Comma),
            '/' | '+' | '、' => Some(Cue::And),
            ':' | '：' => Some(Cue::Colon),
            '-' if spaced() => Some(Cue::Break),
            '—' | '–' | '→' | '⇒' | '>' => Some(Cue::Break),
            '(' | '（' => Some(Cue::Open),
            ')' | '）' => Some(Cue::Close),
            _ => None,
        };
        lexemes.extend(mark.map(Lexeme::Mark));
        rest = after;
    }
}

/// Whether a line is blank or a list item, either of which ends the sentence before it.
fn begins_block(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t']);
    ["- ", "* ", "\n"].iter().any(|it| line.starts_with(it))
}

/// The hash of the word that opens `text`, and what follows it. "Don't" is "dont", and
/// "no-op" and "main.rs" are one word each.
fn word(text: &str) -> (u64, &str) {
    let mix = |hash: u64, letter: u8| hash.wrapping_mul(257).wrapping_add(letter.into());
    let (mut hash, mut end) = (0, 0);
    loop {
        // Most letters are lower-case ASCII, which this loop hashes without decoding UTF-8.
        while let Some(byte @ b'a'..=b'z') = text.as_bytes().get(end) {
            (hash, end) = (mix(hash, *byte), end + 1);
        }
        let mut chars = text[end..].chars();
        let Some(c) = chars.next() else { break };
        let joins = matches!(c, '\'' | '’' | '-' | '.' | '_' | '\u{300}'..='\u{36f}');
        match letter(c) {
            Some(letter) => hash = mix(hash, letter),
            None if joins && chars.next().and_then(letter).is_some() => {}
            None => break,
        }
        end += c.len_utf8();
    }
    let (word, rest) = text.split_at(end);
    let is_abbreviated = |_: &&str| ["e.g", "i.e", "i.p.v", "bijv", "ej", "vs"].contains(&word);
    let after_dot = rest.strip_prefix('.').filter(is_abbreviated);
    (hash, after_dot.unwrap_or(rest))
}

/// Returns a Western European letter or a digit in lower case and without its accent.
fn letter(c: char) -> Option<u8> {
    match c {
        _ if c.is_ascii_alphanumeric() => Some(c.to_ascii_lowercase() as u8),
        '\u{c0}'..='\u{ff}' if c.is_alphabetic() => Some(notes::fold::base(c) as u8),
        _ => None,
    }
}
