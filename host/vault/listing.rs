//! Finds the files that match a glob, visiting only folders that a grant can reach.

use super::glob::{Glob, Progress};
use super::grants::Access;
use super::path::{MAX_DEPTH, VaultPath};
use super::roots::Root;
use super::{Error, FileInfo, Vault, disk, malformed};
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

struct Walk<'a> {
    vault: &'a Vault,
    root: &'a Root,
    /// The glob that was asked for, and then the grants.
    globs: Vec<&'a Glob>,
    mount_prefix: String,
    listing: &'a mut Listing,
}

impl Vault {
    /// The files that match the pattern and one of the grants.
    pub fn find(&mut self, pattern: &str) -> Result<Listing, Error> {
        let mut listing = Listing::default();
        for glob in Glob::expand(pattern).map_err(|fault| malformed(pattern, fault))? {
            let root = self.root(glob.mount())?;
            let staged = self.staged.values().filter(|file| {
                glob.matches(&file.path)
                    && self.grants.includes(Access::Read, &file.path)
                    && !self.unreadable.holds(&file.root, file.path.split().1)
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
            };
            let start: Vec<_> = walk.globs.iter().map(|glob| glob.start()).collect();
            walk.visit(disk::open_folder(&root.folder, "", false), "", &start)?;
            (listing.files).sort_by(|a, b| a.path.as_str().cmp(b.path.as_str()));
            listing.files.dedup_by(|a, b| a.path == b.path);
        }
        Ok(listing)
    }
}

impl Walk<'_> {
    fn visit(
        &mut self,
        folder: io::Result<Dir>,
        at: &str,
        before: &[Progress],
    ) -> Result<(), Error> {
        let opened = folder.and_then(|folder| Ok((self.names(&folder, before[0])?, folder)));
        let (names, folder) = match opened {
            Ok(opened) => opened,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(error) => {
                let reason = format!("cannot list `{}{at}`: {error}", self.mount_prefix);
                self.listing.unreadable.push(reason);
                return Ok(());
            }
        };
        let mut after = before.to_vec();
        for name in names {
            for ((glob, before), after) in self.globs.iter().zip(before).zip(&mut after) {
                *after = glob.step(*before, &name);
            }
            let as_file = self.all_agree(&after, Glob::accepts);
            let as_folder = self.all_agree(&after, Glob::continues);
            let relative = format!("{at}{name}");
            let looks_like_mount = self.mount_prefix.is_empty() && relative.starts_with('@');
            if !(as_file || as_folder)
                || looks_like_mount
                || self.root.protects(&relative)
                || self.vault.unreadable.holds(&self.root.folder, &relative)
            {
                continue;
            }
            match folder.symlink_metadata(&name) {
                Ok(entry) if as_file && entry.is_file() => self.found(&relative, &entry)?,
                Ok(entry) if as_folder && entry.is_dir() && at.split('/').count() < MAX_DEPTH => {
                    self.visit(folder.open_dir_nofollow(&name), &(relative + "/"), &after)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn names(&self, folder: &Dir, progress: Progress) -> io::Result<Vec<String>> {
        if let Some(name) = self.globs[0].only_next(progress) {
            return Ok(vec![name.to_owned()]);
        }
        let names = folder.entries()?.flatten().map(|entry| entry.file_name());
        Ok(names.filter_map(|name| name.into_string().ok()).collect())
    }

    /// Whether the test holds for the glob that was asked for, and for one of the grants.
    fn all_agree(&self, progress: &[Progress], test: fn(&Glob, Progress) -> bool) -> bool {
        let mut results = zip(&self.globs, progress).map(|(glob, at)| test(glob, *at));
        results.next() == Some(true) && results.any(|granted| granted)
    }

    fn found(&mut self, relative: &str, entry: &cap_std::fs::Metadata) -> Result<(), Error> {
        if self.listing.files.len() >= MAX_FILES {
            let reason = format!("`{}` matches more than {MAX_FILES} files", self.globs[0]);
            return Err(Error::TooLarge(reason));
        }
        if let Ok(path) = VaultPath::new(&format!("{}{relative}", self.mount_prefix)) {
            self.listing.files.push(FileInfo::of(path, entry));
        }
        Ok(())
    }
}
