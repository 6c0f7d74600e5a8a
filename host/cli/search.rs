//! Searches the whole vault, for the person who owns it.

use super::target::{Target, here};
use super::terminal::{self, Style};
use crate::dispatch::Host;
use crate::routing::Identity;
use crate::search::{Filter, Filters, Hit, Purpose, Query, Results};
use crate::text::count;
use crate::transcript::local_date;
use anyhow::{Error, Result};
use jiff::{Timestamp, ToSpan};
use serde_json::{Value, json};
use std::path::Path;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  vaulthook search why did we not use redis
  vaulthook search '\"connection refused\"' --project shop
  vaulthook search --days 7 --folder logs")]
pub struct Args {
    /// A question or some words; leave them out to list the latest notes
    words: Vec<String>,
    /// Only this project's notes, by its name or its repository's address
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// Only notes with this tag
    #[arg(long)]
    tag: Option<String>,
    /// Only this folder of the vault
    #[arg(long, value_name = "PATH")]
    folder: Option<String>,
    /// Only notes from this date on
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Only notes up to this date
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// Only notes of today and so many days before
    #[arg(long, value_name = "N", conflicts_with = "since")]
    days: Option<u16>,
    /// How many notes to show
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let workspace = target.workspace(&host, &here()?)?;
    let query = Query {
        text: &args.words.join(" "),
        purpose: Purpose::Find,
        filters: Filters {
            all: args.filters()?,
            project: &Identity::default(),
        },
        offset: 0,
        limit: args.limit,
    };
    let search = || workspace.search_of_all(&host).run(&query);
    let results = terminal::with_progress("Indexing your notes".into(), search)?;
    let vault = &workspace.config.root;
    if args.json {
        return terminal::json(&as_json(&results, vault));
    }
    results.hits.iter().for_each(show);
    let (shown, total) = (results.hits.len(), count(results.total, "note"));
    match (host.dirs.show(vault), results.total) {
        (vault, 0) => say!("No note in {vault} matches."),
        (vault, all) if all == shown => say!("{total} in {vault}."),
        (vault, _) => say!("{shown} of {total} in {vault}; --limit shows more."),
    }
    for missed in &results.unsearched {
        warn!("not searched: {}", missed.sentence);
    }
    Ok(())
}

impl Args {
    fn filters(&self) -> Result<Vec<Filter>> {
        let days_ago = |days| local_date(Timestamp::now()).saturating_sub(i32::from(days).days());
        let since = (self.days.map(|days: u16| days_ago(days).to_string())).or(self.since.clone());
        let until = self.until.as_deref().unwrap_or_default();
        let dated = Filter::dated(&since.unwrap_or_default(), until).map_err(Error::msg)?;
        let filters = [
            self.project.clone().map(Filter::Project),
            self.tag.clone().map(Filter::Tag),
            self.folder.clone().map(Filter::Folder),
            Some(dated),
        ];
        Ok(filters.into_iter().flatten().collect())
    }
}

fn show(hit: &Hit) {
    let place = format!("{}:{}", hit.path, hit.line);
    let mut facts = vec![hit.begun.to_string()];
    facts.extend((hit.updated > hit.begun).then(|| format!("updated {}", hit.updated)));
    facts.extend([&hit.project, &hit.title].into_iter().flatten().cloned());
    let facts = format!("  {}", facts.join(" · "));
    terminal::styled(&[(Style::Name, &place), (Style::Plain, &facts)]);
    let (mut pieces, mut end) = (vec![(Style::Plain, "  ")], 0);
    for range in &hit.highlights {
        pieces.push((Style::Plain, &hit.excerpt[end..range.start]));
        pieces.push((Style::Found, &hit.excerpt[range.clone()]));
        end = range.end;
    }
    pieces.extend([(Style::Plain, &hit.excerpt[end..]), (Style::Plain, "\n")]);
    terminal::styled(&pieces);
}

fn as_json(results: &Results, vault: &Path) -> Value {
    let hit = |hit: &Hit| {
        let highlights = hit.highlights.iter().map(|it| &hit.excerpt[it.clone()]);
        json!({
            "path": hit.path, "line": hit.line, "title": hit.title, "date": hit.begun,
            "updated": hit.updated, "project": hit.project, "excerpt": hit.excerpt,
            "highlights": Vec::from_iter(highlights),
        })
    };
    json!({
        "vault": vault,
        "total": results.total,
        "hits": Vec::from_iter(results.hits.iter().map(hit)),
        "unsearched": Vec::from_iter(results.unsearched.iter().map(|it| &it.sentence)),
    })
}
