//! `vault_search`: puts a question to the host's search, and words its hits for the model.

use crate::layout::Layout;
use crate::page::Page;
use crate::paths::folder_glob;
use notes::cut::{brief, first_bytes};
use notes::{count, time};
use serde::Deserialize;
use vaulthook_sdk::Result;
use vaulthook_sdk::search::{self, Filter, Hit};

const PAGE_HITS: usize = 10;
/// The host takes no longer query, and uses only its first words anyway.
const MAX_QUERY_BYTES: usize = 8192;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments {
    query: String,
    folder: Option<String>,
    project: Option<String>,
    tag: Option<String>,
    kind: Option<Kind>,
    since: Option<String>,
    until: Option<String>,
    days: Option<u16>,
    page: Page,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Conversation,
    Log,
    Article,
    Note,
}

pub fn run(arguments: Arguments, layout: &Layout) -> Result<String> {
    let query = first_bytes(arguments.query.trim(), MAX_QUERY_BYTES);
    let mut filters = arguments.filters(layout)?;
    let is_filtered = !filters.is_empty();
    filters.extend(layout.shared.clone().map(Filter::ThisProjectOr));
    let offset = arguments.page.offset(PAGE_HITS) as u32;
    let found = search::find(query, &filters, offset, PAGE_HITS as u32)?;
    let more = arguments.page.footer(found.total as usize, PAGE_HITS)?;

    let notes = count(found.total.into(), "note");
    let mut answer = match (found.total, query) {
        (0, _) if is_filtered => "No note matches. Try other words, or fewer filters.\n".into(),
        (0, _) => "No note matches. Try other words.\n".into(),
        (_, "") => format!("{notes}, the latest first.\n\n"),
        _ => format!("{notes} with some of these words, the best first.\n\n"),
    };
    answer.extend(found.hits.iter().map(describe));
    answer += &more;
    if layout.shared.is_some() && (found.total == 0 || arguments.project.is_some()) {
        answer += "\nFrom here, only this project's notes and the shared ones are searched.\n";
    }
    if let all @ 1.. = found.unsearched.len() {
        let first = found.unsearched[..all.min(3)].join("; ");
        answer += &format!("\nNot searched ({all}): {first}\n");
    }
    Ok(answer)
}

impl Arguments {
    fn filters(&self, layout: &Layout) -> Result<Vec<Filter>> {
        // Models fill in arguments that they do not need with empty text.
        let given = |text: &Option<String>| text.clone().filter(|it| !it.trim().is_empty());
        let days_ago = self.days.map(time::days_ago).transpose()?;
        let since = given(&self.since).or(days_ago.map(|day| day.to_string()));
        let dates = (
            since.unwrap_or_default(),
            given(&self.until).unwrap_or_default(),
        );
        let filters = [
            given(&self.folder).map(Filter::Folder),
            given(&self.project).map(Filter::Project),
            given(&self.tag).map(Filter::Tag),
            (dates != Default::default()).then_some(Filter::Dated(dates)),
        ];
        let of_kind = self.kind.into_iter().flat_map(|kind| kind.filters(layout));
        Ok(filters.into_iter().flatten().chain(of_kind).collect())
    }
}

impl Kind {
    fn filters(self, layout: &Layout) -> Vec<Filter> {
        let [logs, articles] = [&layout.log, &layout.article].map(|it| vec![folder_glob(it)]);
        let conversations = layout.conversations.clone();
        match self {
            Self::Conversation => vec![Filter::Within(conversations)],
            Self::Log => vec![Filter::Within(logs), Filter::Outside(conversations)],
            Self::Article => vec![Filter::Within(articles)],
            Self::Note => vec![Filter::Outside([conversations, logs, articles].concat())],
        }
    }
}

fn describe(hit: &Hit) -> String {
    let mut facts = vec![hit.date.clone()];
    facts.extend((hit.updated != hit.date).then(|| format!("updated {}", hit.updated)));
    facts.extend((hit.project.iter()).map(|name| format!("project {}", brief(name, 100))));
    let mut entry = format!("- {} ({}, line {})", hit.path, facts.join(", "), hit.line);
    entry.extend(hit.title.iter().map(|it| format!(": {}", brief(it, 100))));
    if !hit.excerpt.is_empty() {
        entry += &format!("\n  {}", hit.excerpt);
    }
    entry + "\n"
}
