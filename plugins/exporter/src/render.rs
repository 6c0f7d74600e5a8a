//! Transcript entries as Markdown. Each block begins with the blank line that parts it from
//! the one before, so the text is the same wherever an export stops.

use crate::call::{self, Failure, Search};
use crate::progress::{Digest, LastBlock, RenderState};
use crate::quote;
use crate::settings::{Extra, LongMessages, Settings};
use crate::transcript::Details;
use notes::escape::{self, Policy::Strict};
use notes::{count, cut, time};
use std::collections::BTreeSet;
use vaulthook_sdk::{Session, transcript::Entry};

/// How the heading of a prompt begins.
pub const USER_HEADING: &str = "### User";
const ASSISTANT_HEADING: &str = "\n### Assistant\n";

/// Up to this many bytes, a command or a notice is shown on one line.
const SHORT: usize = 200;

pub struct Renderer<'a> {
    session: &'a Session,
    settings: &'a Settings,
    pub state: RenderState,
    pub out: String,
    /// The files that the entries changed, in the order of their first change.
    pub files: Vec<String>,
    seen_files: BTreeSet<String>,
}

impl<'a> Renderer<'a> {
    pub fn new(session: &'a Session, settings: &'a Settings, state: RenderState) -> Self {
        Self {
            session,
            settings,
            state,
            out: String::new(),
            files: Vec::new(),
            seen_files: BTreeSet::new(),
        }
    }

    /// Returns an empty renderer that goes on from here, for text that may yet be moved.
    pub fn draft(&self) -> Self {
        Self::new(self.session, self.settings, self.state)
    }

    pub fn entry(&mut self, entry: &Entry) {
        if let Some(failure) = self.failure(entry) {
            self.mark(&failure, &Details::of(entry));
        }
        if entry.kind == "tool-error" && !self.settings.include.contains(&Extra::Results) {
            return;
        }
        let sanitised = Strict.sanitise(&entry.text);
        // The text is trimmed, because leading indentation would make it part of a list above it.
        let said = sanitised.trim();
        match entry.kind.as_str() {
            "user" => self.prompt(entry, said),
            "assistant" if !said.is_empty() => {
                self.begin_answer();
                self.message(said);
            }
            "tool-call" => self.call(&Details::of(entry), &entry.text),
            "thinking" if !said.is_empty() => {
                self.assistant(LastBlock::Work);
                self.callout("[!tip]- Thinking", said, quote::blocks);
            }
            "tool-result" | "tool-error" => {
                self.assistant(LastBlock::Work);
                let title = match entry.kind.as_str() {
                    "tool-error" => "[!failure]- Tool error",
                    _ => "[!example]- Result",
                };
                let images = images(&Details::of(entry)).map(|images| format!(" ({images})"));
                let title = title.to_owned() + &images.unwrap_or_default();
                let output = sanitised.trim_end().trim_start_matches('\n');
                self.callout(&title, output, quote::code);
            }
            "subagent" => match Details::of(entry) {
                details if details.kind == "tool-call" => self.call(&details, &entry.text),
                details => self.subagent(&details, said),
            },
            "file-change" => {
                let path = call::relative(&entry.text, &self.session.project_dir);
                if self.seen_files.insert(path.into()) {
                    self.files.push(path.into());
                }
            }
            "notice" if said.is_empty() => {}
            "notice" if is_short(said) => self.event("[!info] Notice", said),
            "notice" => {
                self.follow(LastBlock::Event);
                self.callout("[!info]- Notice", said, quote::code);
            }
            "error" => self.event("[!failure] The model's service failed", said),
            "interruption" => self.event("[!warning] Interrupted by the user", ""),
            "summary" if said.is_empty() => self.event("[!abstract] Conversation compacted", ""),
            "summary" => self.event("[!abstract]- Conversation compacted", said),
            "rewind" => self.event(
                "[!warning] Rewound: the user went back and abandoned some of the above",
                said,
            ),
            _ => {}
        }
    }

    /// Returns the failed call that an entry reports, if the entry is a tool's error.
    pub fn failure(&self, entry: &Entry) -> Option<Failure> {
        let details =
            matches!(&*entry.kind, "tool-error" | "subagent").then(|| Details::of(entry))?;
        let is_error = entry.kind == "tool-error" || details.kind == "tool-error";
        is_error.then(|| Failure::of(&entry.text, &details, &self.session.project_dir))?
    }

    /// Writes the assistant's heading if it is due, and records that an answer follows.
    pub fn begin_answer(&mut self) {
        self.assistant(LastBlock::Answer);
    }

    /// Adds sanitised, trimmed text, of which the part past the limit is folded or cut.
    pub fn message(&mut self, said: &str) {
        self.out.push('\n');
        let Some((start, rest)) = cut::split(said, self.settings.message_limit) else {
            Strict.write(&mut self.out, said);
            return;
        };
        let reopen = Strict.write(&mut self.out, start);
        match self.settings.long_messages {
            LongMessages::Cut => self.out.extend(["\n", &cut_notice(rest)]),
            LongMessages::Fold => {
                self.out.extend(["\n> [!quote]- ", &more(rest), "\n>\n"]);
                quote::blocks(&mut self.out, &quote::resume(reopen, rest));
            }
        }
    }

    /// Records what the conversation now ends with, and returns what it ended with before.
    fn follow(&mut self, next: LastBlock) -> LastBlock {
        self.state.subagent = Digest::default();
        std::mem::replace(&mut self.state.last, next)
    }

    /// Like [`Self::follow`], for what stands under the assistant's heading.
    fn assistant(&mut self, next: LastBlock) -> LastBlock {
        if !std::mem::replace(&mut self.state.answering, true) {
            self.state.assistant_turns += 1;
            self.out += ASSISTANT_HEADING;
        }
        self.follow(next)
    }

    fn prompt(&mut self, entry: &Entry, said: &str) {
        let details = Details::of(entry);
        self.follow(LastBlock::Prompt);
        self.state.user_turns += 1;
        self.state.answering = false;
        self.out.extend(["\n", USER_HEADING]);
        if let Some(at) = &entry.time {
            (self.out).extend([" · ", time::date(at), " ", time::clock(at)]);
        }
        self.out += if details.queued { " · queued\n" } else { "\n" };
        if details.command && is_short(said) {
            self.out.extend(["\n", &escape::span(said), "\n"]);
        } else if !said.is_empty() {
            self.message(said);
        }
        if let Some(attached) = attached(&details) {
            self.out.extend(["\n", &attached]);
        }
    }

    fn call(&mut self, details: &Details, argument: &str) {
        if !details.kind.is_empty() {
            self.begin_subagent(details);
            self.out += ">\n> ";
        } else if self.assistant(LastBlock::Call) != LastBlock::Call {
            self.out.push('\n');
        }
        let line = call::line(&details.tool, argument, &self.session.project_dir);
        self.out.extend(["- ", &line, "\n"]);
    }

    /// Adds the failure's mark to its call's line. If that line is gone, the call is listed again.
    fn mark(&mut self, failure: &Failure, details: &Details) {
        let end = match failure.search(&self.out) {
            Search::Found(line) => line.end,
            Search::Absent | Search::Earlier => {
                self.call(details, &details.argument);
                self.out.len() - 1
            }
        };
        self.out.insert_str(end, &failure.mark);
    }

    fn subagent(&mut self, details: &Details, said: &str) {
        let includes = |extra| self.settings.include.contains(&extra);
        let (label, write): (_, Quote) = match details.kind.as_str() {
            _ if said.is_empty() => return,
            "user" => ("> **Task**\n>\n", quote::blocks),
            "assistant" => ("", quote::blocks),
            "thinking" if includes(Extra::Thinking) => ("> **Thinking**\n>\n", quote::blocks),
            "tool-result" | "tool-error" if !includes(Extra::Results) => return,
            "tool-result" => ("", quote::code),
            "tool-error" | "error" => ("> **Error**\n>\n", quote::code),
            _ => return,
        };
        self.begin_subagent(details);
        self.out.extend([">\n", label]);
        self.quote(said, write);
    }

    /// The entries of one subagent that follow one another share a callout.
    fn begin_subagent(&mut self, details: &Details) {
        let id = Digest::of(&details.subagent);
        if self.state.subagent != id {
            self.assistant(LastBlock::Subagent);
            self.state.subagent = id;
            self.out += "\n> [!note]- Subagent\n";
        }
    }

    fn event(&mut self, title: &str, said: &str) {
        self.follow(LastBlock::Event);
        self.callout(title, said, quote::blocks);
    }

    fn callout(&mut self, title: &str, said: &str, write: Quote) {
        self.out.extend(["\n> ", title, "\n"]);
        if !said.is_empty() {
            self.out += ">\n";
            self.quote(said, write);
        }
    }

    /// Writes a callout's text. A callout folds by itself, so a long text is only ever cut.
    fn quote(&mut self, said: &str, write: Quote) {
        let limit = match self.settings.long_messages {
            LongMessages::Cut => self.settings.message_limit,
            LongMessages::Fold => usize::MAX,
        };
        quote_start(&mut self.out, said, limit, write);
    }
}

type Quote = fn(&mut String, &str);

fn quote_start(out: &mut String, said: &str, limit: usize, write: Quote) {
    match cut::split(said, limit) {
        None => write(out, said),
        Some((start, rest)) => {
            write(out, start);
            out.extend([">\n> ", &cut_notice(rest)]);
        }
    }
}

/// The quote that opens the note. The conversation below it has the whole message.
pub fn first_message(entry: &Entry, settings: &Settings) -> String {
    let mut out = String::new();
    let sanitised = Strict.sanitise(&entry.text);
    let limit = settings.message_limit;
    quote_start(&mut out, sanitised.trim(), limit, quote::blocks);
    match attached(&Details::of(entry)) {
        Some(attached) if sanitised.trim().is_empty() => format!("> {attached}"),
        _ => out,
    }
}

fn is_short(said: &str) -> bool {
    said.len() <= SHORT && !said.contains('\n')
}

fn more(rest: &str) -> String {
    count(rest.chars().count() as u64, "more character")
}

fn cut_notice(rest: &str) -> String {
    format!("*… cut here: {}*\n", more(rest))
}

fn images(details: &Details) -> Option<String> {
    (details.images > 0).then(|| count(details.images, "image"))
}

fn attached(details: &Details) -> Option<String> {
    let files = details.attachments.iter().map(|name| escape::span(name));
    let all: Vec<String> = images(details).into_iter().chain(files).collect();
    (!all.is_empty()).then(|| format!("*Attached:* {}\n", all.join(", ")))
}
