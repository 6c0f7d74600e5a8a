//! The user's files as one run of one plugin sees them: only where granted, and with its own
//! writes held back. Knows nothing of WebAssembly.

mod absolute;
mod braces;
mod disk;
mod exclusion;
mod glob;
mod grants;
mod listing;
mod path;
mod roots;
mod seen;
mod spellings;
mod staging;
mod stamp;
mod temporary;
#[cfg(test)]
mod tests;
mod writing;

pub use braces::expand_braces;
pub use exclusion::Exclusion;
pub use glob::{Glob, foreign_syntax, wildcard_matches};
pub use grants::{Access, Grants, Patterns, Uncovered};
pub use listing::Guide;
pub use path::VaultPath;
pub use roots::{MAIN_MOUNT, PROJECT_MOUNT, Roots, protected_names};
pub use seen::Seen;
pub use staging::{Staged, commit};
pub use stamp::Stamp;
pub use temporary::remove_abandoned;

use crate::system::disk::is_evicted;
use crate::text::{folded, one_line};
use cap_std::fs::{Dir, Metadata};
use grants::Excluded;
use jiff::Timestamp;
use roots::Root;
use spellings::Spellings;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Debug)]
pub enum Error {
    Denied(String),
    NotFound(String),
    TooLarge(String),
    Other(String),
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Denied(text) | Self::NotFound(text) | Self::TooLarge(text) | Self::Other(text)) =
            self;
        text.fmt(f)
    }
}

impl std::error::Error for Error {}

pub struct FileInfo {
    pub path: VaultPath,
    pub size: u64,
    pub modified_unix_ms: u64,
    pub stamp: Stamp,
}

/// The default reaches nothing.
#[derive(Default)]
pub struct Vault {
    roots: Roots,
    grants: Grants,
    read_exclusions: Excluded,
    write_exclusions: Excluded,
    /// Whether new files are for the user alone.
    is_private: bool,
    /// The most bytes in one read, and in all writes together.
    byte_limit: usize,
    opened_roots: HashMap<Option<String>, Arc<Root>>,
    /// The last folder stays open, because a plugin that reads many notes reads them folder by folder.
    last_folder: Option<(PathBuf, Dir)>,
    /// The version in which the plugin first saw each file that it may write. Like `staged`, this
    /// goes by [`Place::key`].
    first_seen: HashMap<PathBuf, Option<Stamp>>,
    spellings: Spellings,
    seen_bytes: usize,
    staged: BTreeMap<PathBuf, Staged>,
}

/// A path that has passed the checks.
struct Place {
    path: VaultPath,
    root: Arc<Root>,
    absolute: PathBuf,
    /// The same for all paths to one file: through two mounts, or in another letter case.
    key: PathBuf,
}

impl Vault {
    pub fn new(roots: Roots, mut grants: Grants, byte_limit: usize) -> Self {
        if roots.folder(Some(MAIN_MOUNT)).is_some() {
            grants.read.extend_to_main_checkout();
        }
        Self {
            read_exclusions: Excluded::new(&grants.read, &roots),
            write_exclusions: Excluded::new(&grants.write, &roots),
            roots,
            grants,
            byte_limit,
            ..Self::default()
        }
    }

    pub fn locate(&mut self, path: &str) -> Result<PathBuf, Error> {
        Ok(self.check(path, Access::Read)?.absolute)
    }

    pub fn stat(&mut self, path: &str) -> Result<FileInfo, Error> {
        let place = self.check(path, Access::Read)?;
        if let Some(staged) = self.staged.get(&place.key) {
            return Ok(FileInfo::staged(staged));
        }
        let (_, metadata) = self.open(&place)?;
        Ok(FileInfo::of(place.path, &metadata))
    }

    /// Up to `length` bytes from `offset`.
    pub fn read(&mut self, path: &str, offset: u64, length: u64) -> Result<Vec<u8>, Error> {
        let place = self.check(path, Access::Read)?;
        self.content(&place, offset, length)
    }

    /// Checks a path against the grants. Every call that takes a path goes through here.
    fn check(&mut self, path: &str, access: Access) -> Result<Place, Error> {
        let path = VaultPath::on_this_system(path).map_err(|fault| malformed(path, fault))?;
        let (mount, relative) = path.split();
        let verb = match access {
            Access::Read => "read",
            Access::Write => "write",
        };
        let root = match self.root(mount) {
            // No list of grants names this mount, so its absence must not pass for a missing grant.
            Err(absent) if mount == Some(MAIN_MOUNT) => return Err(absent),
            root => root,
        };
        let denied = |reason| Err(Error::Denied(reason));
        let is_read_only = access == Access::Write && mount == Some(PROJECT_MOUNT);
        let is_protected = match &root {
            Ok(root) => root.protects(relative),
            Err(_) => roots::has_protected_name(&folded(relative)),
        };
        // A wider grant would not help here, so the message must not ask for one.
        if is_protected {
            return denied(format!("`{path}` is protected: no grant can {verb} it"));
        }
        if is_read_only || !self.grants.includes(access, &path) {
            let by_name = access == Access::Write && grants::is_instructions(path.file_name());
            let by_name = if by_name { " by name" } else { "" };
            return denied(format!("no `{verb}` grant covers `{path}`{by_name}"));
        }
        let root = root?;
        let excluded = match access {
            Access::Read => &self.read_exclusions,
            Access::Write => &self.write_exclusions,
        };
        if excluded.holds(&root.folder, relative) {
            return denied(format!(
                "a `!` pattern keeps `{path}` out of the `{verb}` grant"
            ));
        }
        let absolute = root.folder.join(relative);
        Ok(Place {
            key: self.spellings.first_of(&absolute).into(),
            path,
            root,
            absolute,
        })
    }

    fn root(&mut self, mount: Option<&str>) -> Result<Arc<Root>, Error> {
        let key = mount.map(str::to_owned);
        if let Some(root) = self.opened_roots.get(&key) {
            return Ok(root.clone());
        }
        let name = mount.unwrap_or_default();
        let absent = || Error::NotFound(format!("this session has no `@{name}`"));
        let root = Arc::new(self.roots.get(mount).ok_or_else(absent)?);
        Ok(self.opened_roots.entry(key).or_insert(root).clone())
    }

    /// Opens the file on disk, and remembers which version it was if the plugin could replace it.
    fn open(&mut self, place: &Place) -> Result<(File, Metadata), Error> {
        let opened =
            (self.folder(place)).and_then(|folder| disk::open_file(folder, place.path.file_name()));
        let writable = self.grants.includes(Access::Write, &place.path);
        let opened = opened.map_err(|error| io_failure(&place.path, &error));
        let stamp = match &opened {
            Ok((file, _)) if !writable && is_evicted(file) => {
                return Err(io_failure(&place.path, &disk::evicted()));
            }
            Ok((_, metadata)) => Some(Stamp::of(metadata)),
            Err(Error::NotFound(_)) => None,
            Err(_) => return opened,
        };
        if writable && !self.first_seen.contains_key(&place.key) {
            self.seen_bytes += place.key.as_os_str().len() + size_of::<(PathBuf, Stamp)>();
            if self.seen_bytes > self.byte_limit {
                return Err(self.too_large("the list of the files that it looked at is"));
            }
            self.first_seen.insert(place.key.clone(), stamp);
            self.spellings.add(&place.key);
        }
        opened
    }

    fn folder(&mut self, place: &Place) -> io::Result<&Dir> {
        let wanted = place.absolute.parent().unwrap_or(&place.absolute);
        let folder = match self.last_folder.take() {
            Some(last) if last.0.as_os_str() == wanted.as_os_str() => last,
            _ => {
                let opened = disk::open_folder(&place.root.folder, place.path.folder(), false)?;
                (wanted.into(), opened)
            }
        };
        Ok(&self.last_folder.insert(folder).1)
    }

    fn content(&mut self, place: &Place, offset: u64, length: u64) -> Result<Vec<u8>, Error> {
        if let Some(Staged { content, .. }) = self.staged.get(&place.key) {
            let within = |offset: u64| offset.min(content.len() as u64) as usize;
            return Ok(content[within(offset)..within(offset.saturating_add(length))].to_vec());
        }
        let (mut file, metadata) = self.open(place)?;
        let length = length.min(metadata.len().saturating_sub(offset));
        if length > self.byte_limit as u64 {
            return Err(self.too_large(&format!("`{}` is", place.path)));
        }
        let mut content = Vec::with_capacity(length as usize);
        let mut read = || {
            if offset > 0 && length > 0 {
                file.seek(io::SeekFrom::Start(offset))?;
            }
            (&mut file).take(length).read_to_end(&mut content)
        };
        read().map_err(|error| io_failure(&place.path, &error))?;
        Ok(content)
    }

    fn too_large(&self, subject: &str) -> Error {
        let limit = self.byte_limit >> 20;
        Error::TooLarge(format!(
            "{subject} larger than the plugin's `memory-mb` of {limit}"
        ))
    }
}

impl FileInfo {
    fn of(path: VaultPath, file: &Metadata) -> Self {
        let stamp = Stamp::of(file);
        Self {
            path,
            size: file.len(),
            modified_unix_ms: stamp.modified().as_millisecond().try_into().unwrap_or(0),
            stamp,
        }
    }

    fn staged(file: &Staged) -> Self {
        Self {
            path: file.path.clone(),
            size: file.content.len() as u64,
            modified_unix_ms: Timestamp::now().as_millisecond().try_into().unwrap_or(0),
            stamp: Stamp::default(),
        }
    }
}

fn malformed(path: &str, fault: &str) -> Error {
    Error::Denied(format!("the path `{}` {fault}", one_line(path, 200)))
}

fn io_failure(path: &VaultPath, error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => {
            Error::NotFound(format!("there is no `{path}`"))
        }
        ErrorKind::Unsupported => Error::Denied(format!("cannot use `{path}`: {error}")),
        _ => Error::Other(format!("cannot read `{path}`: {error}")),
    }
}
