//! The parts of a prompt that are worth a search each.
//!
//! A long prompt is mostly pasted, and as a whole it resembles any long note a little. What the user
//! asks is at its start or its end, or in a question, and what they pasted may hold an error.

use crate::vocabulary::is_about_the_past;
use notes::cut;

/// A prompt up to this long is searched whole.
const PIECE_CHARS: usize = 300;
/// Of a longer prompt than twice this, only the two ends are looked at.
const END_BYTES: usize = 32 << 10;

pub struct Piece<'a> {
    pub text: &'a str,
    pub is_whole_prompt: bool,
}

pub fn of(prompt: &str) -> Vec<Piece<'_>> {
    let prompt = without_command(prompt.trim());
    if cut::first_chars(prompt, PIECE_CHARS).len() == prompt.len() {
        let (text, is_whole_prompt) = (prompt, true);
        return vec![Piece {
            text,
            is_whole_prompt,
        }];
    }
    let lines = cut::ends(prompt, END_BYTES).map(str::lines);
    let lines = Vec::from_iter(lines.into_iter().flatten().map(str::trim));
    let sentences = Vec::from_iter(lines.iter().flat_map(|line| sentences(line)));
    let is_error = |line: &&&str| {
        let start = cut::first_chars(line, 60).to_ascii_lowercase();
        ["error:", "error[", "exception:", "fatal:"]
            .iter()
            .any(|it| start.contains(it))
    };
    // In code, a `?` mostly follows a bracket.
    let asks =
        |it: &&&str| is_about_the_past(it) || (it.ends_with(['?', '？']) && !it.ends_with(")?"));
    let chosen = [
        sentences.first(),
        sentences.last(),
        sentences.iter().find(asks),
        sentences.iter().rfind(asks),
        lines.iter().find(is_error),
    ];
    let mut pieces = Vec::<Piece>::new();
    for text in chosen.into_iter().flatten() {
        let (text, is_whole_prompt) = (cut::beginning(text, PIECE_CHARS), false);
        if pieces.iter().all(|piece| piece.text != text) {
            pieces.push(Piece {
                text,
                is_whole_prompt,
            });
        }
    }
    pieces
}

/// The name of a slash command is no subject, though its arguments may be.
fn without_command(prompt: &str) -> &str {
    let (first, rest) = (prompt.split_once(char::is_whitespace)).unwrap_or((prompt, ""));
    let name = first.strip_prefix(['/', '$']);
    match name.is_some_and(|name| !name.contains(['/', '.'])) {
        true => rest.trim_start(),
        false => prompt,
    }
}

/// Those of a line's sentences that have words.
fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let mut before = ' ';
    let ends_sentence = move |c: char| {
        let follows_mark = ".?!".contains(std::mem::replace(&mut before, c));
        (follows_mark && c == ' ') || "。？！".contains(c)
    };
    let sentences = line.split_inclusive(ends_sentence).map(str::trim);
    sentences.filter(|it| !it.starts_with("```") && it.contains(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn texts(prompt: &str) -> Vec<&str> {
        of(prompt).into_iter().map(|piece| piece.text).collect()
    }

    #[test]
    fn a_long_prompt_gives_its_ends_its_questions_and_its_error() {
        let log = "  at handler (app.js:1)\r\n".repeat(50);
        let prompt = format!("It broke. Look:\n```\n{log}TypeError: x\n{log}```\nWhy? Fix it.");
        assert_eq!(
            texts(&prompt),
            ["It broke.", "Fix it.", "Why?", "TypeError: x"]
        );
        assert_eq!(texts("/review the cart"), ["the cart"]);
        assert_eq!(texts("/etc/hosts is wrong"), ["/etc/hosts is wrong"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn pieces_are_few_and_short(prompt in "(字{0,200}|word |\\. |\\? |\n|error: ){0,40}") {
            let texts = texts(&prompt);
            prop_assert!(texts.len() <= 5);
            prop_assert!(texts.iter().all(|text| text.chars().count() <= PIECE_CHARS));
        }
    }
}
