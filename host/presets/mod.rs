//! What `init` starts a vault with. A preset is only data: a folder beside this file.

use clap::ValueEnum;
use include_dir::{Dir, File, include_dir};
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Clone, Copy, Default, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// English; also serves the prime.md convention in ~/.memory
    #[default]
    Default,
    /// The Dutch KennisBank layout for Obsidian
    Kennisbank,
}

impl Preset {
    /// The starter note in which the user says who they are.
    pub const FIRST_NOTE: &str = "prime.md";

    pub fn config(self) -> String {
        let parts = [
            "head",
            "context",
            "do-not-repeat",
            "tracker",
            "exporter",
            "wiki",
        ];
        let file = |part| self.folder().get_file(format!("{part}.toml"));
        let texts = parts.iter().filter_map(|part| file(part)?.contents_utf8());
        texts.collect::<Vec<_>>().join("\n")
    }

    /// The starter notes, by their paths in the vault.
    pub fn notes(self) -> Vec<(&'static Path, &'static str)> {
        self.files("notes")
    }

    /// The slash commands, by their paths in an agent's `skills` folder.
    pub fn skills(self) -> Vec<(&'static Path, &'static str)> {
        self.files("skills")
    }

    fn folder(self) -> &'static Dir<'static> {
        static DEFAULT: Dir = include_dir!("$CARGO_MANIFEST_DIR/host/presets/default");
        static KENNISBANK: Dir = include_dir!("$CARGO_MANIFEST_DIR/host/presets/kennisbank");
        match self {
            Self::Default => &DEFAULT,
            Self::Kennisbank => &KENNISBANK,
        }
    }

    fn files(self, name: &str) -> Vec<(&'static Path, &'static str)> {
        let mut folders: Vec<_> = self.folder().get_dir(name).into_iter().collect();
        let named = |file: &'static File| {
            Some((file.path().strip_prefix(name).ok()?, file.contents_utf8()?))
        };
        let mut files = Vec::new();
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            files.extend(folder.files().filter_map(named));
        }
        files
    }
}
