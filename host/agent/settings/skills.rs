//! Slash commands, as skills in the agent's folder. Only a file that is ours, and unedited,
//! is ever replaced or removed.

use crate::files;
use crate::presets::Preset;
use anyhow::Result;
use clap::ValueEnum;
use std::fs;
use std::path::{Path, PathBuf};

const MARK: &str = "<!-- Installed by vaulthook, which leaves it alone once you edit it. ";

pub struct Skill {
    pub name: String,
    pub path: PathBuf,
    /// False if the user has a command of this name.
    pub is_ours: bool,
    pub present: Option<String>,
    pub wanted: String,
}

/// The preset's skills, and what the agent's folder has of each.
pub fn plan(folder: &Path, preset: Preset) -> Result<Vec<Skill>> {
    let plan = |(relative, text): (&Path, &str)| {
        let name = relative.parent().unwrap_or(relative).to_string_lossy();
        let path = folder.join("skills").join(relative);
        let present = files::read(&path)?;
        // A skill would hide the user's own command of the same name.
        let is_taken = folder.join("commands").join(format!("{name}.md")).exists();
        Ok(Skill {
            name: name.into(),
            is_ours: present.as_deref().map_or(!is_taken, is_signed),
            wanted: signed(text),
            path,
            present,
        })
    };
    preset.skills().into_iter().map(plan).collect()
}

impl Skill {
    /// Whether it is ours to write, and missing or outdated.
    pub fn is_due(&self) -> bool {
        self.is_ours && self.present.as_ref() != Some(&self.wanted)
    }

    pub fn install(&self) -> Result<()> {
        match self.is_due() {
            true => files::replace(&self.path, self.wanted.as_bytes()),
            false => Ok(()),
        }
    }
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
