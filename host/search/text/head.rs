//! What the top of a note says about it: its names, tags, dates and project.

use super::dates::date_in;
use super::plain::Plain;
use crate::frontmatter::Frontmatter;
use crate::text::{cut, decode_keeping_offsets, one_line};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// Frontmatter that is longer than this is taken for text.
const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_NAME_CHARS: usize = 200;

pub struct Head {
    /// Its `title`, or else the heading at its top.
    pub title: Option<String>,
    pub aliases: Vec<String>,
    pub tags: Vec<String>,
    pub begun: Option<Date>,
    pub updated: Option<Date>,
    pub owner: Owner,
    /// The conversations that it records: its `session_id`, or those in a log's comments.
    pub sessions: Vec<String>,
    /// The values of all its properties.
    pub properties: String,
    /// Where the text below the frontmatter begins.
    pub body_start: usize,
}

/// How a note names its project.
#[derive(Default, Serialize, Deserialize)]
pub struct Owner {
    /// Its `repo` values, or else its `project_dir`.
    pub ids: Vec<String>,
    /// Its `project`.
    pub name: Option<String>,
}

impl Head {
    pub fn of(path: &str, note: &[u8]) -> Self {
        let top = decode_keeping_offsets(&note[..note.len().min(MAX_HEAD_BYTES)]);
        let keys = Some(Frontmatter::at_top(&top)).filter(|keys| keys.is_closed);
        let keys = keys.unwrap_or_default();
        let all = |names: [&str; 2]| names.map(|name| keys.values(name)).concat();
        let date = |names: &[&str]| names.iter().find_map(|it| date_in(&keys.value(it)?));
        let heading = || heading(&top).or_else(|| heading(&top[keys.range.end..]));
        let short = |name: String| one_line(&name, MAX_NAME_CHARS);
        let tags = all(["tags", "tag"]).join(" ");
        let tags = tags.split([' ', ',', '#']).filter(|tag| !tag.is_empty());
        let repos = Some(keys.values("repo")).filter(|repos| !repos.is_empty());
        let ids = repos.unwrap_or_else(|| keys.values("project_dir"));
        let in_comments = top.split("<!-- session_id:").skip(1);
        let in_comments = in_comments.filter_map(|rest| rest.split_whitespace().next());
        let sessions = keys.value("session_id").into_iter();
        Self {
            sessions: sessions.chain(in_comments.map(String::from)).collect(),
            title: keys.value("title").or_else(heading).map(short),
            aliases: all(["aliases", "alias"]).into_iter().map(short).collect(),
            tags: tags.map(String::from).collect(),
            begun: date(&["date", "created", "started"]).or_else(|| date_in(path)),
            updated: date(&["updated", "modified", "ended"]),
            owner: Owner {
                ids: Vec::from_iter(ids.iter().take(10).map(|id| one_line(id, 1000))),
                name: (keys.value("project")).map(|it| short(it.replace(['[', ']'], ""))),
            },
            properties: Vec::from_iter(keys.all_values()).join("\n"),
            body_start: keys.range.end,
        }
    }
}

fn heading(text: &str) -> Option<String> {
    let text = text.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace());
    let line = cut(text, 1000).split(['\n', '\r']).next()?;
    let is_title = line.strip_prefix('#')?.starts_with(char::is_whitespace);
    is_title.then(|| {
        Plain::of(line.as_bytes())
            .text
            .trim_start_matches("# ")
            .into()
    })
}
