//! Finds the files that match a glob, visiting only folders that a grant can reach.

use super::glob::{Glob, Progress};
use super::grants::Access;
use super::path::{MAX_DEPTH, VaultPath};
use super::roots::Root;
use super::seen::Seen;
use super::{Error, FileInfo, Stamp, Vault, disk, malformed};
use crate::system::{disk::each_name, paths};
use cap_fs_ext::DirExt;
use cap_std::fs::Dir;
use std::io;
use std::iter::zip;

/// This limit keeps a listing's memory to some tens of megabytes.
const MAX_FILES: usize = 200_000;

#[derive(Default)]
pub struct Listing {
    pub files: Vec<FileInfo>,
    /// Why some folders could not be listed. The rest of the listing is complete all the same.
    pub unreadable: Vec<String>,
}

/// Steers a listing, and hears what it passes. Paths are relative, and a folder's ends with `/`.
pub trait Guide {
    fn leaves_out(&mut self, path: &str) -> bool;
    /// Called before the folder's names are read.
    fn enters(&mut self, folder: &str, stamp: Stamp);
    /// A file or folder that the grants cover, but that cannot be listed.
    fn misses(&mut self, path: &str, reason: &str);
}

struct Walk<'a, 'g> {
    vault: &'a Vault,
    root: &'a Root,
    /// The glob that was asked for, and then the grants.
    globs: Vec<&'a Glob>,
    mount_prefix: String,
    listing: &'a mut Listing,
    seen: Option<&'a mut Seen>,
    guide: Option<&'a mut (dyn Guide + 'g)>,
}

impl Vault {
    /// The files that match the pattern and one of the grants.
    pub fn find(&mut self, pattern: &str) -> Result<Listing, Error> {
        self.list(pattern, None, None)
    }

    /// [`Self::find`], without the files that are as an earlier listing saw them.
    pub fn find_unseen(
        &mut self,
        pattern: &str,
        seen: Option<&mut Seen>,
    ) -> Result<Listing, Error> {
        self.list(pattern, seen, None)
    }

    /// [`Self::find`], without what the guide leaves out.
    pub fn find_guided(&mut self, pattern: &str, guide: &mut dyn Guide) -> Result<Listing, Error> {
        self.list(pattern, None, Some(guide))
    }

    fn list(
        &mut self,
        pattern: &str,
        mut seen: Option<&mut Seen>,
        mut guide: Option<&mut dyn Guide>,
    ) -> Result<Listing, Error> {
        let mut listing = Listing::default();
        for glob in Glob::expand(pattern).map_err(|fault| malformed(pattern, fault))? {
            let root = self.root(glob.mount())?;
            if let Some(seen) = &mut seen {
                seen.depends_on(&format!("{glob} {:?}", self.grants.read));
            }
            let staged = self.staged.values().filter(|file| {
                seen.is_none()
                    && glob.matches(&file.path)
                    && self.grants.includes(Access::Read, &file.path)
                    && !self.read_exclusions.holds(&file.root, file.path.split().1)
            });
            // The sort is stable and the first of equal paths stays, so a staged file takes the
            // place of its version on disk.
            listing.files.extend(staged.map(FileInfo::staged));
            let grants = self.grants.read.included.iter();
            let grants = grants.filter(|grant| grant.mount() == glob.mount());
            let prefix = glob.mount().map(|mount| format!("@{mount}/"));
            let mut walk = Walk {
                vault: self,
                root: &root,
                globs: [&glob].into_iter().chain(grants).collect(),
                mount_prefix: prefix.unwrap_or_default(),
                listing: &mut listing,
                seen: seen.as_deref_mut(),
                guide: guide.as_deref_mut(),
            };
            let start: Vec<_> = walk.globs.iter().map(|glob| glob.start()).collect();
            walk.visit(disk::open_folder(&root.folder, "", false), "", &start)?;
            (listing.files).sort_by(|a, b| a.path.as_str().cmp(b.path.as_str()));
            listing.files.dedup_by(|a, b| a.path == b.path);
        }
        Ok(listing)
    }
}

impl Walk<'_, '_> {
    fn visit(
        &mut self,
        folder: io::Result<Dir>,
        at: &str,
        before: &[Progress],
    ) -> Result<(), Error> {
        let stamp =
            (folder.as_ref().ok().filter(|_| self.seen.is_some())).and_then(Stamp::of_names_in);
        if (self.seen.as_mut().zip(stamp)).is_some_and(|(seen, stamp)| seen.has_folder(at, stamp)) {
            return Ok(());
        }
        if let (Some(guide), Ok(folder)) = (&mut self.guide, &folder)
            && let Ok(metadata) = folder.dir_metadata()
        {
            guide.enters(at, Stamp::of(&metadata));
        }
        let place = self.seen.as_ref().map_or(0, |seen| seen.place());
        let opened = folder.and_then(|folder| Ok((self.names(&folder, at, before[0])?, folder)));
        let (names, folder) = match opened {
            Ok(opened) => opened,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(error) => {
                let reason = format!("cannot list `{}{at}`: {error}", self.mount_prefix);
                self.listing.unreadable.push(reason);
                self.miss(at, &format!("cannot be listed: {error}"));
                return Ok(());
            }
        };
        // A folder's stamp says nothing of what is in the folders below it.
        let mut has_only_files = true;
        let mut after = before.to_vec();
        for (name, inode) in names {
            for ((glob, before), after) in self.globs.iter().zip(before).zip(&mut after) {
                *after = glob.step(*before, &name);
            }
            let as_file = self.all_agree(&after, Glob::accepts);
            let as_folder = self.all_agree(&after, Glob::continues);
            if !(as_file || as_folder) {
                continue;
            }
            let relative = [at, &name].concat();
            if self.root.protects(&relative)
                || self
                    .vault
                    .read_exclusions
                    .holds(&self.root.folder, &relative)
            {
                continue;
            }
            if let Some(fault) = paths::fault_of_name(&name) {
                self.miss(&relative, &format!("has a path that {fault}"));
                continue;
            }
            let entry = folder.symlink_metadata(&name);
            has_only_files &= entry.as_ref().is_ok_and(|entry| entry.is_file());
            match entry {
                Ok(entry) if as_file && entry.is_file() => {
                    let has_it = |seen: &mut Seen| seen.has_version((at, &name, inode), &entry);
                    if !self.seen.as_deref_mut().is_some_and(has_it) && !self.is_listed(&relative) {
                        self.found(&relative, &entry)?;
                    }
                }
                Ok(entry) if as_folder && entry.is_dir() => {
                    let below = relative + "/";
                    if self.mount_prefix.is_empty() && below.starts_with('@') {
                        self.miss(&below, "begins with `@`, as a mount does; rename it");
                    } else if at.split('/').count() >= MAX_DEPTH {
                        self.miss(&below, "lies too many folders deep");
                    } else if !self.leaves_out(&below) {
                        self.visit(folder.open_dir_nofollow(&name), &below, &after)?;
                    }
                }
                // A wildcard passes over links, but one that was asked for by name is a mistake.
                Ok(entry) if entry.is_symlink() && self.globs[0].spells_next(before[0]) => {
                    let (prefix, cause) = (&self.mount_prefix, disk::symbolic_link(&name));
                    let reason = format!("cannot list `{prefix}{relative}`: {cause}");
                    self.listing.unreadable.push(reason);
                }
                Ok(entry) if entry.is_symlink() && self.guide.is_some() => {
                    let is_folder = as_folder && self.root.folder.join(&relative).is_dir();
                    if as_file || is_folder {
                        let path = relative + if is_folder { "/" } else { "" };
                        self.miss(&path, "is a symbolic link");
                    }
                }
                _ => {}
            }
        }
        if let Some((seen, stamp)) = self.seen.as_mut().zip(stamp.filter(|_| has_only_files)) {
            seen.add_folder(at, stamp, place);
        }
        Ok(())
    }

    /// The names that can come next and are not known to have been seen, each with its inode if the
    /// folder had to be read.
    fn names(
        &mut self,
        folder: &Dir,
        at: &str,
        progress: Progress,
    ) -> io::Result<Vec<(String, u64)>> {
        let mut names = Vec::new();
        let mut add = |name: &str, inode| {
            if !(self.seen.as_mut()).is_some_and(|seen| seen.has_name((at, name, inode))) {
                names.push((name.to_owned(), inode));
            }
        };
        match self.globs[0].only_next(progress) {
            Some(name) => add(name, 0),
            None => each_name(folder, add)?,
        }
        Ok(names)
    }

    /// Whether the test holds for the glob that was asked for, and for one of the grants.
    fn all_agree(&self, progress: &[Progress], test: fn(&Glob, Progress) -> bool) -> bool {
        let mut results = zip(&self.globs, progress).map(|(glob, at)| test(glob, *at));
        results.next() == Some(true) && results.any(|granted| granted)
    }

    /// Whether the listing has the file already, as a staged one with another spelling.
    fn is_listed(&self, relative: &str) -> bool {
        if self.vault.staged.is_empty() {
            return false;
        }
        let file = self.root.folder.join(relative);
        let key = self.vault.spellings.first_of(&file);
        let staged = self.vault.staged.get(key).filter(|_| key != file);
        staged.is_some_and(|staged| self.listing.files.iter().any(|it| it.path == staged.path))
    }

    fn found(&mut self, relative: &str, entry: &cap_std::fs::Metadata) -> Result<(), Error> {
        if self.listing.files.len() >= MAX_FILES {
            let reason = format!("`{}` matches more than {MAX_FILES} files", self.globs[0]);
            return Err(Error::TooLarge(reason));
        }
        match VaultPath::new(&[&self.mount_prefix, relative].concat()) {
            Ok(_) if self.leaves_out(relative) => {}
            Ok(path) => self.listing.files.push(FileInfo::of(path, entry)),
            Err(fault) => self.miss(relative, &format!("has a path that {fault}")),
        }
        Ok(())
    }

    fn leaves_out(&mut self, path: &str) -> bool {
        (self.guide.as_mut()).is_some_and(|guide| guide.leaves_out(path))
    }

    fn miss(&mut self, path: &str, reason: &str) {
        if let Some(guide) = &mut self.guide
            && !guide.leaves_out(path)
        {
            guide.misses(path, reason);
        }
    }
}
