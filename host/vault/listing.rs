//! Finds the files that match a glob, visiting only folders that a grant can reach.

use super::glob::{Glob, Progress};
use super::grants::Excluded;
use super::path::{MAX_DEPTH, VaultPath};
use super::roots::Root;
use super::{Error, FileInfo, disk};
use cap_fs_ext::DirExt;
use cap_std::fs::Dir;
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
    root: &'a Root,
    /// The glob that was asked for, and then the grants.
    globs: Vec<&'a Glob>,
    excluded: &'a Excluded,
    mount_prefix: String,
    listing: &'a mut Listing,
}

impl Listing {
    /// Adds the files below the root that match the glob and one of the grants.
    pub(super) fn add(
        &mut self,
        root: &Root,
        glob: &Glob,
        grants: &[Glob],
        excluded: &Excluded,
    ) -> Result<(), Error> {
        let grants = grants.iter().filter(|grant| grant.mount() == glob.mount());
        let mut walk = Walk {
            root,
            globs: [glob].into_iter().chain(grants).collect(),
            excluded,
            mount_prefix: glob
                .mount()
                .map_or(String::new(), |mount| format!("@{mount}/")),
            listing: self,
        };
        let start: Vec<_> = walk.globs.iter().map(|glob| glob.start()).collect();
        walk.visit(disk::open_folder(&root.folder, "", false), "", &start)
    }
}

impl Walk<'_> {
    fn visit(
        &mut self,
        folder: std::io::Result<Dir>,
        at: &str,
        before: &[Progress],
    ) -> Result<(), Error> {
        let opened = folder.and_then(|folder| Ok((self.names(&folder, before[0])?, folder)));
        let (names, folder) = match opened {
            Ok(opened) => opened,
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(()),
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
                || self.excluded.holds(&self.root.folder, &relative)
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

    fn names(&self, folder: &Dir, progress: Progress) -> std::io::Result<Vec<String>> {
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
