//! Follows a vault to its new folder: its approvals, its rules and its sessions.

use super::{Dirs, Registry, SessionRecord};
use crate::files;
use crate::vault::Stamp;
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

impl Registry {
    /// Where the vault in this folder was before, if it was renamed or moved on the same disk.
    pub fn former_place(&self, vault: &Path) -> Option<&PathBuf> {
        let identity = identity(vault);
        let is_same = |old: &&PathBuf| match old.exists() {
            true => files::resolve(old) == vault,
            false => identity.is_some() && self.identities.get(*old) == identity.as_ref(),
        };
        let known = self.vaults.keys().chain(self.identities.keys());
        known.filter(|old| *old != vault).find(is_same)
    }

    /// Moves all that is stored about a vault, and returns how many sessions that includes.
    /// Call this under [`Registry::update`].
    pub fn move_vault(&mut self, dirs: &Dirs, old: &Path, new: &Path) -> Result<usize> {
        let moved = |path: &Path| Some(files::normalize(&new.join(path.strip_prefix(old).ok()?)));
        let follow = |path: &mut PathBuf| *path = moved(path).unwrap_or(path.clone());
        if let Some(mut approvals) = self.vaults.remove(old) {
            let mounts = approvals.values_mut().flat_map(|it| it.mounts.values_mut());
            mounts.for_each(follow);
            self.vaults.entry(new.into()).or_insert(approvals);
        }
        self.identities.remove(old);
        let _ = std::fs::rename(dirs.project_names(old), dirs.project_names(new));
        let targets = self.routes.values_mut().chain(&mut self.default);
        targets.filter(|vault| *vault == old).for_each(follow);
        // Past transcripts still name the old folder, so its rules stay, and it gets a route.
        let both = |folders: &BTreeSet<PathBuf>| {
            let new = folders.iter().filter_map(|folder| moved(folder));
            new.chain(folders.iter().cloned()).collect()
        };
        (self.ignored, self.dismissed) = (both(&self.ignored), both(&self.dismissed));
        self.routes.entry(old.into()).or_insert(new.into());

        let mut count = 0;
        for (file, mut record) in SessionRecord::all(dirs) {
            if record.vault.as_deref() == Some(old) {
                record.vault = Some(new.into());
                follow(&mut record.opened);
                record.save_at(&file)?;
                count += 1;
            }
        }
        Ok(count)
    }
}

/// A folder's inode and creation time, which stay the same when it is renamed. The time tells it
/// from a later folder that got the same inode.
pub(super) fn identity(folder: &Path) -> Option<String> {
    let (inode, born) = (
        Stamp::at(folder)?.inode(),
        folder.metadata().ok()?.created(),
    );
    let born = born.ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
    Some(format!("{inode}.{}", born.as_nanos()))
}
