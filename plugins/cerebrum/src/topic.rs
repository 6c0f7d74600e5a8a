//! The sections of the file, and the headings that they go by.

#[derive(Debug, Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Learning,
    DoNotRepeat,
    Decision,
}

impl Topic {
    pub const ALL: [Self; 3] = [Self::DoNotRepeat, Self::Learning, Self::Decision];

    pub fn heading(self) -> &'static str {
        match self {
            Self::Learning => "Key Learnings",
            Self::DoNotRepeat => "Do-Not-Repeat",
            Self::Decision => "Decision Log",
        }
    }

    /// Only the heading's letters count, so `🚫 Don’t repeat (git)` names a section too.
    pub fn is_named_by(self, heading: &str) -> bool {
        let names = match self {
            Self::Learning => "keylearning",
            Self::DoNotRepeat => {
                "donotrepeat dontrepeat neverrepeat nietherhalen naorepetir norepetir \
                 不要重复 不再重复 勿重复"
            }
            Self::Decision => "decisionlog",
        };
        let mut letters = notes::fold::fold(heading);
        letters.retain(char::is_alphabetic);
        names.split(' ').any(|name| letters.contains(name))
    }
}
