//! The files that an earlier listing saw, so that a later one can leave them out.
//!
//! A cursor is a letter for its mode, and then a digest for each file. Asking for a file's time
//! costs several times as much as reading its name, so a long listing goes by name and inode alone.

use super::disk::Stamp;
use cap_std::fs::Metadata;
use rustc_hash::FxBuildHasher;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The most files of which every change is seen. `wit/plugin.wit` promises this number.
const FEW: usize = 500;
const BY_NAME: char = 'n';
const BY_VERSION: char = 'v';

/// 36 bits, as characters that JSON does not escape.
type Digest = [u8; 6];

pub struct Seen {
    /// What every digest begins with. A plugin does not know it, so it cannot put a file outside
    /// its grants into a cursor to learn whether that file exists.
    key: DefaultHasher,
    goes_by_name: bool,
    earlier: HashSet<Digest, FxBuildHasher>,
    names: Vec<Digest>,
    versions: Vec<Digest>,
}

/// A file's folder, name and inode.
type Listed<'a> = (&'a str, &'a str, u64);

impl Seen {
    pub fn new(cursor: &str, private_number: u64) -> Self {
        let digests = cursor.as_bytes().get(1..).unwrap_or_default().as_chunks().0;
        let mut key = DefaultHasher::new();
        key.write_u64(private_number);
        Self {
            key,
            goes_by_name: cursor.starts_with(BY_NAME),
            earlier: digests.iter().copied().collect(),
            names: Vec::with_capacity(digests.len() + FEW),
            versions: Vec::new(),
        }
    }

    /// Makes every file count as new if the earlier listing had another `context`, such as grants.
    pub(super) fn depends_on(&mut self, context: &str) {
        context.hash(&mut self.key);
    }

    /// Whether the name alone shows that the file was seen. If so, it is in the next cursor.
    pub(super) fn has_name(&mut self, file: Listed) -> bool {
        let digest = (self.goes_by_name).then(|| self.digest(file, ()));
        let known = digest.filter(|digest| self.earlier.contains(digest));
        self.names.extend(known);
        known.is_some()
    }

    /// Whether this version of the file was seen. Either way, it is in the next cursor.
    pub(super) fn has_version(&mut self, file: Listed, metadata: &Metadata) -> bool {
        let version = self.digest(file, Stamp::of(metadata));
        self.names.push(self.digest(file, ()));
        self.versions.push(version);
        self.earlier.contains(&version)
    }

    pub fn into_cursor(self) -> String {
        let (mode, digests) = match self.names.len() > FEW.min(self.versions.len()) {
            true => (BY_NAME, self.names),
            false => (BY_VERSION, self.versions),
        };
        format!(
            "{mode}{}",
            str::from_utf8(digests.as_flattened()).unwrap_or_default()
        )
    }

    fn digest(&self, (folder, name, inode): Listed, version: impl Hash) -> Digest {
        const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
        let mut hasher = self.key.clone();
        (version, inode).hash(&mut hasher);
        hasher.write(folder.as_bytes());
        hasher.write(name.as_bytes());
        let bits = hasher.finish();
        std::array::from_fn(|place| DIGITS[(bits >> (6 * place)) as usize % 64])
    }
}
