//! What a rule is given, and what it returns.

/// A clue in the text, with what lies around it. All are slices of `text`.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub text: &'a str,
    pub before: &'a str,
    pub clue: &'a str,
    pub after: &'a str,
}

/// What a rule finds: its secrets, and how far it has read for them.
#[derive(Default)]
pub struct Found<'a> {
    pub secrets: Vec<&'a str>,
    /// The rule would have read on, had it seen more text.
    pub is_cut_short: bool,
}

impl<'a> From<Option<&'a str>> for Found<'a> {
    fn from(secret: Option<&'a str>) -> Self {
        Self {
            secrets: Vec::from_iter(secret),
            is_cut_short: false,
        }
    }
}
