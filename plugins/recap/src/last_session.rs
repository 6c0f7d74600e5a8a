//! Picks what tells where the project's work stopped: its latest logs, and a later conversation.

use crate::conversation::Conversation;
use crate::index::{self, Index};
use crate::record::{Owner, Record};
use crate::settings::Settings;
use notes::frontmatter::{self, Frontmatter};
use notes::{links, project, prose, retired, steps, title};
use std::collections::HashSet;
use vaulthook_sdk::{Result, Session};

/// A step stays open for this many logs, so that forgotten ones do not pile up.
const LOGS_WITH_STEPS: usize = 3;
/// A conversation goes on for a moment after its log, to report on that. This is not new work.
const AFTER_LOG_SECONDS: u64 = 10 * 60;
const LOG_BYTES: u32 = 256 << 10;

pub struct LastSession {
    /// The latest first.
    pub logs: Vec<Log>,
    /// The latest conversation, unless a log covers it.
    pub conversation: Option<Conversation>,
}

pub struct Log {
    pub record: Record,
    pub title: String,
    /// Its open steps, apart from those that a later log has too.
    pub steps: Vec<String>,
    text: String,
}

impl LastSession {
    pub fn find(
        settings: &Settings,
        session: &Session,
        problems: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let name = &session.project_name;
        let indices = |globs: &[String]| {
            Result::<Vec<_>>::from_iter(globs.iter().map(|it| index::of(it, name)))
        };
        let (logs, conversations) = (indices(&settings.logs)?, indices(&settings.conversations)?);
        let has_namesake = (logs.iter().chain(&conversations).flat_map(Index::keys))
            .any(|it| !it.ids.is_empty() && it.is_called(name) && !it.is_this_project());
        let is_sure = |owner: &Owner| {
            !owner.ids.is_empty() || (project::has_name(&owner.name) && !has_namesake)
        };
        let (mut logs, mut conversations) = (own(&logs, name), own(&conversations, name));
        conversations.retain(|(owner, _)| is_sure(owner));
        if logs
            .iter()
            .chain(&conversations)
            .any(|(_, it)| !it.is_scripted)
        {
            logs.retain(|(_, it)| !it.is_scripted);
            conversations.retain(|(_, it)| !it.is_scripted);
        }

        let mut known_steps = HashSet::new();
        let logs = logs.into_iter().filter_map(|(owner, record)| {
            let text = notes::read_start(&record.path, LOG_BYTES);
            let text = text.map_err(|problem| problems.push(problem)).ok()?;
            // A log with only a name could be the namesake's, unless its conversation is ours.
            let is_ours = is_sure(owner) || conversations.iter().any(|(_, it)| links_to(&text, it));
            is_ours.then(|| Log::new(record.clone(), text, &mut known_steps))
        });
        let logs = Vec::from_iter(logs.take(LOGS_WITH_STEPS));
        let mut earlier = (conversations.into_iter())
            .filter_map(|(_, record)| Conversation::read(record.clone()))
            .filter(|conversation| conversation.id != session.id);
        let conversation = earlier
            .next()
            .filter(|it| !logs.iter().any(|log| log.covers(it)));
        Ok((!logs.is_empty() || conversation.is_some()).then_some(Self { logs, conversation }))
    }

    /// The latest note of all.
    pub fn path(&self) -> &str {
        let logs = self.logs.iter().map(|log| &log.record);
        let mut records = self.conversation.iter().map(|it| &it.record).chain(logs);
        records.next().map_or("", |record| &record.path)
    }
}

/// The records that may be this project's, the latest first.
fn own<'a>(indices: &'a [Index], name: &str) -> Vec<(&'a Owner, &'a Record)> {
    let owners = indices.iter().flatten();
    let own = owners.filter(|(owner, _)| owner.may_be_this_project(name));
    let mut records =
        Vec::from_iter(own.flat_map(|(owner, all)| all.iter().map(move |it| (owner, it))));
    records.sort_by(|a, b| b.1.order().cmp(&a.1.order()));
    records.dedup_by(|a, b| a.1.path == b.1.path);
    records
}

fn links_to(log: &str, conversation: &Record) -> bool {
    notes::has(log, &links::to(&conversation.path))
}

impl Log {
    fn new(record: Record, text: String, known_steps: &mut HashSet<String>) -> Self {
        // The last part of a log is its latest, so it decides whether a repeated step is open.
        let mut all = steps::all(&text);
        all.reverse();
        all.retain(|step| known_steps.insert(title::key(&step.text)) && step.is_open);
        let title = Frontmatter::only(&text, &["title"]).value("title");
        Self {
            title: title.unwrap_or_else(|| links::stem(&record.path).into()),
            steps: all.into_iter().rev().map(|step| step.text).collect(),
            record,
            text,
        }
    }

    pub fn summary(&self, settings: &Settings) -> String {
        let body = &notes::merged::without_markers(frontmatter::split(&self.text).1);
        let headings = settings.summary_heading.as_deref().into_iter();
        let mut summaries = (headings.chain(["Summary", "Samenvatting"]))
            .map(|heading| prose::under_heading(body, heading));
        let summary = summaries.find(|it| !it.is_empty());
        retired::without(
            &summary.unwrap_or_else(|| first_paragraph(&prose::without_comments(body))),
        )
    }

    /// Whether nothing happened in the conversation after this log.
    fn covers(&self, conversation: &Conversation) -> bool {
        let (own, other) = (self.record.time, conversation.record.time);
        let names_it = links_to(&self.text, &conversation.record)
            || (!conversation.id.is_empty() && notes::has(&self.text, &conversation.id));
        let day = |time| notes::time::local_date(time * 1000);
        let has_time = Frontmatter::only(&self.text, &[project::ENDED])
            .value(project::ENDED)
            .is_some();
        match (names_it, has_time) {
            (true, true) => other <= own + AFTER_LOG_SECONDS,
            (true, false) => day(other) <= day(own),
            (false, _) => conversation.record.order() < self.record.order(),
        }
    }
}

/// What stands in for the summary of a log without that heading.
fn first_paragraph(body: &str) -> String {
    let is_other = |line: &&str| {
        line.trim().is_empty() || line.starts_with('#') || line.trim_end().ends_with("]]")
    };
    let lines = body.lines().skip_while(is_other);
    Vec::from_iter(lines.take_while(|line| !is_other(line))).join("\n")
}
