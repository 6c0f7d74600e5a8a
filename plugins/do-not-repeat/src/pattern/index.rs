//! Where the rules' words occur in a tool call. It is made in one pass, after which looking for a span
//! costs next to nothing, however long the call is.

use super::budget::Budget;
use super::fragments::Fragments;
use super::words::{hash, words};
use std::cell::RefCell;
use std::ops::Range;

/// Several texts, and chains of the places of words that have the same hash.
pub struct Index<'a> {
    pub texts: Vec<&'a str>,
    /// Where each text would begin if they were joined.
    starts: Vec<usize>,
    /// Far fewer words share a bit here than share a bucket.
    found: Bits,
    buckets: Vec<Bucket>,
    /// For each word, its offset and the index of the previous word in its bucket. Index 0 is a
    /// placeholder that ends a chain.
    words: Vec<(u32, u32)>,
    fragments: RefCell<Fragments>,
}

#[derive(Clone, Copy, Default)]
struct Bucket {
    last: u32,
    count: u32,
}

/// A set of hashes that can only err by holding one too many. Its length is a power of two.
struct Bits(Vec<u64>);

impl Bits {
    fn insert(&mut self, hash: usize) {
        let at = (hash / 64) & (self.0.len() - 1);
        self.0[at] |= 1 << (hash % 64);
    }

    fn has(&self, hash: usize) -> bool {
        self.0[(hash / 64) & (self.0.len() - 1)] & (1 << (hash % 64)) != 0
    }
}

impl<'a> Index<'a> {
    /// Only the words of `spans` can be looked up afterwards. To leave the others out keeps the index
    /// of a large write small enough for the processor's cache.
    pub fn new<'s>(texts: Vec<&'a str>, spans: impl Iterator<Item = &'s str>) -> Self {
        let wanted =
            Vec::from_iter(spans.flat_map(|span| words(span).map(|word| hash(span, word))));
        let mut buckets = vec![Bucket::default(); wanted.len().max(256).next_power_of_two()];
        let [mut filter, mut found] = [(); 2].map(|()| Bits(vec![0; buckets.len() / 4]));
        wanted.into_iter().for_each(|hash| filter.insert(hash));
        let mut chain = vec![(0, 0)];
        let (mut starts, mut start, mask) = (Vec::new(), 0, buckets.len() - 1);
        for text in &texts {
            starts.push(start);
            for word in words(text) {
                let place = (start + word.start) as u32;
                let hash = hash(text, word);
                if !filter.has(hash) {
                    continue;
                }
                found.insert(hash);
                let bucket = &mut buckets[hash & mask];
                chain.push((place, bucket.last));
                (bucket.last, bucket.count) = (chain.len() as u32 - 1, bucket.count + 1);
            }
            start += text.len();
        }
        Self {
            texts,
            starts,
            found,
            buckets,
            words: chain,
            fragments: RefCell::default(),
        }
    }

    fn bucket(&self, text: &str, word: Range<usize>) -> Bucket {
        self.buckets[hash(text, word) & (self.buckets.len() - 1)]
    }

    /// False if `span` cannot match, whether as text, as a command or as a path.
    pub fn may_hold(&self, span: &str) -> bool {
        // Only the words before a placeholder or a glob's wildcard must occur; 0xe2 starts `…`.
        // Options need not occur either, since `-rf` may be written `-fr`.
        let may_vary = |byte: u8| b"<*?[{\\".contains(&byte) || byte == 0xe2;
        let open = span.bytes().position(may_vary);
        let fixed = &span[..open.unwrap_or(span.len())];
        words(fixed).all(|word| {
            let optional = fixed[..word.start].ends_with('-') || Some(word.end) == open;
            optional || self.found.has(hash(fixed, word))
        })
    }

    /// Whether any text contains these bytes.
    pub fn contains(&self, fragment: &[u8], budget: &Budget) -> bool {
        (self.fragments.borrow_mut()).occurs(fragment, &self.texts, budget)
    }

    /// The offset in `phrase` of its rarest word, and the texts and offsets where that word may
    /// be, from last to first. `None` if it has no words.
    pub fn rarest(&self, phrase: &str) -> Option<(usize, impl Iterator<Item = (usize, usize)>)> {
        let buckets = words(phrase).map(|word| (word.start, self.bucket(phrase, word)));
        let (offset, bucket) = buckets.min_by_key(|(_, bucket)| bucket.count)?;
        let mut next = bucket.last;
        let places = std::iter::from_fn(move || {
            let place;
            (place, next) = (next != 0).then(|| self.words[next as usize])?;
            let place = place as usize;
            let text = self.starts.partition_point(|start| *start <= place) - 1;
            Some((text, place - self.starts[text]))
        });
        Some((offset, places))
    }
}
