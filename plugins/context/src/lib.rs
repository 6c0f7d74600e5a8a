//! Tells a new session what matters, from the sections listed in the settings.

mod embeds;
mod graph;
mod newest;
mod note;
mod order;
mod owner;
mod section;

use embeds::Embeds;
use newest::Newest;
use note::Here;
use notes::template::{fill, is_glob};
use notes::{cut, project, time};
use order::Order;
use section::{Content, Section};
use serde::Deserialize;
use vaulthook_sdk::{Error, Event, Kind, Result, host, reply, settings, vault};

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
    let (is_subagent, hints) = match &event.kind {
        // A resumed or forked conversation still holds the briefing that it got at its start.
        Kind::SessionStart(reason) if matches!(reason.as_str(), "resume" | "fork") => return Ok(()),
        Kind::SessionStart(reason) => (false, reason == "startup"),
        Kind::Other(later) if later.name == "subagent-start" => (true, false),
        _ => return Ok(()),
    };
    let mut briefing = Briefing {
        here: Here {
            project: project::as_file_name(&event.session.project_name),
            date: time::date(&host::now()).into(),
        },
        hints,
        ..Briefing::default()
    };
    for (index, section) in settings::<Settings>()?.sections.iter().enumerate() {
        match section.content() {
            _ if is_subagent && !section.subagents => {}
            Ok(content) => briefing.add(section, content)?,
            Err(cause) => briefing.problems.push(format!(
                "section {} in vaulthook.toml is skipped: {cause}",
                index + 1
            )),
        }
    }
    // The user has heard of these at the session's start.
    if is_subagent {
        return Ok(());
    }
    for problem in briefing.problems.iter().take(MAX_PROBLEMS) {
        reply::notify(problem);
    }
    if let more @ 1.. = briefing.problems.len().saturating_sub(MAX_PROBLEMS) {
        reply::notify(&format!("{more} more notes or sections are skipped"));
    }
    Ok(())
}

#[derive(Default)]
struct Briefing {
    here: Here,
    hints: bool,
    embeds: Embeds,
    /// The notes of this project that have been given whole.
    given: Vec<String>,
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
        let name = self.here.project.clone();
        match content {
            Content::Text(_) => {
                let location = required.map(|path| vault::locate(&path)).transpose()?;
                let values = [("path", location.as_deref().unwrap_or("{path}"))];
                self.send(section, None, &fill(&filled, &values))?;
            }
            // A project named `{a,b}` must not be told the notes of the projects `a` and `b`.
            Content::Notes(_) if template.contains("{project}") && is_glob(&name) => {
                let cause = "the project's name reads as a pattern; rename its folder";
                self.problems
                    .push(format!("{template} is skipped: {cause}"));
            }
            Content::Notes(_) => self.add_newest(section, &filled, owner::is_by_name(template))?,
            Content::Note(_) | Content::Graph(_) if owner::is_by_name(template) => {
                let dated = fill(template, &[("date", &self.here.date)]);
                for path in self.or_report(owner::notes_at(&dated, &name)) {
                    self.add_file(section, content, &path)?;
                    self.given.extend(section.heading.is_none().then_some(path));
                }
            }
            Content::Note(_) | Content::Graph(_) => drop(self.add_file(section, content, &filled)?),
        }
        Ok(())
    }

    /// Opens notes from the newest down, and only until enough have qualified.
    fn add_newest(&mut self, section: &Section, glob: &str, is_by_name: bool) -> Result {
        // A filter picks notes that are kept up to date, whenever they were begun.
        let usual = (!section.frontmatter.is_empty()).then_some(Order::Modified);
        let (order, mut wanted) = (section.order.or(usual), section.newest);
        let mut newest = Newest::new(glob, order, wanted);
        while wanted > 0
            && let Some(path) = self.or_report(newest.next())
        {
            if !self.given.contains(&path)
                && (!is_by_name || project::check_own(&path, &self.here.project))
                && self.add_file(section, Content::Notes(glob), &path)?
            {
                wanted -= 1;
                if order != Some(Order::Modified) && time::has_ambiguous_date(&path) {
                    self.problems.push(format!(
                        "{path} may not be the newest, as its day and month can change places; name such notes as in {}, or set `order = \"modified\"`",
                        self.here.date
                    ));
                }
            }
        }
        Ok(())
    }

    /// Returns whether the file had anything to give.
    fn add_file(&mut self, section: &Section, content: Content, path: &str) -> Result<bool> {
        let text = notes::read_start(path, READ_LIMIT).and_then(|note| match content {
            Content::Graph(_) => Ok(graph::summary(
                &note,
                section.god_nodes,
                section.communities,
            )),
            _ => note::text(&note, section, &self.here)
                .map_err(|cause| format!("{path} is skipped: {cause}")),
        });
        let text = text.unwrap_or_else(|problem| {
            self.problems.push(problem);
            String::new()
        });
        let text = self.embeds.resolve(&text, path);
        if !text.trim().is_empty() {
            self.send(section, Some(path), &text)?;
        }
        Ok(!text.trim().is_empty())
    }

    /// The host itself tells the user of a missing grant, and a missing mount is no problem.
    fn or_report<T: Default>(&mut self, result: std::result::Result<T, Error>) -> T {
        if let Err(Error::Other(cause) | Error::TooLarge(cause)) = &result {
            self.problems.push(cause.clone());
        }
        result.unwrap_or_default()
    }

    /// Fills in a template's placeholders. Returns `None` if it names a project or commands, and
    /// this session has none.
    fn fill(&self, template: &str) -> Option<String> {
        let has = |name: &str| template.contains(&format!("{{{name}}}"));
        let commands = has("commands").then(|| host::commands().join(", "));
        let repo = has("repo").then(vaulthook_sdk::project::id).flatten();
        let values = [
            ("project", &*self.here.project),
            ("repo", repo.as_deref().unwrap_or_default()),
            ("date", &self.here.date),
            ("commands", commands.as_deref().unwrap_or_default()),
        ];
        let is_lacking = |(name, value): &(&str, &str)| value.is_empty() && has(name);
        (!values.iter().any(is_lacking)).then(|| fill(template, &values))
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
