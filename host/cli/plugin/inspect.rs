//! Shows what a plugin is and may do, whether it is in the vault or only a file.

use super::select;
use crate::cli::consent;
use crate::cli::target::Target;
use crate::cli::terminal::{self, with_progress};
use crate::config::{Manifest, PluginCode, schema};
use crate::dispatch::Host;
use crate::sandbox::{Code, Plugin};
use crate::text::one_line;
use crate::user::Approval;
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Args {
    /// A name from `plugin list`, a .wasm file, or bundled:NAME
    plugin: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    // An entry's name has none of these characters, so this is a file or `bundled:NAME`.
    if args.plugin.contains(['.', '/', ':']) {
        let (code, plugin) = open(&host, &args.plugin)?;
        if args.json {
            return terminal::json(&json!({"sha256": code.sha256(), "manifest": plugin.manifest}));
        }
        introduce(&plugin.manifest);
        say!("sha256 {}\n\nIt asks to:", code.sha256());
        consent::bullets(&plugin.manifest.asks_for()?.beyond_nothing());
        consent::bullets(&plugin.manifest.unusual_limits());
        detail(&plugin.manifest);
        return Ok(());
    }
    let config = target.config(&host)?;
    let entry = config.plugin(&args.plugin)?;
    let plugin = consent::compile(&host, &config, entry);
    let plugin = plugin.with_context(|| format!("cannot load {}", entry.name))?;
    if args.json {
        let mut description = select::describe(&host, &config, entry);
        description["manifest"] = json!(plugin.manifest);
        return terminal::json(&description);
    }
    introduce(&plugin.manifest);
    let status = select::status(&host, &config, entry);
    say!("{} ({}): {status}\n\nIt may:", entry.name, entry.source);
    let needed = Approval::needed_by(entry, &config, &host.dirs.home);
    consent::list(&host, &config, entry, &needed.beyond(None));
    detail(&plugin.manifest);
    Ok(())
}

/// Compiles a plugin that the user names: a file, or `bundled:NAME`.
pub fn open(host: &Host, named: &str) -> Result<(Code, Arc<Plugin>)> {
    let code = match PluginCode::try_from(named.to_owned()) {
        Ok(PluginCode::Bundled(plugin)) => Code::bundled(plugin),
        Err(reason) if named.starts_with("bundled:") => anyhow::bail!(reason),
        _ => Code::read(Path::new(named))?,
    };
    let plugin = with_progress(format!("Compiling {named}"), || {
        host.sandbox()?.load_code(&code)
    });
    Ok((code, plugin.with_context(|| format!("cannot use {named}"))?))
}

/// Prints the name and the description on one line, so that they cannot pose as lines of ours.
pub fn introduce(manifest: &Manifest) {
    let version = one_line(&manifest.version, 40);
    let description = one_line(&manifest.description, 300);
    say!("{} {version}: \"{description}\"", manifest.name);
}

fn detail(manifest: &Manifest) {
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
