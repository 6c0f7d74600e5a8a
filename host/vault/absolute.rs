//! From an absolute path, with its links resolved, back to what a plugin may reach.

use super::{Access, Error, PROJECT_MOUNT, Vault, VaultPath, disk, io_failure, malformed};
use std::path::{Path, PathBuf};

impl Vault {
    /// The path under which the grants give this access to a file, if they do.
    pub fn path_of(&mut self, absolute: &Path, access: Access) -> Option<VaultPath> {
        let in_vault = (String::new(), self.roots.vault.clone());
        let mounts = self.roots.mounts.iter().cloned();
        let mounts = mounts.map(|(name, folder)| (format!("@{name}/"), folder));
        Vec::from_iter([in_vault].into_iter().chain(mounts))
            .into_iter()
            .find_map(|(start, folder)| {
                let below = absolute.strip_prefix(folder).ok()?.to_str()?;
                let place = self.check(&format!("{start}{below}"), access).ok()?;
                // A folder of the vault can be named like a mount.
                (place.absolute == absolute).then_some(place.path)
            })
    }

    /// Checks a file that a plugin hands to a program, which needs no `read` grant: it must be a
    /// regular file of the project, reached without a link, and not protected.
    pub fn project_file(&mut self, relative: &str) -> Result<PathBuf, Error> {
        let text = format!("@{PROJECT_MOUNT}/{relative}");
        let path = VaultPath::new(&text).map_err(|fault| malformed(relative, fault))?;
        let root = self.root(Some(PROJECT_MOUNT))?;
        if root.protects(relative) {
            return Err(Error::Denied(format!(
                "`{path}` is protected: no program is given it"
            )));
        }
        let folder = disk::open_folder(&root.folder, path.folder(), false);
        let opened = folder.and_then(|folder| disk::open_file(&folder, path.file_name()));
        opened.map_err(|error| io_failure(&path, &error))?;
        Ok(root.folder.join(relative))
    }
}
