//! The sections of the file, and the headings that they go by.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Topic {
    Learnings,
    DoNotRepeat,
    Decisions,
}

impl Topic {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Learnings => "Key Learnings",
            Self::DoNotRepeat => "Do-Not-Repeat",
            Self::Decisions => "Decision Log",
        }
    }

    /// Only the heading's letters count, so `🚫 Don’t repeat (git)` names a section too.
    pub fn is_named_by(self, heading: &str) -> bool {
        let names: &[&str] = match self {
            Self::Learnings => &["keylearning"],
            Self::DoNotRepeat => &[
                "donotrepeat",
                "dontrepeat",
                "neverrepeat",
                "nietherhalen",
                "naorepetir",
                "norepetir",
                "不要重复",
                "不再重复",
                "勿重复",
            ],
            Self::Decisions => &["decisionlog"],
        };
        let mut letters = notes::fold::fold(heading);
        letters.retain(char::is_alphabetic);
        names.iter().any(|name| letters.contains(name))
    }
}
