//! Tells a new session what matters, from the sections listed in the settings.

mod graph;
mod note;
mod section;

use notes::cut;
use notes::template::{fill, is_glob};
use section::{Content, Section};
use serde::Deserialize;
use std::cmp::Reverse;
use vaulthook_sdk::{Error, Event, Kind, Result, host, optional, reply, settings, vault};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

/// Only this much of a note is read. It is far more than any budget holds, and little enough that a
/// huge note does not delay the session.
const READ_LIMIT: u32 = 1 << 20;

/// A folder full of broken notes must not fill the terminal.
const MAX_PROBLEMS: usize = 3;

#[derive(Deserialize)]
struct Settings {
    #[serde(default = "section::defaults")]
    sections: Vec<Section>,
}

fn handle(event: Event) -> Result {
    let Kind::SessionStart(reason) = event.kind else {
        return Ok(());
    };
    // A resumed or forked conversation still holds the briefing that it got at its start.
    if matches!(reason.as_str(), "resume" | "fork") {
        return Ok(());
    }
    let mut briefing = Briefing {
        // No wildcard grant reaches a dot-name, so `.dotfiles` is filed as `dotfiles`.
        project: (event.session.project_name.trim_start_matches('.')).replace(['\\', '*'], "-"),
        hints: reason == "startup",
        problems: Vec::new(),
    };
    for (index, section) in settings::<Settings>()?.sections.iter().enumerate() {
        match section.content() {
            Ok(content) => briefing.add(section, content)?,
            Err(cause) => briefing.problems.push(format!(
                "section {} in vaulthook.toml is skipped: {cause}",
                index + 1
            )),
        }
    }
    for problem in briefing.problems.iter().take(MAX_PROBLEMS) {
        reply::notify(problem);
    }
    if let more @ 1.. = briefing.problems.len().saturating_sub(MAX_PROBLEMS) {
        reply::notify(&format!("{more} more notes or sections are skipped"));
    }
    Ok(())
}

struct Briefing {
    project: String,
    hints: bool,
    problems: Vec<String>,
}

impl Briefing {
    fn add(&mut self, section: &Section, content: Content) -> Result {
        let (Content::Text(template)
        | Content::Note(template)
        | Content::Notes(template)
        | Content::Graph(template)) = content;
        let Some(filled) = self.fill(template) else {
            return Ok(());
        };
        let mut required = None;
        if let Some(template) = &section.if_exists {
            required = self.fill(template).filter(|path| vault::stat(path).is_ok());
            if required.is_none() {
                return Ok(());
            }
        }
        let text = match content {
            Content::Text(_) => {
                let location = required.map(|path| vault::locate(&path)).transpose()?;
                let values = [("path", location.as_deref().unwrap_or("{path}"))];
                return self.send(section, None, &fill(&filled, &values));
            }
            // A project named `{a,b}` must not be told the notes of the projects `a` and `b`.
            Content::Notes(_) if template.contains("{project}") && is_glob(&self.project) => {
                let cause = "the project's name reads as a pattern; rename its folder";
                self.problems
                    .push(format!("{template} is skipped: {cause}"));
                None
            }
            Content::Notes(_) => return self.add_newest(section, &filled),
            Content::Note(_) => self.extract(&filled, |note| note::text(note, section)),
            Content::Graph(_) => self.extract(&filled, |report| {
                let (nodes, communities) = (section.god_nodes, section.communities);
                Ok(graph::summary(report, nodes, communities))
            }),
        };
        text.map_or(Ok(()), |text| self.send(section, Some(&filled), &text))
    }

    /// Opens notes from the newest down, and only until enough have qualified.
    fn add_newest(&mut self, section: &Section, glob: &str) -> Result {
        let found = optional(vault::find(glob));
        let found = found.map_err(|error| self.problems.push(error.message().to_owned()));
        let mut files = found.ok().flatten().unwrap_or_default();
        let mut wanted = section.newest;
        // A git checkout gives all notes the same time. The last name, and so the latest date, then
        // comes first.
        files.reverse();
        files.sort_by_key(|file| Reverse(file.modified_unix_ms));
        for file in files {
            if wanted == 0 {
                break;
            }
            if let Some(text) = self.extract(&file.path, |note| note::text(note, section)) {
                self.send(section, Some(&file.path), &text)?;
                wanted -= 1;
            }
        }
        Ok(())
    }

    /// Fills in a template's placeholders. Returns `None` if it names a project or commands, and
    /// this session has none.
    fn fill(&self, template: &str) -> Option<String> {
        let mut commands = String::new();
        if template.contains("{commands}") {
            commands = Some(host::commands().join(", ")).filter(|names| !names.is_empty())?;
        }
        let values = [("project", &*self.project), ("commands", &commands)];
        let lacks_project = template.contains("{project}") && self.project.is_empty();
        (!lacks_project).then(|| fill(template, &values))
    }

    /// Returns what `select` takes from a note, if anything. A broken note is recorded as a
    /// problem, and does not stop the briefing.
    fn extract(
        &mut self,
        path: &str,
        select: impl Fn(&str) -> std::result::Result<String, String>,
    ) -> Option<String> {
        let selected = match vault::read_range(path, 0, READ_LIMIT) {
            // The host itself tells the user of a missing grant.
            Err(Error::NotFound(_) | Error::Denied(_)) => return None,
            Err(error) => Err(error.message().to_owned()),
            Ok(bytes) => notes::decode(&bytes, bytes.len() == READ_LIMIT as usize)
                .and_then(|note| select(&notes::clean(note)))
                .map_err(|cause| format!("{path} is skipped: {cause}")),
        };
        let text = selected.map_err(|problem| self.problems.push(problem));
        text.ok().filter(|text| !text.is_empty())
    }

    fn send(&self, section: &Section, path: Option<&str>, text: &str) -> Result {
        let text = cut::shorten(text, section.max_chars.unwrap_or(usize::MAX));
        if let Some(limit) = section.hint_tokens.filter(|_| self.hints)
            && let tokens = reply::tokens(&text)
            && tokens > limit
        {
            reply::notify(&format!(
                "{} takes about {tokens} tokens of every session; aim for {limit} or fewer",
                path.unwrap_or("a section's text")
            ));
        }
        let title = section.title.as_deref().and_then(|title| self.fill(title));
        let heading = match (title, path) {
            (Some(title), Some(path)) => format!("# {title} ({path})\n"),
            (Some(title), None) => format!("# {title}\n"),
            (None, Some(path)) => format!("# {path}\n"),
            (None, None) => String::new(),
        };
        let source = path.map_or(Ok("vaulthook.toml".to_owned()), vault::locate)?;
        reply::context(&(heading + &text), &source, section.priority)?;
        Ok(())
    }
}
