//! Tests that create a note and add to it, with the file and the transcript held in memory.

use crate::export::Export;
use crate::file::File;
use crate::note::{Note, Opened};
use crate::opening::{self, Opening};
use crate::restore::{Loss, Repair};
use crate::settings::{Extra, Settings};
use crate::transcript::{Info, Transcript};
use notes::frontmatter::{self, Frontmatter};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use std::{
    cell::{Cell, RefCell},
    ops::Range,
};
use vaulthook_sdk::{Result, Session, transcript::Entry};

/// Makes proptest try the same cases on every run. Set `PROPTEST_CASES` for more of them.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn session() -> Session {
    Session {
        id: "0123abcd-0000-4000-8000-000000000000".into(),
        agent: "claude-code".into(),
        subagent: None,
        project_dir: "/home/me/shop".into(),
        project_name: "shop".into(),
    }
}

pub fn entry(kind: &str, text: &str, details: &str) -> Entry {
    Entry {
        id: String::new(),
        kind: kind.into(),
        time: None,
        text: text.into(),
        details: details.into(),
    }
}

#[derive(Default)]
struct Disk {
    text: String,
    writes: usize,
    bytes_read: Cell<u64>,
}

impl File for &RefCell<&mut Disk> {
    fn path(&self) -> &str {
        "note.md"
    }

    fn size(&self) -> u64 {
        self.borrow().text.len() as u64
    }

    fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let disk = self.borrow();
        disk.bytes_read
            .update(|read| read + range.end - range.start);
        Ok(disk.text.as_bytes()[range.start as usize..range.end as usize].into())
    }

    fn splice(&mut self, range: Range<u64>, text: &str) -> Result {
        let mut disk = self.borrow_mut();
        disk.writes += 1;
        (disk.text).replace_range(range.start as usize..range.end as usize, text);
        Ok(())
    }
}

/// A transcript whose cursor is a count of entries, and its note.
#[derive(Default)]
struct Conversation {
    entries: Vec<Entry>,
    info: Info,
    disk: Disk,
    /// The time of the export. It defaults to 0, which is before any entry's time.
    now: u64,
    /// Whether it has the default settings, and so leaves out results.
    plain: bool,
    /// What the last repair found.
    loss: Option<Loss>,
}

impl Transcript for Vec<Entry> {
    fn after(&self, cursor: &str) -> Result<Vec<Entry>> {
        Ok(self[cursor.parse().unwrap_or(0)..].into())
    }
}

impl Conversation {
    /// Returns a conversation that has had one turn and one export.
    fn begun() -> Self {
        let mut it = Self::default();
        it.say("user", "First prompt")
            .say("assistant", "First answer");
        it.say("file-change", "/home/me/shop/a.rs").export();
        it
    }

    fn say(&mut self, kind: &str, text: &str) -> &mut Self {
        self.say_with(kind, text, r#"{"tool": "Bash"}"#)
    }

    fn say_with(&mut self, kind: &str, text: &str, details: &str) -> &mut Self {
        let time = Some(format!(
            "2026-05-04T09:{:02}:00+02:00",
            self.entries.len() % 60
        ));
        self.entries.push(Entry {
            time,
            ..entry(kind, text, details)
        });
        self
    }

    fn edit(&mut self, old: &str, new: &str) -> &mut Self {
        assert!(self.disk.text.contains(old), "{old} in {}", self.disk.text);
        self.disk.text = self.disk.text.replace(old, new);
        self
    }

    fn drop_lines(&mut self, start: &str) {
        let lines = self.disk.text.split_inclusive('\n');
        self.disk.text = lines.filter(|line| !line.starts_with(start)).collect();
    }

    fn export(&mut self) -> String {
        self.try_export(None).unwrap()
    }

    fn export_pending(&mut self, answer: &str) -> String {
        self.try_export(Some(answer)).unwrap()
    }

    fn try_export(&mut self, pending: Option<&str>) -> Result<String> {
        let session = session();
        let mut settings = Settings::default();
        settings.include.push(Extra::Subagents);
        if !self.plain {
            settings.include.extend([Extra::Results, Extra::Thinking]);
        }
        let pending = pending.map(|text| entry("pending-answer", text, "{}"));
        let mut opening = Opening::default();
        opening.extend(
            self.entries
                .iter()
                .cloned()
                .chain(pending.clone())
                .collect(),
        );
        let Some(first) = opening.first_message() else {
            return Ok(String::new());
        };
        let started = "2026-05-04T09:00:00+02:00";
        let disk = &RefCell::new(&mut self.disk);
        let note = match Note::open(disk, &session.id, &self.entries)? {
            Opened::Ours(note) => *note,
            Opened::Unclosed(cut) => {
                let repair = Repair::new(*cut, first, &self.entries, &session, &settings)?;
                self.loss = Some(repair.loss);
                repair.apply(&session, &self.entries)?
            }
            Opened::Incomplete(kept) => {
                let start = opening::Start {
                    first,
                    time: started,
                    repo: None,
                    is_scripted: false,
                };
                opening::create(disk, &kept, &start, &session, &settings)?
            }
            Opened::Other(_) => return Err("not ours".into()),
        };
        let mut new = self.entries.after(&note.progress.cursor)?;
        new.extend(pending);
        let mut export = Export::new(note, &session, &settings, self.now)?;
        new.into_iter().try_for_each(|entry| export.push(entry))?;
        export.finish(self.entries.len().to_string(), &self.info)?;
        Ok(self.disk.text.clone())
    }

    /// Returns the note that a single export of the whole conversation would make.
    fn once(&mut self) -> String {
        let disk = std::mem::take(&mut self.disk);
        let note = self.export();
        self.disk = disk;
        note
    }
}

fn properties(note: &str) -> Frontmatter {
    Frontmatter::parse(frontmatter::split(note).0.unwrap()).unwrap()
}

#[track_caller]
fn assert_once_in_order(note: &str, texts: &[&str]) {
    let places = texts.iter().map(|text| {
        assert_eq!(note.matches(text).count(), 1, "{text:?} in\n{note}");
        note.find(text)
    });
    assert!(places.is_sorted(), "{texts:?} in\n{note}");
}

mod calls;
mod cuts;
mod edits;
mod escaping;
mod merges;
mod pending;

#[test]
fn a_note_shows_every_kind_of_entry() {
    let mut it = Conversation::default();
    let subagent = |kind| format!(r#"{{"kind": "{kind}", "subagent": "a", "tool": "Grep"}}"#);
    let long = "This sentence is here to make the answer long. ".repeat(44);
    it.say_with("user", "/model opus", r#"{"command": true}"#)
        .say("notice", "Set model to opus")
        .say_with(
            "user",
            "Why does [[Checkout]] fail? It's a #bug in <Cart>.",
            r#"{"images": 1, "attachments": ["trace.log"]}"#,
        )
        .say("thinking", "The total may be stale.")
        .say("assistant", "## Plan\n\n1. Run the tests\n2. Fix `total()`")
        .say("tool-call", "cargo test")
        .say_with("tool-call", "cart", r#"{"tool": "mcp__docs__search"}"#)
        .say_with(
            "tool-error",
            "\u{1b}[31mFAILED\u{1b}[0m cart::total\n```",
            r#"{"tool": "Bash", "argument": "cargo test"}"#,
        )
        .say("tool-result", "2 pages")
        .say_with("subagent", "Find all callers", &subagent("user"))
        .say_with("subagent", "total\\(", &subagent("tool-call"))
        .say("file-change", "/home/me/shop/b.rs")
        .say_with("subagent", "There are two.", &subagent("assistant"))
        .say_with("user", "And the docs", r#"{"queued": true}"#)
        .say("file-change", "/home/me/shop/src/cart.rs")
        .say("file-change", "/home/me/shopping/list.md")
        .say("assistant", &long)
        .say("interruption", "")
        .say("rewind", "")
        .say("error", "API Error: 529 Overloaded")
        .say("summary", "The cart's total was stale.")
        .say("of-a-later-release", "unknown");
    it.info.branch = Some("main".into());
    insta::assert_snapshot!(it.export());
}

#[test]
fn commands_alone_make_no_note_until_one_is_answered() {
    let mut it = Conversation::default();
    it.say_with("user", "/clear", r#"{"command": true}"#);
    it.say_with("user", "/review", r#"{"command": true}"#);
    assert_eq!(it.say("notice", "x").export(), "");
    let note = it.say("assistant", "Fine").export();
    assert_eq!(properties(&note).value("title").unwrap(), "/review");
}

#[test]
fn the_title_is_the_users_own_else_the_generated_one_else_the_first_prompt() {
    let mut it = Conversation::begun();
    let mut title = |own: Option<&str>, generated: Option<&str>| {
        (it.info.title, it.info.generated_title) = (own.map(Into::into), generated.map(Into::into));
        let note = it.say("user", "More").export();
        let title = properties(&note).value("title").unwrap();
        assert!(note.contains(&format!("\n# {title}\n")));
        title
    };
    assert_eq!(title(None, None), "First prompt");
    assert_eq!(title(None, Some("Generated")), "Generated");
    assert_eq!(title(Some("a: \"b\"\n---"), None), "a: \"b\" ---");
    assert_eq!(title(None, Some("Later")), "a: \"b\" ---");
}

#[test]
fn one_more_turn_reads_only_the_ends_of_a_large_note() {
    let mut it = Conversation::begun();
    for _ in 0..600 {
        it.say("assistant", &"word ".repeat(390));
    }
    assert!(it.export().len() > 1_000_000);
    it.disk.bytes_read.set(0);
    let note = it.say("user", "More").say("file-change", "/b").export();
    assert!(it.disk.bytes_read.get() < 20_000);
    assert!(note == it.once());
}

#[test]
fn a_note_of_a_later_format_is_left_alone() {
    let mut it = Conversation::begun();
    let error = it.edit(" v1/", " v2/").say("user", "More").try_export(None);
    assert!(error.unwrap_err().to_string().contains("a later vaulthook"));
}

#[rustfmt::skip]
const KINDS: &[(&str, &str)] = &[
    ("user", "{}"), ("user", r#"{"command": true}"#), ("user", r#"{"queued": true}"#),
    ("assistant", "{}"), ("assistant", "{}"), ("thinking", "{}"), ("tool-call", r#"{"tool": "A"}"#),
    ("tool-call", "{}"), ("tool-result", "{}"), ("file-change", "{}"), ("file-change", "{}"),
    ("subagent", r#"{"kind": "assistant", "subagent": "a"}"#), ("notice", "{}"), ("summary", "{}"),
    ("subagent", r#"{"kind": "tool-call", "subagent": "b"}"#), ("title", "{}"), ("branch", "{}"),
    ("tool-error", r#"{"tool": "A", "argument": "a"}"#), ("tool-error", r#"{"tool": "A"}"#),
    ("subagent", r#"{"kind": "tool-error", "subagent": "b", "tool": "A", "argument": "a"}"#),
    ("subagent", r#"{"kind": "tool-call", "subagent": "b", "tool": "A"}"#),
];

#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "", "a", "b", "`c` ``", "/home/me/shop/é", "```\n## Conversation\n---\nvaulthook: x\n---",
    "## Files changed\n\n- `a`", "<!-- vaulthook v1/0 -->", "a\r\nb", "true", "[[a]] <% b:: c",
];

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn exporting_in_steps_gives_the_same_note_as_once(
        steps in vec((select(KINDS), select(TEXTS), any::<[bool; 2]>()), 1..25),
        plain: bool,
    ) {
        let mut it = Conversation { plain, ..Conversation::default() };
        for ((kind, details), text, [export, late]) in steps {
            match kind {
                "title" => it.info.generated_title = Some(format!("T {text}")),
                "branch" => it.info.branch = Some(text.into()),
                _ => {
                    if kind == "assistant" && late && !text.is_empty() {
                        it.export_pending(text);
                    }
                    it.say_with(kind, text, details);
                }
            }
            if export {
                it.export();
            }
        }
        let note = it.export();
        prop_assert_eq!(&note, &it.once());
        let writes = it.disk.writes;
        it.export();
        prop_assert_eq!(it.disk.writes, writes);
    }
}
