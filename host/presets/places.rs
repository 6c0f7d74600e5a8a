//! Where a vault keeps the notes that a preset would keep at its top.

use super::Preset;
use serde_json::Value;

/// The first parts of the paths in the presets. `graphify-out` is another program's, and stays.
const OURS: &str = "prime.md agreements.md cerebrum.md Sessions.base Sessies.base briefs logs \
    projects saved sessions wiki 00-inbox 01-raw 02-wiki 03-projecten 06-claude";

/// The settings that tell where a user has moved each kind of note.
const SETTINGS: [&str; 4] = [
    "/plugins/exporter/settings/path",
    "/plugins/wiki/settings/log",
    "/plugins/wiki/settings/article",
    "/plugins/wiki/settings/lessons",
];
const SECTIONS: &str = "/plugins/context/settings/sections";

#[derive(Default)]
pub struct Places {
    /// The folder for all that is not in `moved`. It is empty or ends in `/`.
    pub(super) folder: String,
    /// The preset's name for a note or folder, and the vault's.
    moved: Vec<(String, String)>,
}

impl Places {
    /// All notes in one folder of the vault. The error completes "the folder ...".
    pub fn in_folder(folder: &str) -> Result<Self, &'static str> {
        let folder = folder.trim_start_matches("./").trim_end_matches('/');
        let is_odd = |part: &str| part.is_empty() || part.starts_with(['.', '~', '@', '!']);
        if folder.split('/').any(is_odd) {
            return Err(
                "must be a path within the vault, with no part that starts with . ~ @ or !",
            );
        }
        if folder.contains(|c: char| c.is_control() || "*?[]{}|\\\"'".contains(c)) {
            return Err("cannot have quotes, backslashes, wildcards or brackets in its name");
        }
        Ok(Self {
            folder: format!("{folder}/"),
            moved: Vec::new(),
        })
    }

    /// The places that a vault's config has, whether `init --folder` or the user chose them.
    pub fn in_config(config: &str, preset: Preset) -> Self {
        let parse = |text: &str| crate::toml::parse(text).unwrap_or_default();
        let (own, usual) = (parse(config), parse(&preset.config(&Self::default())));
        let settings = SETTINGS.map(|key| (usual.pointer(key), own.pointer(key)));
        let sections = |config: &Value| config.pointer(SECTIONS)?.as_array().cloned();
        let (own, usual) = (sections(&own), sections(&usual));
        let notes = usual.iter().flatten().map(|section| {
            let same = (own.iter().flatten()).find(|it| it["title"] == section["title"]);
            (section.get("note"), same.and_then(|it| it.get("note")))
        });
        let pairs = settings.into_iter().chain(notes);
        let moved: Vec<_> = pairs
            .filter_map(|(usual, own)| Some((place(usual?)?, place(own?)?)))
            .collect();
        let folder = moved.iter().find_map(|(usual, own)| {
            let folder = own.strip_suffix(usual)?;
            (folder.is_empty() || folder.ends_with('/')).then(|| folder.to_owned())
        });
        Self {
            folder: folder.unwrap_or_default(),
            moved,
        }
    }

    /// The vault's form of a preset's path or pattern. Any other text stays as it is.
    pub fn of(&self, path: &str) -> String {
        if let Some(excluded) = path.strip_prefix('!') {
            return format!("!{}", self.of(excluded));
        }
        let below = |place: &str| {
            let rest = path.strip_prefix(place);
            rest.filter(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let mut moved = self.moved.iter();
        match moved.find_map(|(usual, own)| Some(format!("{own}{}", below(usual)?))) {
            Some(path) => path,
            None if OURS.split(' ').any(|it| below(it).is_some()) => self.folder.clone() + path,
            None => path.into(),
        }
    }

    /// A preset's file with the vault's form of each path that stands in double quotes.
    pub fn in_text(&self, text: &str) -> String {
        Vec::from_iter(text.split('"').map(|part| self.of(part))).join("\"")
    }
}

/// The note that a setting names, or the folder before its first placeholder.
fn place(setting: &Value) -> Option<String> {
    let text = setting.as_str().filter(|it| !it.contains(['"', '\\']))?;
    match text.split_once('{') {
        Some((fixed, _)) => Some(fixed.rsplit_once('/')?.0.into()),
        None => Some(text.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::ValueEnum;

    #[test]
    fn a_folder_takes_every_path_of_every_preset_and_is_found_again() {
        for preset in Preset::value_variants() {
            let config = preset.config(&Places::in_folder("./My AI/").unwrap());
            let paths = config.split('"').filter(|it| it.ends_with(".md"));
            let starts = ["My AI/", "!My AI/", "@", "graphify-out/", "**/"];
            for path in paths {
                assert!(starts.iter().any(|it| path.starts_with(it)), "{path}");
            }
            assert_eq!(preset.config(&Places::in_config(&config, *preset)), config);
        }
    }
}
