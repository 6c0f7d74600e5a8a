//! Whether a vault's plugins are approved and load, and may reach what their settings name.

use crate::config::{Entry, Manifest, schema};
use crate::dispatch::{Host, Workspace};
use crate::files::quoted;
use crate::finding::{Finding, list};
use crate::text::count;
use crate::vault::{Glob, Patterns};

pub fn check(host: &Host, workspace: &Workspace) -> Vec<Finding> {
    let (enabled, disabled): (Vec<_>, Vec<_>) = workspace
        .config
        .plugins
        .iter()
        .partition(|entry| entry.enabled);
    let mut findings: Vec<_> = (enabled.iter())
        .filter_map(|entry| Some(fault(host, workspace, entry)?.about(&entry.name)))
        .collect();
    let is_sound = |entry: &&&Entry| {
        findings
            .iter()
            .all(|it| it.plugin.as_ref() != Some(&entry.name))
    };
    let (here, elsewhere): (Vec<&Entry>, Vec<_>) = (enabled.iter().filter(is_sound))
        .partition(|entry| workspace.entries().any(|active| active.name == entry.name));
    let names = |entries: &[&Entry]| list(entries.iter().map(|entry| &entry.name));
    let mut message = format!("{} can run here", count(here.len(), "plugin"));
    for (lead, entries) in [
        (": ", &here),
        ("; not here: ", &elsewhere),
        ("; disabled: ", &disabled),
    ] {
        if !entries.is_empty() {
            message += &format!("{lead}{}", names(entries));
        }
    }
    findings.insert(0, Finding::ok("plugins", message));
    findings
}

fn fault(host: &Host, workspace: &Workspace, entry: &Entry) -> Option<Finding> {
    let (config, name) = (&workspace.config, &entry.name);
    // Unapproved code is not even asked for its manifest.
    let asked = host.unapproved(config, entry);
    if !asked.is_empty() {
        return Some(Finding::problem(
            "plugin-unapproved",
            format!(
                "{name} is skipped until you approve that it may {}",
                Vec::from_iter(asked.iter().map(ToString::to_string)).join("; ")
            ),
            format!("run `vaulthook trust --vault {}`", quoted(&config.root)),
        ));
    }
    let loaded = host.sandbox().and_then(|sandbox| {
        let plugin = sandbox.load(entry, &config.root)?;
        config.check_against(entry, &plugin.manifest)?;
        Ok(plugin)
    });
    let plugin = match loaded {
        Ok(plugin) => plugin,
        Err(error) => {
            let fix = format!("mend that, or run `vaulthook plugin disable {name}`");
            return Some(Finding::problem(
                "plugin-broken",
                format!("{name} cannot run: {error:#}"),
                fix,
            ));
        }
    };
    let writes = may_write(entry, &plugin.manifest);
    let mut judge = |format: &str, path: &str| match format {
        "write-path" if writes => reaches("write", &entry.authority.grants.write, path),
        "write-path" | "read-path" => reaches("read", &entry.authority.grants.read, path),
        _ => Ok(()),
    };
    let outside =
        schema::check_with(&entry.settings, &plugin.manifest.settings, &mut judge).err()?;
    Some(Finding::problem(
        "setting-outside-grants",
        config
            .fault_in(entry, outside.under("settings"))
            .to_string(),
        "change the setting, or widen the grant and run `vaulthook trust`",
    ))
}

/// An entry that only offers read-only commands reads where its plugin would otherwise write.
fn may_write(entry: &Entry, manifest: &Manifest) -> bool {
    let only_reads = |name: &String| {
        manifest
            .command(name)
            .is_ok_and(|command| command.read_only)
    };
    !entry.authority.on.is_empty() || !entry.authority.commands.iter().all(only_reads)
}

/// A grant that is narrower than the setting is a choice; one that shares no path with it is not.
fn reaches(key: &str, grants: &Patterns, setting: &str) -> Result<(), String> {
    if setting.is_empty() {
        return Ok(());
    }
    let globs = Glob::expand(&with_wildcards(setting));
    let globs = globs.map_err(|fault| format!("`{setting}` {fault}"))?;
    let is_reached = |paths: &Glob| {
        let is_excluded = grants.excluded.iter().any(|glob| glob.excludes(paths));
        !is_excluded && grants.included.iter().any(|grant| grant.overlaps(paths))
    };
    match globs.iter().any(is_reached) {
        true => Ok(()),
        false => Err(format!(
            "`{setting}` is outside the plugin's `{key}` grants"
        )),
    }
}

/// Each `{placeholder}` becomes a `*`. Braces with a comma are alternatives, and stay.
fn with_wildcards(template: &str) -> String {
    let mut parts = template.split('{');
    let mut glob = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('}').filter(|(name, _)| !name.contains(',')) {
            Some((_, rest)) if glob.ends_with('*') => glob += rest,
            Some((_, rest)) => glob.extend(["*", rest]),
            None => glob.extend(["{", part]),
        }
    }
    glob
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alternatives_in_a_setting_are_no_placeholder() {
        let grants = Patterns::from(
            ["logs/**", "wiki/a/*.md", "!logs/old"]
                .map(String::from)
                .to_vec(),
        );
        for (setting, is_reached) in [
            ("{logs,plans}/*.md", true),
            ("{briefs,plans}/*.md", false),
            ("{logs/old,plans}/*.md", false),
            ("{plans,wiki/{project}}/{date}{id}.md", true),
            ("{plans,briefs/{project}}/*.md", false),
            ("{project}/*.md", true),
        ] {
            assert_eq!(
                reaches("read", &grants, setting).is_ok(),
                is_reached,
                "{setting}"
            );
        }
    }
}
