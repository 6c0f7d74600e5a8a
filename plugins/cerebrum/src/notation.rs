//! The explicit notation, as in "Avoid text: `a` or `b` in `*.py`", and its limits.

use crate::inline::{Piece, pieces};

/// Longer spans are examples, not patterns.
pub const MAX_PATTERN_BYTES: usize = 500;
/// How many globs may follow a pattern.
pub const MAX_GLOBS: usize = 32;

/// An entry with this mark has no pattern, whatever its code spans look like.
pub const ADVICE: &str = "(advice)";

/// Says how a rule's code span is matched.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Regex,
    Path,
    Command,
    /// A span in prose, which may be code, a command or a file.
    Mention,
}

impl Kind {
    /// The word after "Avoid". The notation has none for a mention.
    pub fn label(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Regex => "regex",
            Self::Path => "path",
            Self::Command => "command",
            Self::Mention => "",
        }
    }
}

/// The kind that prose announces by ending in `Avoid text:` or the like, in any case or emphasis.
pub fn announced(prose: &str) -> Option<Kind> {
    let is_markup = |c: char| c.is_whitespace() || c == '*' || c == '_';
    let label = prose.trim_end_matches(is_markup);
    let label = label.strip_suffix([':', '：'])?;
    let words = label.rsplit(|c: char| !c.is_ascii_alphabetic());
    let mut words = words.filter(|word| !word.is_empty());
    let (noun, verb) = (words.next()?.trim_end_matches('s'), words.next()?);
    [Kind::Text, Kind::Regex, Kind::Path, Kind::Command]
        .into_iter()
        .find(|kind| kind.label().eq_ignore_ascii_case(noun))
        .filter(|_| verb.eq_ignore_ascii_case("avoid"))
}

/// Whether an entry has a rule in this notation.
pub fn is_in(entry: &str) -> bool {
    pieces(entry).any(|piece| piece.code.is_some() && announced(piece.prose).is_some())
}

/// Whether an entry's prose has [`ADVICE`], in any letter case.
pub fn is_advice(entry: &str) -> bool {
    let has_mark = |text: &str| {
        let mut starts = memchr::memchr_iter(b'(', text.as_bytes());
        starts.any(|at| {
            text.get(at..at + ADVICE.len())
                .is_some_and(|it| it.eq_ignore_ascii_case(ADVICE))
        })
    };
    has_mark(entry) && pieces(entry).any(|piece| has_mark(piece.prose))
}

/// Splits "`a` or `b` in `c`, `d`" into its two lists.
pub fn with_scope<'a, 'b>(pieces: &'a [Piece<'b>]) -> (&'a [Piece<'b>], &'a [Piece<'b>]) {
    let is_markup = |c: char| c.is_whitespace() || ",*".contains(c);
    let follows = |piece: &Piece, words: &[&str]| {
        let prose = piece.prose.trim_matches(is_markup);
        piece.code.is_some() && words.iter().any(|word| prose.eq_ignore_ascii_case(word))
    };
    let list = |pieces: &'a [Piece<'b>]| {
        let later = pieces[1..].iter().take(MAX_GLOBS);
        let listed = later.take_while(|piece| follows(piece, &["", "or", "and"]));
        pieces.split_at(1 + listed.count())
    };
    match list(pieces) {
        (spans, rest @ [next, ..]) if follows(next, &["in"]) => (spans, list(rest).0),
        (spans, _) => (spans, &[]),
    }
}
