//! The regular expressions that a rule may hold: those whose work can be bounded.

use regex_automata::hybrid::dfa::DFA;
use regex_automata::{MatchKind, nfa::thompson, util::prefilter::Prefilter};
use regex_syntax::hir::{Hir, HirKind};
use regex_syntax::{Error, ParserBuilder};

pub const TOO_COMPLEX: &str = "the regex is too complex; use fewer or smaller repetitions";

/// A regex that has been parsed, but not yet compiled.
pub struct Regex(Hir);

impl Regex {
    pub fn new(source: &str) -> Result<Self, String> {
        let parse = |source: &str, unicode| {
            let mut parser = ParserBuilder::new();
            parser
                .unicode(unicode)
                .utf8(false)
                .multi_line(true)
                .crlf(true)
                .nest_limit(32);
            parser.build().parse(source).map_err(|error| match error {
                Error::Parse(error) => format!("bad regex: {}", error.kind()),
                _ => r"bad regex: \p{..} is not supported, nor (?i) beside a class of non-ASCII characters".into(),
            })
        };
        // Unicode mode is tried second, because only a class such as `[—–]` needs it. In that mode
        // `\w` and the like are rewritten to ASCII, as the Unicode tables are not compiled in.
        let hir = parse(source, false).or_else(|_| parse(&with_ascii_classes(source), true))?;
        if hir.properties().minimum_len() == Some(0) {
            return Err("the regex matches empty text, and so every call".into());
        }
        Ok(Self(hir))
    }

    /// Literals that every match contains.
    pub fn required(&self) -> Vec<&[u8]> {
        required(&self.0)
    }

    /// Builds a lazy DFA. It gives up when its cache is full instead of clearing it, which bounds
    /// the work of a search.
    pub fn compile(&self) -> Result<DFA, String> {
        let limits = (thompson::Config::new().utf8(false))
            .which_captures(thompson::WhichCaptures::None)
            .nfa_size_limit(Some(64 << 10));
        let mut compiler = thompson::Compiler::new();
        let nfa = compiler.configure(limits).build_from_hir(&self.0);
        let prefilter = Prefilter::from_hir_prefix(MatchKind::LeftmostFirst, &self.0);
        let config = (DFA::config().cache_capacity(512 << 10))
            .minimum_cache_clear_count(Some(0))
            .prefilter(prefilter);
        let nfa = nfa.map_err(|_| TOO_COMPLEX)?;
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa);
        Ok(dfa.map_err(|_| TOO_COMPLEX)?)
    }
}

fn required(hir: &Hir) -> Vec<&[u8]> {
    match hir.kind() {
        HirKind::Literal(literal) => vec![&literal.0],
        HirKind::Capture(capture) => required(&capture.sub),
        HirKind::Repetition(repetition) if repetition.min > 0 => required(&repetition.sub),
        HirKind::Concat(parts) => parts.iter().flat_map(required).collect(),
        _ => Vec::new(),
    }
}

fn with_ascii_classes(source: &str) -> String {
    let classes = [
        (r"\b", r"(?-u:\b)"),
        (r"\d", "[[:digit:]]"),
        (r"\s", "[[:space:]]"),
        (r"\w", "[[:word:]]"),
        (r"\D", "[[:^digit:]]"),
        (r"\S", "[[:^space:]]"),
        (r"\W", "[[:^word:]]"),
    ];
    let rewrite = |part: &str| {
        (classes.iter()).fold(part.to_owned(), |part, (from, to)| part.replace(from, to))
    };
    let parts: Vec<_> = source.split(r"\\").map(rewrite).collect();
    parts.join(r"\\")
}
