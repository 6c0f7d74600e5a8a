//! Prints the parts of a plugin's manifest, for `plugin inspect`, `plugin add` and `run`.

use crate::cli::target::here;
use crate::config::{Entry, FILE_NAME, Manifest, program_line, schema};
use crate::dispatch::Host;
use crate::routing::Project;
use crate::text::one_line;
use serde_json::{Value, json};

/// Prints what a plugin says of itself in quotes and on one line each, so that none of it can pose
/// as a line of ours.
pub fn introduce(manifest: &Manifest) {
    let version = manifest.short_version();
    let description = one_line(&manifest.description, 300);
    say!("{} {version}: \"{description}\"", manifest.name);
    for (label, claim) in [
        ("author", &manifest.author),
        ("homepage", &manifest.homepage),
        ("license", &manifest.license),
    ] {
        if let Some(claim) = claim {
            say!("  {label:8}  {}", quoted(claim));
        }
    }
}

/// A manifest's text in quotes. Its own quotes are escaped and its blanks collapsed, so that it
/// cannot pass for our words or wrap onto a line of its own.
pub fn quoted(text: &str) -> String {
    let words = Vec::from_iter(text.split_whitespace()).join(" ");
    Value::from(one_line(&words, 100)).to_string()
}

/// Prints the line that would allow each program that the plugin asks for and the entry lacks.
pub fn suggest_programs(host: &Host, manifest: &Manifest, entry: Option<&Entry>) {
    let is_given = |name: &str| entry.is_some_and(|it| it.authority.programs.contains_key(name));
    let lacking = Vec::from_iter(manifest.programs.iter().filter(|(name, _)| !is_given(name)));
    if lacking.is_empty() {
        return;
    }
    let name = entry.map_or(&manifest.name, |entry| &entry.name);
    say!(
        "\nIt suggests programs, which run only if you allow them. To do so, put their lines under"
    );
    say!("[plugins.{name}] in {FILE_NAME}, with your own folders, and then run `vaulthook trust`:");
    let folder = current_project(host).unwrap_or("~/code/PROJECT".into());
    for (name, program) in lacking {
        say!("  {}", program_line(name, program, &folder));
    }
    say!("A program runs only for the projects under `in`; \"~\" is all in your home folder.");
}

/// The repository that holds the current folder, unless that is a vault.
fn current_project(host: &Host) -> Option<String> {
    let project = Project::at(&here().ok()?, &host.dirs.home);
    let folder = project.in_main_checkout(&project.dir);
    let is_other =
        host.dirs.home.starts_with(&folder) || host.registry.vaults.contains_key(&folder);
    (folder.join(".git").exists() && !is_other).then(|| host.dirs.show(&folder))
}

pub fn list_settings_and_commands(manifest: &Manifest) {
    let settings = manifest.settings["properties"].as_object();
    if settings.is_some_and(|known| !known.is_empty()) {
        say!("\nSettings:");
        list_properties(&manifest.settings);
    }
    for command in &manifest.commands {
        let description = one_line(&command.description, 500);
        say!("\nCommand {}: {description}", command.name);
        list_properties(&command.arguments);
    }
    warn_of_unenforced(manifest);
}

/// The user cannot change a plugin's schemas, and a plugin that ran once must keep running. So this
/// only warns, and it is `plugin test` that refuses.
pub fn warn_of_unenforced(manifest: &Manifest) {
    for keyword in manifest.unenforced_keywords() {
        warn!("{keyword}; the plugin runs, but values are not checked against that");
    }
}

/// A line for each key of an object's schema.
pub fn list_properties(schema: &Value) {
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let mut facts = match property["enum"].as_array() {
            Some(choices) => Vec::from_iter(choices.iter().map(Value::to_string)).join(" or "),
            None => schema::types_within(schema, property).join(" or "),
        };
        if (schema["required"].as_array()).is_some_and(|names| names.contains(&json!(name))) {
            facts += ", required";
        }
        if let Some(default) = property.get("default") {
            facts += &format!(", default {default}");
        }
        let description = property["description"].as_str().unwrap_or_default();
        let line = format!("{name} ({facts}): {description}");
        say!("    {}", one_line(line.trim_end_matches(": "), 500));
    }
}
