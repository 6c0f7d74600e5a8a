//! What a program printed, in bounded memory, and as a plugin gets it.

use crate::text::printable;
use crate::transcript::Redactor;
use regex::Regex;
use std::collections::VecDeque;

/// So much is kept of the start, and again of the end. It is far more than a plugin gets, so that
/// secrets are found whole before the text is cut.
const KEPT_BYTES: usize = 1 << 20;
/// A plugin gets so much of the start, where a compiler's first error is, and again of the end,
/// where a test run's summary is.
const GIVEN_BYTES: usize = 32 << 10;
/// A terminal's sequences for colours and the cursor, for titles and links, and for character sets.
const ESCAPES: &str = r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|\(.)";
const GAP: &str = "\n[… left out …]\n";

#[derive(Default)]
pub struct Output {
    start: Vec<u8>,
    end: VecDeque<u8>,
    total: usize,
}

impl Output {
    /// Returns how many bytes have been printed in all.
    pub fn add(&mut self, bytes: &[u8]) -> usize {
        let (first, rest) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.start.len()));
        self.start.extend(first);
        self.end.extend(rest);
        self.end.drain(..self.end.len().saturating_sub(KEPT_BYTES));
        self.total += bytes.len();
        self.total
    }

    /// All of it, unless its middle was dropped.
    pub fn whole(self) -> Option<String> {
        (self.total <= 2 * KEPT_BYTES).then(|| self.text())
    }

    /// Without escapes and secrets, and with its middle left out if it is long.
    pub fn cleaned(self, redactor: &Redactor) -> String {
        let mut text = self.text();
        if text.contains('\x1b') {
            let escapes = Regex::new(ESCAPES).expect("it is a valid pattern");
            text = escapes.replace_all(&text, "").into();
        }
        // A progress bar redraws its line after a carriage return, and its words must stay apart.
        text = printable(&text.replace("\r\n", "\n").replace('\r', "\n"));
        redactor.redact(&mut text);
        if text.len() > 2 * GIVEN_BYTES {
            let [from, to] =
                [GIVEN_BYTES, text.len() - GIVEN_BYTES].map(|at| text.floor_char_boundary(at));
            text.replace_range(from..to, GAP);
        }
        text
    }

    fn text(mut self) -> String {
        if self.total > 2 * KEPT_BYTES {
            self.start.extend(GAP.as_bytes());
        }
        self.start.extend(self.end);
        String::from_utf8_lossy(&self.start).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn cleaned(bytes: &[u8], piece: usize) -> String {
        let mut output = Output::default();
        for piece in bytes.chunks(piece) {
            output.add(piece);
        }
        output.cleaned(&Redactor::new(&[]).unwrap())
    }

    #[test]
    fn escapes_go_whole() {
        let printed =
            b"\x1b[1;31merror\x1b(B\x1b[m in \x1b]8;;file:///a\x1b\\a.py\x1b]8;;\x07\r\n1%\r2%";
        assert_eq!(cleaned(printed, 3), "error in a.py\n1%\n2%");
    }

    #[test]
    fn a_long_output_keeps_its_start_and_its_end() {
        let printed = format!("first {} last", "é ".repeat(KEPT_BYTES));
        let text = cleaned(printed.as_bytes(), 4099);
        assert!(text.starts_with("first é") && text.ends_with("é  last"));
        assert_eq!(text.matches(GAP).count(), 1);
        assert!(text.len() < 2 * GIVEN_BYTES + 100);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn any_bytes_become_harmless_text_however_they_arrive(
            bytes in prop::collection::vec(prop::sample::select(b"\x1b[];0m\x07\\\r\na\xc3\xa9\xff\0".to_vec()), 0..40),
            piece in 1..9_usize,
        ) {
            let text = cleaned(&bytes, piece);
            prop_assert_eq!(&text, &cleaned(&bytes, 100));
            prop_assert_eq!(&text, &printable(&text));
        }
    }
}
