//! Splits text into the words of the index. This is the one loop that reads all of a large edit,
//! so it works on bit masks, where a byte-by-byte scan would mispredict twice for each word.

use std::ops::Range;

const BLOCK: usize = u64::BITS as usize;

/// A word is a run of ASCII letters, digits and `_`, or any one character outside ASCII.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let (mut base, mut next_base, mut in_word, mut starts) = (0, 0, 0_u64, 0_u64);
    std::iter::from_fn(move || {
        while starts == 0 {
            let block = bytes.get(next_base..)?.chunks(BLOCK).next()?;
            let carried = in_word >> (BLOCK - 1);
            in_word = mask(block, is_in_word);
            starts = in_word & !(in_word << 1 | carried);
            if !block.is_ascii() {
                starts |= mask(block, |byte| byte >= 0xc0);
            }
            (base, next_base) = (next_base, next_base + BLOCK);
        }
        let offset = starts.trailing_zeros();
        starts &= starts - 1;
        let start = base + offset as usize;
        let mut end = start + (in_word >> offset).trailing_ones() as usize;
        if end == start {
            end += bytes[start].leading_ones() as usize;
        } else if end == next_base {
            end += bytes[end..].iter().take_while(|b| is_in_word(**b)).count();
        }
        Some(start..end)
    })
}

fn is_in_word(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | (byte == b'_')
}

/// Returns a bit for each byte that passes the test. The tests run in a loop that can be
/// vectorised, and one multiplication packs eight of their results into a byte.
fn mask(block: &[u8], test: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; BLOCK];
    for (flag, byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(test(*byte));
    }
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    (flags.as_chunks().0.iter().rev()).fold(0, |mask, eight| mask << 8 | gather(eight))
}

/// Hashes a word by its length and its first and last eight bytes, so that any word takes the same
/// time.
pub fn hash(text: &str, word: Range<usize>) -> usize {
    let (from, length) = (&text.as_bytes()[word.start..], word.len());
    let head = match from.first_chunk() {
        Some(eight) => u64::from_le_bytes(*eight),
        None => (from.iter().rev()).fold(0, |head, byte| head << 8 | u64::from(*byte)),
    };
    let tail = from[..length].last_chunk();
    let tail = tail.map_or(0, |eight| u64::from_le_bytes(*eight));
    let head = head & u64::MAX >> (64 - 8 * length.min(8));
    let mix = |value: u64| (value ^ value >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(head) ^ tail ^ length as u64) >> 32) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn words_are_the_same_wherever_they_stand(
            expected in prop::collection::vec("[azAZ09_]{1,9}|a{60,140}|[é中😀]", 0..30),
            gap in "[ @\\[`{/:\n]{1,3}",
        ) {
            let text = expected.join(&gap);
            let found: Vec<_> = words(&text).map(|word| (&text[word.clone()], hash(&text, word))).collect();
            let alone: Vec<_> = expected.iter().map(|word| (&**word, hash(word, 0..word.len()))).collect();
            prop_assert_eq!(found, alone);
        }
    }
}
