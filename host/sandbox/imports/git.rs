//! The branch and the changed files.

use super::Guest;
use crate::config::Permission;
use crate::programs::git::{self, Played};
use crate::sandbox::wit::errors::Error;
use crate::sandbox::wit::git::{Change, Host};
use crate::system::paths::portable;
use std::path::Path;
use std::time::Instant;

impl Guest {
    /// Asks about the checkout that holds the path, or in a test about what its case says.
    fn ask_git<T>(
        &self,
        path: Option<String>,
        ask: fn(&Path, Instant) -> anyhow::Result<T>,
        played: fn(Played) -> T,
    ) -> Result<(&Path, T), Error> {
        self.require(Permission::Git)?;
        let checkouts = &self.access.checkouts;
        let top = path.map_or(Some(checkouts.own()), |path| {
            Some(checkouts.place_of(&path)?.0)
        });
        let deadline = self.deadline.unwrap_or_else(Instant::now);
        match (top, self.access.played_git.clone()) {
            (Some(top), Some(facts)) => Ok((top, played(facts))),
            (Some(top), None) if top.is_absolute() && top.join(".git").exists() => {
                ask(top, deadline)
                    .map(|answer| (top, answer))
                    .map_err(|error| {
                        Error::Other(format!("cannot ask git about the project: {error:#}"))
                    })
            }
            _ => Err(Error::NotFound(
                "that is no git checkout of this project".into(),
            )),
        }
    }
}

impl Host for Guest {
    fn branch(&mut self, path: Option<String>) -> Result<Option<String>, Error> {
        Ok(self.ask_git(path, git::branch, |played| played.branch)?.1)
    }

    fn changes(&mut self, path: Option<String>) -> Result<Vec<Change>, Error> {
        let (top, changes) = self.ask_git(path, git::changes, |played| played.changes)?;
        let convert = |change: git::Change| Change {
            path: portable(&top.join(&change.path)),
            relative: change.path,
            status: change.status,
            staged: change.staged,
        };
        Ok(changes.into_iter().map(convert).collect())
    }
}
