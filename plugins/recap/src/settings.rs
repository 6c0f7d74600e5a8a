//! The plugin's settings. `manifest.json` explains each.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    pub logs: Vec<String>,
    pub conversations: Vec<String>,
    pub summary_heading: Option<String>,
    pub session_tokens: u32,
    pub lessons: Vec<String>,
    pub lesson_tokens: u32,
}

impl Default for Settings {
    fn default() -> Self {
        let lessons = [
            "projects/{project}/lessons.md",
            cerebrum::TEAM_FILE,
            "cerebrum.md",
        ];
        Self {
            logs: vec!["logs/**/*.md".into()],
            conversations: vec!["sessions/**/*.md".into()],
            summary_heading: None,
            session_tokens: 500,
            lessons: lessons.map(String::from).into(),
            lesson_tokens: 700,
        }
    }
}
