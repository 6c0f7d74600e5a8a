//! The start of a conversation: whether it is worth a note, and the head that the note gets.

use crate::file::File;
use crate::head::{self, CONVERSATION_HEADING, KEYS};
use crate::note::Note;
use crate::progress::{Digest, Progress, Rank};
use crate::render;
use crate::settings::{self, Settings};
use crate::transcript::Details;
use notes::escape;
use notes::frontmatter::quote;
use notes::project::{REPO, SCRIPTED};
use notes::time;
use vaulthook_sdk::{Result, Session, transcript::Entry};

/// The most characters in a title that is taken from a prompt.
const PROMPT_TITLE: usize = 80;
/// The most characters in any other property. The limit keeps `session_id` within the first 4 KiB,
/// which is all that a search reads of a note.
pub const PROPERTY: usize = 250;

/// Collects a transcript's first entries, until they include the first message.
#[derive(Default)]
pub struct Opening {
    pub entries: Vec<Entry>,
    command: Option<usize>,
    first: Option<usize>,
}

impl Opening {
    /// Adds entries, and looks for the first message among them. That is the first prompt, or an
    /// earlier slash command if the model answered it.
    pub fn extend(&mut self, entries: Vec<Entry>) {
        for entry in entries {
            match entry.kind.as_str() {
                _ if self.first.is_some() => {}
                "user" if Details::of(&entry).command => self.command = Some(self.entries.len()),
                "user" => self.first = Some(self.entries.len()),
                "assistant" | "tool-call" | "pending-answer" => self.first = self.command,
                _ => {}
            }
            self.entries.push(entry);
        }
    }

    pub fn first_message(&self) -> Option<&Entry> {
        self.entries.get(self.first?)
    }
}

/// The title that a user's entry would give.
pub fn title(entry: &Entry) -> (Rank, String) {
    match escape::property(&entry.text, PROMPT_TITLE) {
        title if title.is_empty() => (Rank::Command, "Untitled conversation".into()),
        title if Details::of(entry).command => (Rank::Command, title),
        title => (Rank::Prompt, title),
    }
}

/// What is known of a conversation when its note is made.
pub struct Start<'a> {
    pub first: &'a Entry,
    pub time: &'a str,
    /// The project's id.
    pub repo: Option<String>,
    pub is_scripted: bool,
}

/// Makes `file` a note with a head and no conversation yet. The lines of frontmatter that are
/// `kept` from an earlier note stay as they are.
pub fn create<F: File>(
    file: F,
    kept: &str,
    start: &Start,
    session: &Session,
    settings: &Settings,
) -> Result<Note<F>> {
    let (first, started) = (start.first, start.time);
    let (rank, title) = title(first);
    let date = time::date(started);
    let mut head = format!("---\n{kept}");
    let mut add = |key: &str, value: &str| {
        let defines_key = |line| head::defines(line, key.trim_matches('"'));
        if !kept.lines().any(defines_key) {
            head.extend([key, ": ", value, "\n"]);
        }
    };
    add("title", &quote(&title));
    add("date", date);
    for (key, value) in [
        ("agent", escape::property(&session.agent, PROPERTY)),
        ("project", escape::property(&session.project_name, PROPERTY)),
        ("session_id", session.id.clone()),
        ("project_dir", escape::property(&session.project_dir, 4096)),
    ] {
        add(key, &quote(&value));
    }
    // Release 0.1.0 left these two names to the user's `properties`, which still come first.
    let scripted = start.is_scripted.then(|| "true".into());
    for (key, value) in [
        (REPO, start.repo.as_deref().map(quote)),
        (SCRIPTED, scripted),
    ] {
        let is_users = (settings.properties.keys()).any(|own| own.eq_ignore_ascii_case(key));
        value.filter(|_| !is_users).inspect(|value| add(key, value));
    }
    let tags: Vec<String> = settings.tags.iter().map(|tag| quote(tag)).collect();
    add("started", started);
    add("tags", &format!("[{}]", tags.join(", ")));
    for (key, template) in &settings.properties {
        let plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
        if KEYS.contains(&key.to_lowercase().as_str()) {
            let problem = format!("the exporter sets the property {key:?} itself");
            return Err(format!("{problem}; take it out of `properties` in vaulthook.toml").into());
        }
        let bare = key.starts_with(char::is_alphabetic) && key.chars().all(plain);
        let key = if bare { key.clone() } else { quote(key) };
        add(
            &key,
            &quote(&settings::fill(template, session, date, &title)),
        );
    }
    head.extend(["---\n", &top(&title, first, settings)]);
    let progress = Progress {
        id: Digest::of(&session.id),
        rank,
        title: Digest::of(&title),
        ..Progress::default()
    };
    Note::create(file, &head, progress)
}

/// What stands between the frontmatter and the conversation of a new note.
pub fn top(title: &str, first: &Entry, settings: &Settings) -> String {
    format!(
        "\n{}\n\n## First message\n\n{}\n{CONVERSATION_HEADING}\n",
        head::heading(title),
        render::first_message(first, settings),
    )
}
