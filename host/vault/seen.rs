//! The files that an earlier listing saw, so that a later one can leave them out.
//!
//! Asking for a file's time costs several times as much as reading its name. So a long listing goes
//! by name and inode alone, and does not even read a folder that has not changed.
//!
//! A cursor is a letter for its mode and a digest for each file. After that comes, for each folder
//! that need not be read again, a comma, that folder's digest, and those of its files.

use super::Stamp;
use cap_std::fs::Metadata;
use rustc_hash::FxBuildHasher;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The most files of which every change is seen. `wit/plugin.wit` promises this number.
const FEW: usize = 500;
const BY_NAME: char = 'n';
const BY_VERSION: char = 'v';

/// 36 bits, as characters that JSON does not escape.
type Digest = [u8; 6];

/// A file's folder, name and inode.
type Listed<'a> = (&'a str, &'a str, u64);

#[derive(Default)]
pub struct Seen {
    /// What every digest begins with. A plugin does not know it, so it cannot put a file outside
    /// its grants into a cursor to learn whether that file exists.
    key: DefaultHasher,
    goes_by_name: bool,
    /// The cursor's parts, by their first digests.
    earlier: HashMap<Digest, Vec<Digest>>,
    /// All digests in those parts. This is made when a file is first looked up.
    earlier_files: Option<HashSet<Digest, FxBuildHasher>>,
    folders: Vec<Vec<Digest>>,
    names: Vec<Digest>,
    versions: Vec<Digest>,
}

impl Seen {
    pub fn new(cursor: &str, private_number: u64) -> Self {
        let parts = cursor.get(1..).unwrap_or_default().split(',');
        let parts = parts.map(|part| part.as_bytes().as_chunks().0);
        let mut seen = Self {
            goes_by_name: cursor.starts_with(BY_NAME),
            earlier: (parts.filter_map(|part| Some((*part.first()?, part.into())))).collect(),
            ..Self::default()
        };
        seen.key.write_u64(private_number);
        seen
    }

    /// Makes every file count as new if the earlier listing had another `context`, such as grants.
    pub(super) fn depends_on(&mut self, context: &str) {
        context.hash(&mut self.key);
    }

    /// Whether this version of a folder was seen. If so, it is in the next cursor with its files.
    pub(super) fn has_folder(&mut self, folder: &str, stamp: Stamp) -> bool {
        let known = self.earlier.remove(&self.digest((folder, "", 0), stamp));
        known.map(|part| self.folders.push(part)).is_some()
    }

    /// Where the files that are seen next will begin, for [`Self::add_folder`].
    pub(super) fn place(&self) -> usize {
        self.names.len()
    }

    /// Records that the files since `place` are all that this version of a folder holds.
    pub(super) fn add_folder(&mut self, folder: &str, stamp: Stamp, place: usize) {
        let own = [self.digest((folder, "", 0), stamp)].into_iter();
        self.folders
            .push(own.chain(self.names.drain(place..)).collect());
    }

    /// Whether the name alone shows that the file was seen. If so, it is in the next cursor.
    pub(super) fn has_name(&mut self, file: Listed) -> bool {
        let digest = (self.goes_by_name).then(|| self.digest(file, ()));
        let known = digest.filter(|digest| self.was_seen(digest));
        self.names.extend(known);
        known.is_some()
    }

    /// Whether this version of the file was seen. Either way, it is in the next cursor.
    pub(super) fn has_version(&mut self, file: Listed, metadata: &Metadata) -> bool {
        let version = self.digest(file, Stamp::of(metadata));
        self.names.push(self.digest(file, ()));
        self.versions.push(version);
        self.was_seen(&version)
    }

    pub fn into_cursor(self) -> String {
        let (mode, parts) = match self.goes_by_name || self.versions.len() > FEW {
            true => (BY_NAME, [vec![self.names], self.folders].concat()),
            false => (BY_VERSION, vec![self.versions]),
        };
        let texts = parts
            .iter()
            .flat_map(|part| str::from_utf8(part.as_flattened()));
        format!("{mode}{}", Vec::from_iter(texts).join(","))
    }

    fn was_seen(&mut self, digest: &Digest) -> bool {
        let all = || HashSet::from_iter(Vec::from_iter(self.earlier.values().flatten().copied()));
        let known = self.earlier_files.get_or_insert_with(all);
        known.contains(digest)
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
