//! Slash commands, as skills in the agent's folder. Only a file that is ours, and unedited,
//! is ever replaced or removed.

use crate::files;
use crate::presets::Preset;
use anyhow::Result;
use clap::ValueEnum;
use std::fs;
use std::path::Path;

const MARK: &str = "<!-- Installed by vaulthook, which leaves it alone once you edit it. ";

pub struct Skill {
    pub name: String,
    /// False if the user has a command of this name.
    pub is_ours: bool,
    pub changed: bool,
}

pub fn install(folder: &Path, preset: Preset) -> Result<Vec<Skill>> {
    let install = |(relative, text): (&Path, &str)| {
        let name = relative
            .parent()
            .unwrap_or(relative)
            .to_string_lossy()
            .into_owned();
        let (path, wanted) = (folder.join("skills").join(relative), signed(text));
        let present = files::read(&path)?;
        // A skill would hide the user's own command of the same name.
        let is_taken = folder.join("commands").join(format!("{name}.md")).exists();
        let is_ours = present.as_deref().map_or(!is_taken, is_signed);
        let changed = is_ours && present.as_ref() != Some(&wanted);
        if changed {
            files::replace(&path, wanted.as_bytes())?;
        }
        Ok(Skill {
            name,
            is_ours,
            changed,
        })
    };
    preset.skills().into_iter().map(install).collect()
}

/// Whether there was any to remove.
pub fn uninstall(folder: &Path) -> Result<bool> {
    let mut changed = false;
    for (relative, _) in Preset::value_variants()
        .iter()
        .flat_map(|preset| preset.skills())
    {
        let path = folder.join("skills").join(relative);
        if fs::read_to_string(&path).is_ok_and(|text| is_signed(&text)) {
            files::remove(&path)?;
            // This fails, as it should, if the user keeps more in the folder.
            let _ = path.parent().map(fs::remove_dir);
            changed = true;
        }
    }
    Ok(changed)
}

fn signed(text: &str) -> String {
    format!(
        "{text}\n{MARK}{} -->\n",
        &files::sha256(text.as_bytes())[..16]
    )
}

fn is_signed(file: &str) -> bool {
    file.rsplit_once(&format!("\n{MARK}"))
        .is_some_and(|(text, _)| signed(text) == file)
}
