//! Work that is done twice: by a script of the user's, and by the plugin that replaces it.

use crate::agent::settings::ListedHook;
use crate::bundled::old_hooks::replacement;
use crate::config::PluginCode;
use crate::dispatch::Workspace;
use crate::finding::Finding;
use std::path::Path;

pub fn check(hook: &ListedHook, workspace: &Workspace, home: &Path) -> Option<Finding> {
    let job = replacement(hook)?;
    let entry = workspace.entries().find(
        |entry| matches!(entry.source, PluginCode::Bundled(plugin) if plugin.name == job.plugin),
    )?;
    let does = if job.is_sure { "does" } else { "seems to do" };
    let (hook, name) = (hook.name(home), &entry.name);
    let finding = Finding::problem(
        "job-done-twice",
        format!("{hook} {does} the job of the plugin {name}, and both run"),
        format!("remove that hook, or run `vaulthook plugin disable {name}`"),
    );
    Some(finding.only_a_note_if(!job.is_sure))
}
