//! The headings and other fixed words that the commands write into notes.

/// A part of a note: its key in the `headings` setting, and its text in English and in Dutch.
#[derive(Clone, Copy)]
pub struct Phrase(pub &'static str, &'static str, &'static str);

impl Phrase {
    pub const GOAL: Self = Self("goal", "Goal", "Doel");
    pub const SUMMARY: Self = Self("summary", "Summary", "Samenvatting");
    pub const OUTPUT: Self = Self("output", "Output", "Output");
    pub const KNOWLEDGE: Self = Self("knowledge", "New knowledge", "Nieuwe kennis");
    pub const NEXT_STEPS: Self = Self("next-steps", "Next steps", "Vervolgacties");
    pub const AI_USE: Self = Self("ai-use", "Use of AI", "AI-verantwoording");
    pub const CONTINUED: Self = Self("continued", "Continued", "Vervolg");
    pub const DEFINITION: Self = Self("definition", "Definition", "Definitie");
    pub const CONTEXT: Self = Self("context", "Context", "Context");
    pub const POINTS: Self = Self("points", "Key points", "Kernpunten");
    pub const RELATED: Self = Self("related", "Related", "Verbanden");
    pub const SOURCES: Self = Self("sources", "Sources", "Bronnen");
    pub const PROVENANCE: Self = Self("provenance", "Provenance", "Sessie-herkomst");
    pub const UPDATES: Self = Self("updates", "Updates", "Aanvullingen");

    // These are no headings, so the setting has no key for them.
    pub const CONVERSATION: Self = Self("", "Conversation", "Gesprek");
    pub const CANDIDATE: Self = Self("", "wiki-candidate:", "wiki-kandidaat:");
    pub const LOG_KEYS: Self = Self(
        "",
        "type: log\ntags: [session-log]",
        "type: raw\ntags: [claude-sessie]\nstatus: afgerond\nsource: claude-sessie",
    );
    pub const ARTICLE_KEYS: Self = Self(
        "",
        "type: wiki\nstatus: draft",
        "type: wiki\nstatus: concept",
    );

    pub fn in_every_language(self) -> [&'static str; 2] {
        [self.1, self.2]
    }
}
