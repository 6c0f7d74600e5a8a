//! The plugin's settings.

use serde::Deserialize;

/// What a match does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The call runs, and the model gets the lesson with its result.
    Warn,
    /// The call is refused once.
    Hold,
    /// The call is refused every time.
    Block,
}

#[derive(Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    pub files: Vec<String>,
    /// The note for the reviews of a project's entries.
    pub reviewed: Option<String>,
    /// The exported conversations, whose calls a review tries its rule on.
    pub conversations: Vec<String>,
    pub mode: Option<Mode>,
    pub project_mode: Mode,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            files: vec!["cerebrum.md".into(), "@project/.wolf/cerebrum.md".into()],
            reviewed: None,
            conversations: Vec::new(),
            mode: None,
            project_mode: Mode::Warn,
        }
    }
}

impl Settings {
    /// What a rule does to a shell command or to an edit.
    pub fn mode(&self, firm: bool, is_own: bool, command: bool) -> Mode {
        match self.mode {
            _ if !firm => Mode::Warn,
            _ if !is_own => self.project_mode,
            Some(mode) => mode,
            None if command => Mode::Hold,
            None => Mode::Warn,
        }
    }
}
