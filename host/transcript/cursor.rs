//! A place in a transcript, as text. Users' notes hold these, so version 1 never changes:
//!
//! `v1` is the beginning. `v1.OFFSET.LATEST.KEY[.KEY]...`, all in hexadecimal, lies after the
//! record that starts at byte OFFSET. LATEST is the greatest time up to there, in milliseconds.
//! The KEYs are the fingerprints of that record and of the last ones before it that gave an entry.

use std::{fmt, io};

/// A cursor keeps this many keys, so that its place is still found after a tool that shrinks
/// transcripts has dropped the last few records.
const KEYS: usize = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cursor {
    pub offset: u64,
    pub latest: u64,
    /// The fingerprints of the last records, newest first. At the beginning there are none.
    pub keys: Vec<u64>,
}

impl Cursor {
    pub fn parse(text: &str) -> io::Result<Self> {
        let mut fields = text.trim().split('.');
        let version = fields.next();
        let numbers: Result<Vec<_>, _> = fields.map(|hex| u64::from_str_radix(hex, 16)).collect();
        match (version, numbers.as_deref()) {
            (Some("" | "v1"), Ok([])) => Ok(Self::default()),
            (Some("v1"), Ok([offset, latest, keys @ ..])) if (1..=KEYS).contains(&keys.len()) => {
                Ok(Self {
                    offset: *offset,
                    latest: *latest,
                    keys: keys.to_vec(),
                })
            }
            _ => Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "the transcript cursor was edited, or comes from a newer vaulthook; \
                 restore it, or upgrade",
            )),
        }
    }

    pub fn advance(&mut self, offset: u64, key: u64, latest: u64) {
        self.offset = offset;
        self.latest = latest;
        self.keys.truncate(KEYS - 1);
        self.keys.insert(0, key);
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("v1")?;
        if !self.keys.is_empty() {
            write!(out, ".{:x}.{:x}", self.offset, self.latest)?;
        }
        self.keys.iter().try_for_each(|key| write!(out, ".{key:x}"))
    }
}

/// FNV-1a, spelled out because cursors and entry ids depend on its exact values.
pub fn fingerprint(bytes: impl AsRef<[u8]>) -> u64 {
    (bytes.as_ref().iter()).fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
