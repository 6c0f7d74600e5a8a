//! What the top of a log or a conversation says about it: whose it is, and when it ended.

use notes::frontmatter::{Frontmatter, HEAD_BYTES};
use notes::project::{self, ENDED, REPO, SCRIPTED};
use notes::time;
use serde::{Deserialize, Serialize};
use vaulthook_sdk::vault::{self, File};

/// How a note names its project. Notes of release 0.1.0 have no `repo`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Owner {
    /// Its `repo` values, or else the folder that a conversation ran in.
    pub ids: Vec<String>,
    pub name: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Record {
    pub path: String,
    /// When its work ended by its own account, in seconds since 1970.
    pub time: u64,
    pub modified_unix_ms: u64,
    pub is_scripted: bool,
}

/// The state holds hundreds of records, and is read at every start, so they have no keys there.
type Stored = (String, u64, u64, bool);

impl Owner {
    pub fn is_this_project(&self) -> bool {
        self.ids
            .iter()
            .any(|id| vaulthook_sdk::project::matches(id))
    }

    /// Whether it is this project, or has no id and this project's name, as a namesake's would too.
    pub fn may_be_this_project(&self, name: &str) -> bool {
        self.is_this_project() || (self.ids.is_empty() && self.is_called(name))
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || project::has_name(&self.name)
    }
}

impl Record {
    /// `None` for a note that names no project, or that cannot be read.
    pub fn read(file: File) -> Option<(Owner, Self)> {
        let top = vault::read_range(&file.path, 0, HEAD_BYTES).ok()?;
        let wanted = [
            REPO,
            "project",
            "project_dir",
            SCRIPTED,
            ENDED,
            "updated",
            "date",
            "created",
        ];
        let keys = Frontmatter::only(&String::from_utf8_lossy(&top), &wanted);
        let given = |key| {
            let values = keys
                .values(key)
                .into_iter()
                .filter(|it| !it.trim().is_empty());
            Vec::from_iter(
                values
                    .take(10)
                    .map(|it| notes::cut::first_bytes(&it, 600).to_owned()),
            )
        };
        let folder = given("project_dir");
        // The exporter keeps `updated` exact. In a log it is only the day of the last edit.
        let updated = keys.value("updated").filter(|_| !folder.is_empty());
        let stated = [
            keys.value(ENDED),
            updated,
            keys.value("date"),
            keys.value("created"),
        ];
        let mut stated = stated.into_iter().flatten().chain([file.path.clone()]);
        let time = stated.find_map(|text| time::stated(&text, file.modified_unix_ms));
        let owner = Owner {
            ids: Some(given(REPO))
                .filter(|it| !it.is_empty())
                .unwrap_or(folder),
            name: given("project").pop().unwrap_or_default(),
        };
        let record = Self {
            time: time.unwrap_or(file.modified_unix_ms / 1000),
            modified_unix_ms: file.modified_unix_ms,
            is_scripted: keys
                .value(SCRIPTED)
                .is_some_and(|it| it.eq_ignore_ascii_case("true")),
            path: file.path,
        };
        (owner != Owner::default()).then_some((owner, record))
    }

    /// Of two records, the later has the greater order.
    pub fn order(&self) -> (u64, u64, &str) {
        (self.time, self.modified_unix_ms, &self.path)
    }
}

impl From<Stored> for Record {
    fn from((path, time, modified_unix_ms, is_scripted): Stored) -> Self {
        Self {
            path,
            time,
            modified_unix_ms,
            is_scripted,
        }
    }
}

impl From<Record> for Stored {
    fn from(it: Record) -> Self {
        (it.path, it.time, it.modified_unix_ms, it.is_scripted)
    }
}
