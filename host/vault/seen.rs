//! The files that an earlier listing saw, so that a later one can leave them out.
//!
//! A cursor is a letter for its mode, and then a digest for each file. Asking for a file's time
//! costs several times as much as reading its name, so a long listing goes by name and inode alone.

use super::disk::Stamp;
use cap_std::fs::Metadata;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// The most files of which every change is seen. `wit/plugin.wit` promises this number.
const FEW: usize = 500;
const BY_NAME: char = 'n';
const BY_VERSION: char = 'v';

/// 36 bits, as characters that JSON does not escape.
type Digest = [u8; 6];

pub struct Seen {
    /// Part of every digest. A plugin does not know it, so it cannot put a file outside its grants
    /// into a cursor to learn whether that file exists.
    key: u64,
    goes_by_name: bool,
    earlier: HashSet<Digest>,
    names: Vec<Digest>,
    versions: Vec<Digest>,
}

impl Seen {
    pub fn new(cursor: &str, key: u64) -> Self {
        let digests = cursor.as_bytes().get(1..).unwrap_or_default();
        Self {
            key,
            goes_by_name: cursor.starts_with(BY_NAME),
            earlier: digests.as_chunks().0.iter().copied().collect(),
            names: Vec::new(),
            versions: Vec::new(),
        }
    }

    /// Makes every file count as new if the earlier listing had another `context`, such as grants.
    pub(super) fn depends_on(&mut self, context: &str) {
        self.key = hash((self.key, context));
    }

    /// Whether the name alone shows that the file was seen. If so, it is in the next cursor.
    pub(super) fn has_name(&mut self, folder: &str, name: &str, inode: u64) -> bool {
        let digest = (self.goes_by_name).then(|| self.digest((folder, name, inode)));
        let known = digest.filter(|digest| self.earlier.contains(digest));
        self.names.extend(known);
        known.is_some()
    }

    /// Whether this version of the file was seen. Either way, it is in the next cursor.
    pub(super) fn has_file(
        &mut self,
        folder: &str,
        name: &str,
        inode: u64,
        file: &Metadata,
    ) -> bool {
        let version = self.digest((folder, name, Stamp::of(file)));
        self.names.push(self.digest((folder, name, inode)));
        self.versions.push(version);
        self.earlier.contains(&version)
    }

    pub fn into_cursor(self) -> String {
        let (mode, digests) = match self.names.len() > FEW.min(self.versions.len()) {
            true => (BY_NAME, self.names),
            false => (BY_VERSION, self.versions),
        };
        format!("{mode}{}", String::from_utf8_lossy(digests.as_flattened()))
    }

    fn digest(&self, parts: impl Hash) -> Digest {
        const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
        let bits = hash((self.key, parts));
        std::array::from_fn(|place| DIGITS[(bits >> (6 * place)) as usize % 64])
    }
}

fn hash(parts: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(parts)
}
