//! Finds a program's file, and makes sure that no plugin could have written it.

use crate::agent::settings::on_path;
use crate::files;
use crate::system::paths::with_slashes;
use crate::system::process;
use crate::user::Registry;
use crate::vault::{Access, Roots, Vault};
use anyhow::{Context, Result, bail};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The executable that a command's first word names, from the folder in which it runs.
pub fn find(word: &Path, folder: &Path) -> Result<PathBuf> {
    let shown = with_slashes(word);
    if word.components().count() > 1 {
        let file = process::executable(&PathBuf::from_iter(folder.join(word).components()));
        return file.with_context(|| format!("`{shown}` is no executable file"));
    }
    on_path(word)
        .next()
        .with_context(|| match shown.to_string().contains(' ') {
            true => {
                format!("there is no program `{shown}`; give each argument as an item of its own")
            }
            false => format!("`{shown}` is not on the PATH"),
        })
}

/// A command in the user's environment. The relative folders are gone from its PATH, as they would
/// lead to the project's files.
pub fn command(executable: &Path, folder: &Path) -> Command {
    let mut command = Command::new(executable);
    let path = env::var_os("PATH").unwrap_or_default();
    let absolute = env::split_paths(&path).filter(|it| it.is_absolute());
    if let Ok(path) = env::join_paths(absolute)
        && !path.is_empty()
    {
        command.env("PATH", path);
    } else {
        command.env_remove("PATH");
    }
    command.current_dir(folder).env("PWD", folder);
    command
}

/// Fails if an approved plugin of any vault can write this file.
pub fn ensure_no_plugin_writes(file: &Path, registry: &Registry) -> Result<()> {
    let file = files::resolve(file);
    for (vault, approvals) in &registry.vaults {
        for (name, approval) in approvals
            .iter()
            .filter(|(_, it)| it.authority.grants.can_write())
        {
            let roots = Roots {
                vault: vault.clone(),
                mounts: approval.mounts.clone().into_iter().collect(),
                ..Roots::default()
            };
            let mut files = Vault::new(roots, approval.authority.grants.clone(), 0);
            if files.path_of(&file, Access::Write).is_some() {
                let file = with_slashes(&file);
                bail!(
                    "the plugin {name} can write {file}, and so could make it do anything; move that file, or narrow the grant and run `vaulthook trust`"
                );
            }
        }
    }
    Ok(())
}
