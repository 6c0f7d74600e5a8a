//! Whether conversations would land in a git repository from which they can be pushed.

use crate::config::Config;
use crate::dispatch::Host;
use crate::files::quoted;
use crate::finding::{Finding, list};
use crate::routing::git;
use crate::system::paths;
use std::path::Path;
use std::process::{Command, Stdio};

pub fn check(host: &Host, config: &Config) -> Vec<Finding> {
    let exporters = (config.plugins.iter()).filter(|entry| entry.enabled && entry.exports());
    let patterns = exporters.flat_map(|entry| {
        let folder = |glob| config.folder_of(entry, glob, &host.dirs.home);
        let globs = entry.authority.grants.write.included.iter();
        globs.map(move |glob| folder(glob).join(glob.below_mount()))
    });
    patterns.filter_map(|it| finding(host, &it)).collect()
}

fn finding(host: &Host, pattern: &Path) -> Option<Finding> {
    let repository = (pattern.ancestors()).find(|above| above.join(".git").exists())?;
    let remotes = list(git::remotes(repository).into_iter().map(|it| it.name));
    let pattern = pattern.strip_prefix(repository).ok()?;
    let line = paths::with_slashes(pattern);
    let sample = line.replace("**/", "").replace('*', "x");
    let pathspec = format!(":(glob){line}");
    let confirms = |arguments: [&str; 4]| git_confirms(repository, &arguments);
    let is_tracked = || confirms(["ls-files", "--error-unmatch", "--", &pathspec]);
    let is_ignored = || confirms(["check-ignore", "-q", "--", &sample]);
    if remotes.is_empty() || (is_ignored() && !is_tracked()) {
        return None;
    }
    let shown = host.dirs.show(repository);
    let mut fix = format!("to keep them out of git, add the line `/{line}` to {shown}/.gitignore");
    if is_tracked() {
        let (repository, pathspec) = (quoted(repository), quoted(pathspec.as_ref()));
        fix += &format!(
            ", and run `git -C {repository} rm --cached {pathspec}`; what was pushed stays in its history"
        );
    }
    let message = format!(
        "conversations are saved in the git repository {shown}, which has a remote ({remotes}), so a push would share them"
    );
    Some(Finding::note("vault-has-remote", message, fix))
}

/// Whether git succeeds with these arguments. It is false if git is not installed.
fn git_confirms(repository: &Path, arguments: &[&str]) -> bool {
    let mut git = Command::new("git");
    // A repository's config can name a file monitor, which is a program.
    git.args(["-c", "core.fsmonitor=false"]).args(arguments);
    git.current_dir(repository).stdin(Stdio::null());
    git.output().is_ok_and(|output| output.status.success())
}
