//! Finds a regular expression in text, with a bound on the work whoever wrote it.

use super::{budget::Budget, index::Index};
use cerebrum::{Regex, TOO_COMPLEX};
use memchr::{memchr, memmem};
use regex_automata::{Input, MatchError};

/// What compiling a regex is charged to the budget, in nanoseconds.
const COMPILING: usize = 300_000;

/// Calls `found` with the number of the text for each line of the `wanted` texts that matches.
pub fn find_regex(
    regex: &Regex,
    index: &Index,
    wanted: &[usize],
    budget: &Budget,
    mut found: impl FnMut(usize),
) -> Result<(), String> {
    let required = regex.required();
    if !required.iter().all(|bytes| index.contains(bytes, budget)) {
        return Ok(());
    }
    let may_match = |(_, text): &(usize, &[u8])| {
        let occurs = |bytes: &&[u8]| {
            budget.spend(200 + text.len() / 4) && memmem::find(text, bytes).is_some()
        };
        !text.is_empty() && required.iter().all(occurs) && budget.spend(3 * text.len())
    };
    let texts = wanted.iter().map(|at| (*at, index.texts[*at].as_bytes()));
    let mut texts = texts.filter(may_match).peekable();
    if texts.peek().is_none() || !budget.spend(COMPILING) {
        return Ok(());
    }
    let dfa = regex.compile()?;
    let mut cache = dfa.create_cache();
    let outcome = texts.try_for_each(|(number, text)| {
        let mut rest = Input::new(text).earliest(true);
        while let Some(hit) = dfa.try_search_fwd(&mut cache, &rest)? {
            found(number);
            let last = hit.offset() - 1;
            rest.set_start(memchr(b'\n', &text[last..]).map_or(text.len(), |at| last + at + 1));
        }
        Ok(())
    });
    // The search is charged for its worst case: each cached transition may have visited every NFA
    // state.
    budget.spend(cache.memory_usage() / 4 * dfa.get_nfa().states().len());
    outcome.map_err(|_: MatchError| TOO_COMPLEX.into())
}
