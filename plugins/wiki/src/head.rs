//! What the top of a note says about it: its names, its project and its date.

use notes::frontmatter::{self, Frontmatter, HEAD_BYTES};
use notes::time::{self, Date};
use notes::title::{self, slug};
use notes::{merged, project};
use vaulthook_sdk::{Error, vault::File};

/// The properties and title of a note. Frontmatter that cannot be parsed counts as empty.
pub struct Head {
    pub keys: Frontmatter,
    pub title: Option<String>,
}

impl Head {
    pub fn read(path: &str) -> Result<Self, Error> {
        Ok(Self::of(&notes::read_lossy(path, HEAD_BYTES)?))
    }

    pub fn of(note: &str) -> Self {
        let (yaml, body) = frontmatter::split(note);
        let yaml = yaml.unwrap_or_default();
        let keys = Frontmatter::parse(yaml)
            .or_else(|_| Frontmatter::parse(&merged::first_definitions(yaml)))
            .unwrap_or_default();
        let first_line = body.trim_start().lines().next().unwrap_or_default();
        let heading = first_line.strip_prefix("# ").map(String::from);
        let title = keys.value("title").or(heading);
        Self { keys, title }
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        let aliases = ["aliases", "alias"].map(|key| self.keys.values(key));
        self.title.clone().into_iter().chain(aliases.concat())
    }

    pub fn is_called(&self, name: &str) -> bool {
        let wanted = slug(name);
        !wanted.is_empty() && self.names().any(|known| slug(&known) == wanted)
    }

    /// Whether this is its title or an alias, and not only the same slug.
    pub fn has_title(&self, title: &str) -> bool {
        let wanted = title::key(title);
        self.names().any(|known| title::key(&known) == wanted)
    }

    /// Whether it is this project's, by its `repo` or else by its `project`.
    pub fn is_of_this_project(&self) -> bool {
        let by_name = || (self.keys.value("project")).is_some_and(|it| project::has_name(&it));
        project::is_stated_in(&self.keys).unwrap_or_else(by_name)
    }

    /// The first date under one of `keys` or in the path, else the day of the last change.
    pub fn day(&self, keys: &[&str], file: &File) -> Date {
        let mut values = keys.iter().filter_map(|key| self.keys.value(key));
        let stated = values.find_map(|value| time::date_in(&value));
        let stated = stated.or_else(|| time::date_in(&file.path));
        stated.unwrap_or_else(|| time::local_date(file.modified_unix_ms))
    }
}
