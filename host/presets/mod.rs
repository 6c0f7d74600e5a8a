//! What `init` starts a vault with. A preset is only data: a folder beside this file.

pub mod checks;
mod places;

pub use places::Places;

use clap::ValueEnum;
use include_dir::{Dir, File, include_dir};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FIRST_NOTE: &str = "prime.md";

#[derive(Clone, Copy, Default, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// English folder names and headings
    #[default]
    Default,
    /// The Dutch KennisBank layout for Obsidian
    Kennisbank,
}

impl Preset {
    /// Raise this when a preset's config changes, and keep the one before in its `earlier` folder.
    pub const VERSION: u32 = 2;

    /// What a session can look up under any preset, for `init` and `upgrade` to say.
    pub const REACH: &str = "\
By default, a project's session can search and recall that project's logs and conversations, and the wiki.
It does not reach other projects' notes or your own; a session inside the vault reaches all.
To share more, add to `read` and `shared` under [plugins.recall] and [plugins.project-lookup].";

    pub fn config(self, places: &Places) -> String {
        let parts = [
            "head",
            "context",
            "recap",
            "recall",
            "do-not-repeat",
            "tracker",
            "exporter",
            "wiki",
        ];
        let texts = parts.map(|part| self.text(&format!("{part}.toml")));
        places.in_text(&texts.join("\n"))
    }

    /// The config that `init` wrote when the preset had this earlier version.
    pub fn earlier_config(self, version: u32, places: &Places) -> String {
        places.in_text(self.text(&format!("earlier/{}.toml", version.max(1))))
    }

    /// The starter notes, sorted by their paths in the vault.
    pub fn notes(self, places: &Places) -> Vec<(PathBuf, String)> {
        let placed = |(path, text): (&Path, &str)| {
            let path = places.of(&path.to_string_lossy()).into();
            (path, places.in_text(text))
        };
        let mut notes = Vec::from_iter(self.files("notes").into_iter().map(placed));
        notes.sort();
        notes
    }

    /// The path in the vault of a `.gitattributes`, and the lines that it should have.
    pub fn git_attributes(self, places: &Places) -> (PathBuf, String) {
        let lines = places.in_text(self.text("gitattributes"));
        let relative = lines.replace(&format!("\"{}", places.folder), "\"");
        (format!("{}.gitattributes", places.folder).into(), relative)
    }

    /// The note in which the user says who they are, unless they have done so.
    pub fn unfilled_first_note(self, places: &Places, vault: &Path) -> Option<PathBuf> {
        let note = vault.join(places.of(FIRST_NOTE));
        let words = |text: &str| String::from_iter(text.matches(char::is_alphanumeric));
        let own = words(&crate::files::read(&note).ok()?.unwrap_or_default());
        let is_starter = |it: &Self| own == words(it.text(&format!("notes/{FIRST_NOTE}")));
        (own.is_empty() || [self, Self::Default].iter().any(is_starter)).then_some(note)
    }

    /// The preset whose folders the vault already has, if that is not the default one.
    pub fn fitting(vault: &Path) -> Option<Self> {
        let folders = ["01-raw", "02-wiki", "03-projecten", "06-claude"];
        let is_there = folders.iter().any(|name| vault.join(name).is_dir());
        is_there.then_some(Self::Kennisbank)
    }

    /// The slash commands, by their paths in an agent's `skills` folder.
    pub fn skills(self) -> Vec<(&'static Path, &'static str)> {
        self.files("skills")
    }

    fn text(self, name: &str) -> &'static str {
        let file = self.folder().get_file(name);
        file.and_then(File::contents_utf8).unwrap_or_default()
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

impl std::fmt::Display for Preset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let value = self.to_possible_value().unwrap_or_default();
        f.write_str(value.get_name())
    }
}
