//! Tells whether bytes that are not whole words occur in a call, without a pass for each of them.

use super::budget::Budget;
use memchr::memmem;
use rustc_hash::FxHashMap;

/// The filter is built only after this many searches, which cost about as much as building it.
const SEARCHES_BEFORE_FILTER: usize = 12;

#[derive(Default)]
pub struct Fragments {
    known: FxHashMap<Vec<u8>, bool>,
    /// A Bloom filter with one bit for the hash of every four consecutive bytes in the texts.
    filter: Vec<u8>,
}

impl Fragments {
    /// Whether any of the texts contains the fragment. Answers are cached, so `texts` must be the
    /// same on every call.
    pub fn occurs(&mut self, fragment: &[u8], texts: &[&str], budget: &Budget) -> bool {
        if let Some(known) = self.known.get(fragment) {
            return *known;
        }
        if self.known.len() == SEARCHES_BEFORE_FILTER && self.filter.is_empty() {
            let size: usize = texts.iter().map(|text| text.len()).sum();
            self.filter = vec![0; (size / 8).clamp(1 << 10, 1 << 18).next_power_of_two()];
            for text in texts {
                bits(text.as_bytes(), self.filter.len())
                    .for_each(|(at, bit)| self.filter[at] |= bit);
            }
        }
        let passes = self.filter.is_empty()
            || bits(fragment, self.filter.len()).all(|(at, bit)| self.filter[at] & bit != 0);
        let holds = |text: &&str| {
            budget.spend(200 + text.len() / 4) && memmem::find(text.as_bytes(), fragment).is_some()
        };
        let occurs = passes && texts.iter().any(holds);
        // A search that ran out of budget is not cached, because rules with another budget may ask
        // again.
        if !budget.is_spent() {
            self.known.insert(fragment.to_vec(), occurs);
        }
        occurs
    }
}

fn bits(bytes: &[u8], size: usize) -> impl Iterator<Item = (usize, u8)> {
    bytes.array_windows().map(move |four| {
        let hash = u64::from(u32::from_le_bytes(*four)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((hash >> 32) as usize & (size - 1), 1 << (hash >> 61))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_filter_changes_no_answer() {
        let text: String = (0..300).map(|number| format!("<{}>", 7 * number)).collect();
        let (mut fragments, budget) = (Fragments::default(), Budget::from_millis(10));
        for number in 0..2000 {
            let found = fragments.occurs(format!("<{number}>").as_bytes(), &["", &text], &budget);
            assert_eq!(found, number % 7 == 0, "{number}");
        }
    }
}
