//! What the user agreed to for one plugin of one vault.

use crate::config::{Authority, Config, Entry, Widening};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Approval {
    pub code: String,
    /// The origin and the version grant nothing. They are kept so that a change can be pointed out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub authority: Authority,
    /// The mounts that its grants use.
    pub mounts: BTreeMap<String, PathBuf>,
}

/// One vault's approvals, by plugin name. They are parsed when first used: most events run no
/// plugin, and parsing them would be most of such an event's own work.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Approvals {
    stored: Option<Box<RawValue>>,
    #[serde(skip)]
    parsed: OnceLock<BTreeMap<String, Approval>>,
}

impl Approvals {
    /// Fails for approvals that are damaged. Without this check, those count as none.
    pub(super) fn check(&self) -> serde_json::Result<()> {
        let parsed = self.parse()?;
        self.parsed.get_or_init(|| parsed);
        Ok(())
    }

    fn parse(&self) -> serde_json::Result<BTreeMap<String, Approval>> {
        serde_json::from_str(self.stored.as_deref().map_or("{}", RawValue::get))
    }
}

impl Deref for Approvals {
    type Target = BTreeMap<String, Approval>;

    fn deref(&self) -> &Self::Target {
        self.parsed.get_or_init(|| self.parse().unwrap_or_default())
    }
}

impl DerefMut for Approvals {
    fn deref_mut(&mut self) -> &mut Self::Target {
        let _ = Self::deref(self);
        self.parsed.get_mut().expect("`deref` has parsed them")
    }
}

impl Serialize for Approvals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.deref().serialize(serializer)
    }
}

impl Approval {
    /// The approval that an entry needs as it stands.
    pub fn needed_by(entry: &Entry, config: &Config, home: &Path) -> Self {
        Self {
            code: entry.code(),
            origin: entry.origin.clone(),
            version: entry.version.clone(),
            authority: entry.authority.clone(),
            mounts: config.mounts_of(entry, home),
        }
    }

    /// The same grants for the code of `other`.
    pub fn for_code_of(&self, other: &Self) -> Self {
        Self {
            authority: self.authority.clone(),
            mounts: self.mounts.clone(),
            ..other.clone()
        }
    }

    /// What this asks beyond `given`. It is empty only if the plugin is approved.
    pub fn beyond(&self, given: Option<&Self>) -> Vec<Widening> {
        if given == Some(self) {
            return Vec::new();
        }
        let Self {
            code,
            origin: _,
            version: _,
            authority,
            mounts,
        } = self;
        let mut more = match given {
            Some(given) => authority.beyond(&given.authority),
            None => authority.beyond_nothing(),
        };
        for (name, folder) in mounts.clone() {
            if given.and_then(|given| given.mounts.get(&name)) != Some(&folder) {
                more.push(Widening::Mount { name, folder });
            }
        }
        match given {
            Some(given) if given.code != *code => more.push(Widening::Code(code.clone())),
            None if more.is_empty() => more.push(Widening::Loading),
            _ => {}
        }
        more
    }
}
