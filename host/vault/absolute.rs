//! From an absolute path, with its links resolved, back to what a plugin may reach.

use super::{Access, PROJECT_MOUNT, Vault, VaultPath, disk};
use crate::system::paths;
use crate::text::one_line;
use std::io::ErrorKind;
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
                let below = absolute.strip_prefix(folder).ok();
                let below = paths::with_slashes(below?);
                let place = self.check(&format!("{start}{below}"), access).ok()?;
                // A folder of the vault can be named like a mount.
                (place.absolute == absolute).then_some(place.path)
            })
    }

    /// A plugin's text for the model or the user, with the paths that `locate` gave spelled so that
    /// their tools can open them.
    pub fn respell(&self, mut text: String) -> String {
        let mounts = self.roots.mounts.iter().map(|(_, folder)| folder);
        for folder in mounts.chain([&self.roots.vault]) {
            let (portable, own) = (paths::portable(folder), paths::with_slashes(folder));
            if portable != own {
                text = text.replace(&format!("{portable}/"), &format!("{own}/"));
            }
        }
        text
    }

    /// Checks the files that a plugin hands to a program, which need no `read` grant. Each must be a
    /// regular file below `top`, which is a checkout of the project, reached without a link and not protected.
    pub fn files_for_program(&self, top: &Path, paths: &[String]) -> Vec<Result<PathBuf, String>> {
        let (root, is_open) = (
            self.roots.at(top),
            self.roots.folder(Some(PROJECT_MOUNT)).is_some(),
        );
        let check = |relative: &String| {
            let shown = one_line(relative, 200);
            let path = VaultPath::on_this_system(&format!("@{PROJECT_MOUNT}/{relative}"));
            let path = path.map_err(|fault| format!("`{shown}` {fault}"))?;
            if !is_open || root.protects(relative) {
                return Err(format!("`{shown}` is protected"));
            }
            let folder = disk::open_folder(top, path.folder(), false);
            match folder.and_then(|folder| disk::open_file(&folder, path.file_name())) {
                Ok(_) => Ok(top.join(relative).components().collect()),
                Err(error) if error.kind() == ErrorKind::Unsupported => Err(format!(
                    "`{shown}` is no regular file, or lies behind a link"
                )),
                Err(error) => Err(format!("cannot open `{shown}`: {error}")),
            }
        };
        paths.iter().map(check).collect()
    }
}
