//! `wiki_candidates`: topics that logs mark for the wiki, and that no article has taken up yet.
//!
//! A topic counts as taken up when an article's provenance cites the log for it. The log itself is
//! not marked, because changing an old log would make it the newest.

use crate::head::Head;
use crate::layout::Layout;
use crate::note_list::{MAX_PARSED_BYTES, NoteList};
use crate::own_notes::OwnNotes;
use crate::page::Page;
use crate::paths::folder_glob;
use crate::phrase::Phrase;
use crate::skipped::Skipped;
use crate::words;
use notes::links::{self, key, stem};
use notes::title::{self, slug};
use notes::{cut::brief, time};
use serde::Deserialize;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use vaulthook_sdk::Result;

const PAGE_CANDIDATES: usize = 25;

/// Only this much of a line is read for a link's label. It is more than any topic needs, and keeps
/// a long line full of links from being read in full for each of them.
const MAX_LABEL_BYTES: usize = 1000;

/// Words that two titles may share without having anything to do with each other.
const FILLERS: &str =
    "the and for with from how why not wiki het een van voor met bij naar niet hoe";

pub const MISSING_LOG: &str = "`log` takes the path that session_log or wiki_candidates gave";

#[derive(Deserialize)]
pub struct Arguments {
    log: Option<String>,
    days: Option<u16>,
    #[serde(default)]
    page: Page,
}

struct Article {
    path: String,
    /// The keys of its title, aliases and file name.
    names: Vec<String>,
    words: HashSet<String>,
    /// For each link, the name of the note that it leads to and the key of the label before it.
    citations: Vec<(String, String)>,
}

impl Article {
    fn of(path: &str, note: &str) -> Self {
        let head = Head::of(note);
        let names = head.names().chain([stem(path).into()]);
        let names: Vec<_> = names.map(|name| title::key(&name)).collect();
        let citation = |(target, line): (String, &str)| {
            let start = &line[..line.floor_char_boundary(MAX_LABEL_BYTES)];
            let label = start.rsplit_once(": [").map_or("", |(label, _)| label);
            (key(stem(&target)), title::key(notes::without_bullet(label)))
        };
        Self {
            path: path.into(),
            words: names.iter().flat_map(|name| words(&slug(name))).collect(),
            names,
            citations: links::find(note).into_iter().map(citation).collect(),
        }
    }
}

/// All articles, and what they have taken up.
struct Articles {
    all: Vec<Article>,
    /// For each note that an article links to, the link's label and the article's place in `all`.
    citations: HashMap<String, Vec<(String, usize)>>,
}

impl Articles {
    fn read(layout: &Layout, skipped: &mut Skipped) -> Result<Self> {
        let mut articles = Vec::new();
        for file in NoteList::open(&[folder_glob(&layout.article)])?.files {
            let note = skipped.keep(notes::read_lossy(&file.path, MAX_PARSED_BYTES));
            articles.extend(note.map(|note| Article::of(&file.path, &note)));
        }
        Ok(Self::of(articles))
    }

    fn of(mut all: Vec<Article>) -> Self {
        let mut citations = HashMap::<_, Vec<_>>::new();
        for (index, article) in all.iter_mut().enumerate() {
            for (target, label) in std::mem::take(&mut article.citations) {
                citations.entry(target).or_default().push((label, index));
            }
        }
        Self { all, citations }
    }

    /// Those of a log's topics that no article has taken up.
    fn open(&self, mut topics: Vec<String>, log: &str) -> Vec<String> {
        let citations = self.citations.get(&key(stem(log))).into_iter().flatten();
        let taken =
            citations.flat_map(|(label, index)| self.all[*index].names.iter().chain([label]));
        let taken = HashSet::<_>::from_iter(taken);
        topics.retain(|topic| !taken.contains(&title::key(topic)));
        topics
    }
}

/// Returns the significant words of a slug, cut to six letters so that plurals and the like compare
/// equal.
fn words(slug: &str) -> HashSet<String> {
    let is_significant = |word: &String| word.len() > 2 && !notes::among(FILLERS, word);
    let root = |word: String| word.trim_end_matches('s').chars().take(6).collect();
    let words = words::split(&slug.replace('-', " "));
    words.into_iter().filter(is_significant).map(root).collect()
}

/// What follows each `wiki-candidate:` in a log, in either language.
pub fn topics(log: &str) -> Vec<String> {
    let markers = Phrase::CANDIDATE.in_every_language();
    let markers = markers.map(|marker| marker.trim_end_matches(':'));
    let is_markup = |c: char| c.is_whitespace() || "*[]\"".contains(c);
    let topic = |line: &str| {
        let lowercase = line.to_ascii_lowercase();
        let end_of = |marker: &&str| Some(lowercase.find(marker)? + marker.len());
        let rest = &line[markers.iter().find_map(end_of)?..];
        let topic = rest.trim_start_matches(['*', '_']).strip_prefix(':')?;
        Some(topic.trim_matches(is_markup).to_owned())
    };
    let text = notes::prose::without_comments(notes::frontmatter::split(log).1);
    let mut seen = HashSet::from([String::new()]);
    let topics = text.lines().filter_map(topic);
    topics
        .filter(|topic| seen.insert(title::key(topic)))
        .collect()
}

/// The topic, and the paths of up to three articles whose names share most with it.
fn describe(topic: &str, articles: &[Article]) -> String {
    let (name, wanted) = (title::key(topic), words(&slug(topic)));
    let likeness = |article: &Article| {
        let shared = article.words.intersection(&wanted).count();
        (article.names.contains(&name), shared)
    };
    let alike = articles.iter().map(|it| (likeness(it), it));
    let mut alike = Vec::from_iter(alike.filter(|(likeness, _)| *likeness > (false, 0)));
    alike.sort_by_key(|(likeness, article)| (Reverse(*likeness), article.words.len()));
    let paths = Vec::from_iter(alike.iter().take(3).map(|(_, it)| it.path.as_str()));
    match (brief(topic, 300), paths.join(", ")) {
        (topic, paths) if paths.is_empty() => format!("- {topic}\n  No article is like it.\n"),
        (topic, paths) => format!("- {topic}\n  May belong to: {paths}\n"),
    }
}

/// [`describe`] for each topic, with the note that the user has on it outside the wiki.
fn describe_all<'a>(
    topics: impl Iterator<Item = &'a String>,
    articles: &[Article],
    own: &OwnNotes,
) -> String {
    let with_own = |topic: &String| {
        let note = own
            .on(topic)
            .map(|path| format!("  The user has a note of their own on it: {path}\n"));
        describe(topic, articles) + &note.unwrap_or_default()
    };
    topics.map(with_own).collect()
}

/// The end of `session_log`'s answer.
pub fn of_new_log(log: &str, topics: &[String], layout: &Layout) -> Result<String> {
    if topics.is_empty() {
        return Ok(String::new());
    }
    let mut skipped = Skipped::default();
    let articles = Articles::read(layout, &mut skipped)?;
    let open = articles.open(topics.into(), log);
    let shown = open.iter().take(PAGE_CANDIDATES);
    let mut list = describe_all(shown, &articles.all, &OwnNotes::find(layout)?);
    if !list.is_empty() {
        list.insert_str(0, "\nCandidates for wiki_article:\n");
    }
    Ok(list + &skipped.report())
}

pub fn list(arguments: Arguments, layout: &Layout) -> Result<String> {
    let logs = NoteList::open(&[folder_glob(&layout.log)])?;
    let days = arguments.days.unwrap_or(7);
    let since = time::days_ago(days)?;
    let mut skipped = Skipped::default();
    let (files, scope) = match &arguments.log {
        Some(name) => (vec![logs.resolve(name, MISSING_LOG)?], "that log".into()),
        None => {
            let recent = logs.files.iter().rev().filter(|file| {
                let head = skipped.keep(Head::read(&file.path));
                head.is_some_and(|head| head.day(&["updated", "created", "date"], file) >= since)
            });
            let recent: Vec<_> = recent.collect();
            let scope = format!("the logs since {since} ({})", recent.len());
            (recent, scope)
        }
    };
    let articles = Articles::read(layout, &mut skipped)?;
    let mut open = Vec::new();
    for log in files.iter().map(|file| file.path.as_str()) {
        let text = skipped.keep(notes::read_lossy(log, MAX_PARSED_BYTES));
        let topics = articles.open(topics(&text.unwrap_or_default()), log);
        open.extend(topics.into_iter().map(|topic| (log, topic)));
    }

    let (shown, more) = arguments.page.of(&open, PAGE_CANDIDATES)?;
    let mut answer = format!("Unprocessed candidates in {scope}: {}\n", open.len());
    let own = OwnNotes::find(layout)?;
    for of_one_log in shown.chunk_by(|a, b| a.0 == b.0) {
        answer += &format!("\n{}\n", of_one_log[0].0);
        answer += &describe_all(of_one_log.iter().map(|it| &it.1), &articles.all, &own);
    }
    Ok(answer + &more + &skipped.report())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_found_as_people_write_them() {
        let log = "- wiki-kandidaat: [Één]\nSo. **Wiki-Candidate:** Two\n**wiki-kandidaat**: [[Three]]\n\
                   wiki-kandidaat: één\nwiki-kandidaat:\n<!-- wiki-kandidaat: example -->\nNo wiki-candidates: none";
        assert_eq!(topics(log), ["Één", "Two", "Three"]);
    }

    #[test]
    fn citing_a_log_takes_up_only_the_topics_named() {
        let article = Article::of("wiki/x.md", "# Retry\n- Retry backoff: [[log-1]]\n");
        let articles = Articles::of(vec![article]);
        let open = |topic: &str, log| !articles.open(vec![topic.into()], log).is_empty();
        assert!(!open("retry", "logs/log-1.md") && !open("Retry backoff", "logs/log-1.md"));
        assert!(open("Retry budget", "logs/log-1.md") && open("Retry", "logs/log-2.md"));
    }

    #[test]
    fn the_most_similar_article_comes_first() {
        let articles = [
            Article::of("a.md", "# The art of queues"),
            Article::of("b.md", "---\naliases: [Job queues]\n---\n"),
            Article::of("c.md", "# The cache"),
        ];
        assert_eq!(
            describe("The job queue", &articles),
            "- The job queue\n  May belong to: b.md, a.md\n"
        );
    }
}
