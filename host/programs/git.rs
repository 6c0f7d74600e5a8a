//! A checkout's branch and changed files. The checkout may be a stranger's, so git is kept from
//! running anything that the repository's own config names.

use super::lookup;
use super::process::Process;
use crate::event::Ending;
use crate::routing::git::head;
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;
use std::time::Instant;

/// What HEAD names in a repository that keeps its references in a table rather than in files.
const IN_TABLE: &str = ".invalid";

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub path: String,
    pub status: String,
    pub staged: bool,
}

/// What a test case says of the project, in the place of a real repository.
#[derive(Clone, Default)]
pub struct Played {
    pub branch: Option<String>,
    pub changes: Vec<Change>,
}

pub fn branch(checkout: &Path, deadline: Instant) -> Result<Option<String>> {
    let head = head(checkout).context("cannot read its HEAD")?;
    let name = match head.trim().strip_prefix("ref: refs/heads/") {
        Some(IN_TABLE) => &ask(checkout, &["branch", "--show-current"], deadline)?,
        name => name.unwrap_or_default(),
    };
    Ok(Some(name.trim().to_owned()).filter(|name| !name.is_empty()))
}

pub fn changes(checkout: &Path, deadline: Instant) -> Result<Vec<Change>> {
    // To compare a file, git would run the filter that `.gitattributes` gives it.
    let keys = ask(
        checkout,
        &["config", "--list", "--name-only", "-z"],
        deadline,
    )?;
    let mut switches = Vec::new();
    for key in keys.split('\0').filter(|key| key.starts_with("filter.")) {
        ensure!(
            !key.contains(['=', '\u{fffd}']),
            "its config has a filter that cannot be switched off"
        );
        switches.push(format!("{key}="));
    }
    let switches = switches.iter().flat_map(|switch| ["-c", switch]);
    // A submodule has a config of its own, so git is not to look into one.
    let status =
        "status --porcelain -z --untracked-files=all --no-renames --ignore-submodules=dirty";
    let arguments = Vec::from_iter(switches.chain(status.split(' ')));
    Ok(parse_status(&ask(checkout, &arguments, deadline)?))
}

fn parse_status(listing: &str) -> Vec<Change> {
    let change = |line: &str| {
        let (marks, path) = (line.get(..2)?, line.get(3..)?.into());
        let status = match marks {
            "??" => "untracked",
            _ if marks.contains('U') || matches!(marks, "AA" | "DD") => "conflicted",
            _ if marks.contains('D') => "deleted",
            _ if marks.contains('A') => "added",
            _ => "modified",
        };
        let staged = !marks.starts_with([' ', '?']) && status != "conflicted";
        Some(Change {
            path,
            status: status.into(),
            staged,
        })
    };
    let mut changes = Vec::from_iter(listing.split('\0').filter_map(change));
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    changes
}

pub fn executable() -> Result<std::path::PathBuf> {
    lookup::find(Path::new("git"), Path::new("/"))
}

fn ask(checkout: &Path, arguments: &[&str], deadline: Instant) -> Result<String> {
    let mut command = lookup::command(&executable()?, checkout);
    // Without its optional locks git does not write the index, which would run a hook.
    command.args([
        "--no-optional-locks",
        "--work-tree=.",
        "-c",
        "core.fsmonitor=",
    ]);
    // A partial clone would fetch what it lacks, through a command of its own choosing.
    command.args(arguments).env("GIT_ALLOW_PROTOCOL", "");
    command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    let time = deadline.saturating_duration_since(Instant::now());
    match (Process {
        command,
        input: "",
        time,
        with_errors: false,
    })
    .run()?
    {
        (Ending::Exited(0), output) => output.whole().context("git lists more than 2 MiB"),
        (ending, _) => bail!("git {ending}; run `git status` there to see why"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_path_is_read_as_it_is_whatever_it_holds(
            path in "[ \"\na?é>-]{1,8}",
            (marks, status, staged) in prop::sample::select(vec![
                ("??", "untracked", false), (" M", "modified", false), ("MM", "modified", true),
                ("T ", "modified", true), ("AM", "added", true), (" A", "added", false),
                ("D ", "deleted", true), ("UU", "conflicted", false), ("AA", "conflicted", false),
            ]),
        ) {
            let expected = Change { path: path.clone(), status: status.into(), staged };
            prop_assert_eq!(parse_status(&format!("{marks} {path}\0")), [expected]);
        }
    }
}
