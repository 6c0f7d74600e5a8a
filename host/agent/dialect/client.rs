//! Which hook events the installed client knows. An older Claude Code ignores its whole settings
//! file, the user's deny rules included, over one event that it does not know.

use super::Settings;
use crate::agent::HookEvent;
use crate::agent::settings::{Version, on_path, output_of};
use crate::files;
use crate::system::process::executable;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// How to learn the version of a client that is strict about events.
pub struct VersionCheck {
    /// Where its installers put it, which need not be on PATH.
    pub programs: fn(&Settings) -> Vec<PathBuf>,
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
    pub fn find(settings: &Settings) -> Self {
        let Some(check) = &settings.rules.version_check else {
            return Self::Tolerant;
        };
        let mut seen = HashSet::new();
        let programs = on_path(settings.profile.program)
            .chain(
                (check.programs)(settings)
                    .into_iter()
                    .filter_map(|it| executable(&it)),
            )
            .filter(|program| seen.insert(files::resolve(program)));
        let answers: Vec<_> = programs
            .map(|program| Version::lowest_in(&output_of(&program, "--version")?))
            .chain((check.embedded)(&settings.home).into_iter().map(Some))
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
