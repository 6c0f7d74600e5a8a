//! The top of a note, down to the conversation: properties, title and changed files.
//!
//! The head is edited line by line, so that the other lines stay as the user left them.

use notes::escape::{self, Policy::Strict};
use notes::frontmatter::{self, Frontmatter};
use notes::lines;
use std::collections::BTreeSet;
use std::ops::Range;

pub const CONVERSATION_HEADING: &str = "## Conversation";
const FILES_HEADING: &str = "## Files changed";

/// The property that holds the progress.
pub const PROGRESS_KEY: &str = "vaulthook";

/// Our properties, in the order in which they are written.
pub const KEYS: [&str; 14] = [
    "title",
    "date",
    "agent",
    "project",
    "session_id",
    "project_dir",
    "branch",
    "model",
    "started",
    "updated",
    "turns_user",
    "turns_assistant",
    "tags",
    PROGRESS_KEY,
];

#[derive(Clone)]
pub struct Head {
    pub text: String,
    /// Whether the start of the conversation was found. If not, the user has removed its headings,
    /// or the exporter did not write this note.
    pub is_whole: bool,
    crlf: bool,
}

impl Head {
    /// Takes the head from `start`, which is the first part of a note.
    pub fn new(start: &str) -> Self {
        let opens_conversation = |(at, line): &(Range<usize>, &str)| {
            is_prompt(line) || heading_at(start, at.start, CONVERSATION_HEADING).is_some()
        };
        let end = lines(start, 0).find(opens_conversation);
        Self {
            text: start[..end.as_ref().map_or(start.len(), |(at, _)| at.start)].into(),
            is_whole: end.is_some(),
            crlf: (start.split_once('\n')).is_some_and(|(line, _)| line.ends_with('\r')),
        }
    }

    /// `text` with the note's own line ends.
    pub fn line_ends(&self, text: String) -> String {
        match self.crlf {
            true => text.replace('\n', "\r\n"),
            false => text,
        }
    }

    /// The id of the conversation that the note says it is about.
    pub fn session_id(&self) -> Option<String> {
        self.get("session_id").or_else(|| self.get("source_id"))
    }

    /// Returns a property's value. Only its own lines are parsed, so that a mistake in another
    /// property does not hide it.
    pub fn get(&self, key: &str) -> Option<String> {
        let entry = self.entry(self.yaml()?, key)?;
        Frontmatter::parse(&self.text[entry]).ok()?.value(key)
    }

    /// Gives one of [`KEYS`] a value, which is YAML.
    pub fn set(&mut self, key: &str, value: &str) {
        let Some(yaml) = self.yaml() else {
            let top = notes::after_bom(&self.text);
            return self.replace(top..top, format!("---\n{key}: {value}\n---\n"));
        };
        let place = self.entry(yaml.clone(), key).unwrap_or_else(|| {
            let mut later = KEYS.iter().skip_while(|it| **it != key);
            let next = later.find_map(|key| self.entry(yaml.clone(), key));
            let at = next.map_or(yaml.end, |entry| entry.start);
            at..at
        });
        self.replace(place, format!("{key}: {value}\n"));
    }

    /// Changes the note's top heading to the new title, unless the user has edited that heading.
    pub fn retitle(&mut self, old: &str, new: &str) {
        let old = heading(old);
        let found = lines(&self.text, self.body()).find(|(_, line)| *line == old);
        if let Some((line, _)) = found {
            self.replace(line, heading(new) + "\n");
        }
    }

    /// Lists those of `paths` that are not listed yet.
    pub fn add_files(&mut self, paths: &[String]) {
        if paths.is_empty() {
            return;
        }
        let heading = lines(&self.text, self.body())
            .find_map(|(at, _)| heading_at(&self.text, at.start, FILES_HEADING));
        let start = match heading {
            Some(end) => end,
            None if self.is_whole => self.text.len(),
            None => self.body(),
        };
        let section = lines(&self.text, start).take_while(|(_, line)| !line.starts_with('#'));
        let listed: Vec<_> = (section.filter(|_| heading.is_some()))
            .filter_map(|(range, line)| {
                let (bullet, item) = list_item(line)?;
                Some((range, bullet, path_in(item)?))
            })
            .collect();
        let known: BTreeSet<&str> = listed.iter().map(|(.., path)| *path).collect();
        let bullet = listed.last().map_or("- ", |(_, bullet, _)| bullet);
        let new: String = (paths.iter().map(|path| escape::span(path)))
            .filter(|span| path_in(span).is_none_or(|path| !known.contains(path)))
            .flat_map(|span| [bullet.into(), span, "\n".into()])
            .collect();
        let (at, added) = match (listed.last(), heading) {
            (Some((last, ..)), _) => (last.end, new),
            (None, Some(_)) => (start, format!("\n{new}")),
            (None, None) => (start, format!("{FILES_HEADING}\n\n{new}\n")),
        };
        self.replace(at..at, added);
    }

    fn replace(&mut self, range: Range<usize>, text: String) {
        let text = self.line_ends(text);
        self.text.replace_range(range, &text);
    }

    /// Where the text after the frontmatter begins.
    pub fn body(&self) -> usize {
        let yaml = self.yaml();
        let rule = yaml.and_then(|yaml| lines(&self.text, yaml.end).next());
        rule.map_or(notes::after_bom(&self.text), |(rule, _)| rule.end)
    }

    /// Finds the lines between two `---` that hold the exporter's properties, even if text has been
    /// put above them. Without those properties, it finds the note's ordinary frontmatter.
    fn yaml(&self) -> Option<Range<usize>> {
        let (mut start, mut ours) = (None, false);
        for (range, line) in lines(&self.text, notes::after_bom(&self.text)) {
            match start {
                Some(start) if line == "---" && ours => return Some(start..range.start),
                _ if line == "---" => (start, ours) = (Some(range.end), false),
                _ => ours |= defines(line, "session_id") || defines(line, PROGRESS_KEY),
            }
        }
        frontmatter::locate(&self.text).map(|(yaml, _)| yaml)
    }

    /// The line that defines `key`, and those over which its value continues.
    fn entry(&self, yaml: Range<usize>, key: &str) -> Option<Range<usize>> {
        let mut lines = lines(&self.text[..yaml.end], yaml.start);
        let (first, _) = lines.find(|(_, line)| defines(line, key))?;
        let more = lines.take_while(|(_, line)| line.is_empty() || line.starts_with([' ', '-']));
        let last = more.filter(|(_, line)| !line.is_empty()).last();
        Some(first.start..last.map_or(first.end, |(last, _)| last.end))
    }
}

pub fn heading(title: &str) -> String {
    format!("# {}", Strict.line(title))
}

/// Returns the complete lines of a file that ends within its frontmatter. Returns `None` for any
/// other file, and if the lines name another conversation than `id`.
pub fn incomplete_frontmatter(text: &str, id: &str) -> Option<String> {
    let text = notes::clean(text.trim_end_matches(['\0', '\u{fffd}']));
    let Some(yaml) = text.strip_prefix("---\n") else {
        return "---".starts_with(text.trim()).then(String::new);
    };
    let yaml = &yaml[..yaml.rfind('\n').map_or(0, |at| at + 1)];
    let is_yaml =
        |line: &str| line.contains(':') || line.starts_with(' ') || line.starts_with("- ");
    let named = Head::new(&format!("---\n{yaml}---\n")).session_id();
    (yaml.lines().all(is_yaml) && named.is_none_or(|named| named == id)).then(|| yaml.into())
}

/// Whether the line is the heading of a prompt, at any level and in any case.
pub fn is_prompt(line: &str) -> bool {
    let words = line.trim_start_matches(['#', ' ']);
    let name = words.split(" · ").next().unwrap_or(words);
    line.starts_with("##") && name.eq_ignore_ascii_case("user")
}

/// A list item's bullet or number with the spaces around it, and its text.
pub fn list_item(line: &str) -> Option<(&str, &str)> {
    let marked = (line.trim_start()).trim_start_matches(|c: char| c.is_ascii_digit());
    let text = marked.strip_prefix(['-', '*', '+', '.', ')'])?;
    let text = text.strip_prefix([' ', '\t'])?.trim_start();
    Some(line.split_at(line.len() - text.len()))
}

/// Returns the end of the heading `ours` if it stands at `start`, in any style that a linter may
/// have given it.
fn heading_at(text: &str, start: usize, ours: &str) -> Option<usize> {
    let mut lines = lines(text, start);
    let (range, line) = lines.next()?;
    if !(line.trim_matches(['#', ' '])).eq_ignore_ascii_case(ours.trim_matches(['#', ' '])) {
        return None;
    }
    if line.starts_with("##") {
        return Some(range.end);
    }
    let is_underline = |line: &str| !line.is_empty() && line.bytes().all(|byte| byte == b'-');
    let underline = lines.next().filter(|(_, line)| is_underline(line));
    underline.map(|(range, _)| range.end)
}

pub fn defines(line: &str, key: &str) -> bool {
    let unquoted = line.trim_start_matches(['"', '\'']);
    let named = unquoted.split_at_checked(key.len());
    named.is_some_and(|(name, rest)| {
        name.eq_ignore_ascii_case(key) && rest.trim_start_matches(['"', '\'', ' ']).starts_with(':')
    })
}

/// The path in an item of the list of files, without what the user has put around it.
fn path_in(item: &str) -> Option<&str> {
    let span = &item[item.find('`')?..];
    let (ticks, path) = span.split_at(span.len() - span.trim_start_matches('`').len());
    Some(path.split_once(ticks)?.0.trim())
}
