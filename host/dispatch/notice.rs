//! What the host itself tells the user, once in a session.

pub struct Notice {
    pub topic: Topic,
    /// The cause, and the next step.
    pub text: String,
}

pub enum Topic {
    /// The vault or the vault list cannot be used, so nothing runs.
    Config,
    /// The project has a `vaulthook.toml` that the user has neither trusted nor ignored.
    Undecided,
    KeptOut,
    /// The conversation is left out now, but a later backfill would not know that.
    NotKeptOut,
    Cache,
    Log,
    State,
    Compiled,
    Redacted,
    Alert,
    /// A plugin has asked to send the agent back to work.
    Resume,
    /// It holds the plugin's name and the program's.
    Program(String),
    /// Each of these has the plugin's name.
    Skipped(String),
    Failed(String),
    Refused(String),
}

impl Notice {
    pub fn not_kept_out(error: &anyhow::Error) -> Self {
        Topic::NotKeptOut.notice(format!(
            "`vaulthook backfill` would not know to leave this conversation out: {error:#}"
        ))
    }
}

impl Topic {
    pub fn notice(self, text: impl Into<String>) -> Notice {
        let text = text.into();
        Notice { topic: self, text }
    }

    /// The name under which a session's record stores that the user was told. These names never
    /// change. A topic without one is told each time.
    pub fn key(&self) -> Option<String> {
        Some(match self {
            Self::Config => "config".into(),
            Self::Undecided => "undecided".into(),
            Self::KeptOut => "kept-out".into(),
            Self::NotKeptOut => "not-kept-out".into(),
            Self::Cache => "cache".into(),
            Self::Log => "log".into(),
            Self::State => "lock".into(),
            Self::Compiled => "compiled".into(),
            Self::Redacted => "redacted".into(),
            Self::Alert => "alert".into(),
            Self::Resume => return None,
            Self::Program(names) => format!("program {names}"),
            Self::Skipped(plugin) => format!("skipped {plugin}"),
            Self::Failed(plugin) => format!("failed {plugin}"),
            Self::Refused(plugin) => format!("refused {plugin}"),
        })
    }
}
