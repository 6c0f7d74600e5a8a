//! The plugin's settings. `manifest.json` explains each key.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    pub memory: Option<String>,
    pub lessons: String,
    pub project_lessons: Option<String>,
    pub min_entries: usize,
    pub stale_days: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            memory: None,
            lessons: "cerebrum.md".into(),
            project_lessons: None,
            min_entries: 3,
            stale_days: 3,
        }
    }
}
