//! Whether a vault's plugins are approved and load, and may reach what their settings name.

use crate::config::{Config, Entry, schema};
use crate::dispatch::{Host, Workspace};
use crate::files::quoted;
use crate::finding::{Finding, list};
use crate::text::count;
use crate::vault::{Glob, Patterns};

pub fn check(host: &Host, workspace: &Workspace) -> Vec<Finding> {
    let mut findings = Vec::new();
    let (mut here, mut elsewhere, mut disabled) = (Vec::new(), Vec::new(), Vec::new());
    for entry in &workspace.config.plugins {
        if !entry.enabled {
            disabled.push(&entry.name);
        } else if let Some(finding) = fault(host, &workspace.config, entry) {
            findings.push(finding.about(&entry.name));
        } else if workspace.entries().any(|active| active.name == entry.name) {
            here.push(&entry.name);
        } else {
            elsewhere.push(&entry.name);
        }
    }
    let mut message = format!("{} can run here", count(here.len(), "plugin"));
    for (lead, names) in [
        (": ", here),
        ("; not here: ", elsewhere),
        ("; disabled: ", disabled),
    ] {
        if !names.is_empty() {
            message += &format!("{lead}{}", list(names));
        }
    }
    findings.insert(0, Finding::ok("plugins", message));
    findings
}

fn fault(host: &Host, config: &Config, entry: &Entry) -> Option<Finding> {
    let name = &entry.name;
    // Unapproved code is not even asked for its manifest.
    let asked = host.unapproved(config, entry);
    if !asked.is_empty() {
        let asked = Vec::from_iter(asked.iter().map(ToString::to_string)).join("; ");
        let message = format!("{name} is skipped until you approve that it may {asked}");
        let fix = format!("run `vaulthook trust --vault {}`", quoted(&config.root));
        return Some(Finding::problem("plugin-unapproved", message, fix));
    }
    let loaded = host.plugin(config, entry);
    let plugin = match loaded.and_then(|it| config.check_against(entry, &it.manifest).map(|()| it))
    {
        Ok(plugin) => plugin,
        Err(error) => {
            let message = format!("{name} cannot run: {error:#}");
            let fix = format!("mend that, or run `vaulthook plugin disable {name}`");
            return Some(Finding::problem("plugin-broken", message, fix));
        }
    };
    // An entry that only offers read-only commands reads where its plugin would otherwise write.
    let only_reads = |name: &String| plugin.manifest.command(name).is_ok_and(|it| it.read_only);
    let writes = !entry.authority.on.is_empty() || !entry.authority.commands.iter().all(only_reads);
    let mut judge = |format: &str, path: &str| match format {
        "write-path" if writes => reaches("write", &entry.authority.grants.write, path),
        "write-path" | "read-path" => reaches("read", &entry.authority.grants.read, path),
        _ => Ok(()),
    };
    let outside = schema::check_with(&entry.settings, &plugin.manifest.settings, &mut judge);
    let outside = outside.err()?.under("settings");
    let message = config.fault_in(entry, outside).to_string();
    let fix = "change the setting, or widen the grant and run `vaulthook trust`";
    Some(Finding::problem("setting-outside-grants", message, fix))
}

/// Fails if the grants share no path with the setting. Grants that cover only a part of it may be
/// meant.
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
