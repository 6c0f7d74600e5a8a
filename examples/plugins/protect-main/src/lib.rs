//! Stops edits and commits on the main branch, and tells the model to start a branch.

use serde::Deserialize;
use vaulthook_sdk::{Event, Kind, Result, git, optional, reply, settings, shell};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

#[derive(Deserialize)]
struct Settings {
    branches: Vec<String>,
}

fn handle(event: Event) -> Result {
    let Kind::BeforeTool(call) = event.kind else {
        return Ok(());
    };
    let Settings { branches } = settings()?;
    let edited = call.edits.into_iter().map(|edit| edit.path);
    for path in edited.chain(folders_of_commits()?) {
        // Each worktree has its own branch, and a path outside the project has none.
        let branch = optional(git::branch(Some(&path)))?.flatten();
        if let Some(branch) = branch.filter(|branch| branches.contains(branch)) {
            return Ok(reply::deny(&format!(
                "The user does not work on {branch} directly. Start a branch with `git switch -c NAME`, and try again."
            ))?);
        }
    }
    Ok(())
}

/// Where the shell command commits, up to the point where it leaves the branch.
fn folders_of_commits() -> Result<Vec<String>> {
    let mut folders = Vec::new();
    for command in shell::commands()? {
        let git = command.programs.iter().find(|it| it.name == "git");
        let after_git = git.map_or(&[][..], |git| &command.words[git.index as usize + 1..]);
        match after_git.first().map(String::as_str) {
            Some("commit") => folders.push(command.cwd),
            Some("switch" | "checkout") => break,
            _ => {}
        }
    }
    Ok(folders)
}
