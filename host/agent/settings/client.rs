//! Which hook events the installed client knows. An older Claude Code ignores its whole settings
//! file, the user's deny rules included, over one event that it does not know.

use super::search::{ask, on_path};
use super::{HookEvent, Settings};
use crate::files;
use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

/// How to learn the version of a client that is strict about events.
pub struct VersionCheck {
    /// Where its installers put it, which need not be on PATH.
    pub programs: Vec<PathBuf>,
    /// The versions of copies that cannot be asked, such as those inside editors.
    pub embedded: fn(&Path) -> Vec<Version>,
    /// The version to assume if no copy tells its own.
    pub fallback: Version,
}

/// The oldest copy of an agent's client on this machine: all copies read the same settings.
#[derive(Clone, Copy)]
pub enum Client {
    /// It passes over events that it does not know, so its version does not matter.
    Tolerant,
    Known(Version),
    Assumed(Version),
}

impl Client {
    /// Starts each copy with `--version`.
    pub fn find(settings: &Settings, home: &Path) -> Self {
        let Some(check) = &settings.version_check else {
            return Self::Tolerant;
        };
        let mut seen = HashSet::new();
        let programs = on_path(settings.program)
            .chain(check.programs.iter().cloned())
            .filter(|program| program.is_file() && seen.insert(files::resolve(program)));
        let answers: Vec<_> = programs
            .map(|program| Version::lowest_in(&ask(&program, "--version")?))
            .chain((check.embedded)(home).into_iter().map(Some))
            .collect();
        let all_answered = !answers.contains(&None);
        match answers.into_iter().flatten().min() {
            Some(oldest) if all_answered || oldest < check.fallback => Self::Known(oldest),
            _ => Self::Assumed(check.fallback),
        }
    }

    /// Whether it is safe to name the event in the client's settings.
    pub fn accepts(self, event: &HookEvent) -> bool {
        match self {
            Self::Tolerant => true,
            Self::Known(version) | Self::Assumed(version) => event.since <= version,
        }
    }
}

impl Version {
    /// A launcher may print its own version too, and the lowest is the safe one to go by.
    pub fn lowest_in(text: &str) -> Option<Self> {
        let words = text.split(|c: char| !c.is_ascii_digit() && c != '.');
        let parse = |word: &str| {
            let mut numbers = word.split('.').map(|number| number.parse().ok());
            Some(Self(numbers.next()??, numbers.next()??, numbers.next()??))
        };
        words.filter_map(parse).min()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}
