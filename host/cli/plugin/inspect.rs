//! Shows what a plugin is and may do, whether it is in the vault or only a file.

use super::manifest::{introduce, list_settings_and_commands, suggest_programs};
use super::offer::Offer;
use super::select;
use crate::cli::target::Target;
use crate::cli::{consent, terminal};
use crate::dispatch::Host;
use crate::sandbox::{Code, Plugin};
use crate::user::{Approval, unused_code};
use anyhow::{Context, Result};
use serde_json::json;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Args {
    /// A name from `plugin list`, a .wasm file, a URL, or bundled:NAME
    plugin: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    // An entry's name has none of these characters, so this is a file, a URL or `bundled:NAME`.
    if args.plugin.contains(['.', '/', ':']) {
        let offer = Offer::get(&args.plugin, None)?;
        let (code, plugin) = (&offer.code, offer.compile(&host)?);
        unused_code::remove(&host.dirs);
        if args.json {
            return terminal::json(&json!({"sha256": code.sha256(), "manifest": plugin.manifest}));
        }
        introduce(&plugin.manifest);
        say!("sha256 {}\n\nIt asks to:", code.sha256());
        consent::bullets(&plugin.manifest.asks_for()?.beyond_nothing());
        consent::bullets(&plugin.manifest.unusual_limits());
        suggest_programs(&host, &plugin.manifest, None);
        list_settings_and_commands(&plugin.manifest);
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
    say!("{}: {status}\n\nIt may:", consent::title(entry));
    let needed = Approval::needed_by(entry, &config, &host.dirs.home);
    consent::list(&host, &config, entry, &needed.beyond(None));
    suggest_programs(&host, &plugin.manifest, Some(entry));
    list_settings_and_commands(&plugin.manifest);
    Ok(())
}

/// Compiles a file, or `bundled:NAME`.
pub fn open(host: &Host, named: &str) -> Result<(Code, Arc<Plugin>)> {
    let offer = Offer::local(named)?;
    let plugin = offer.compile(host)?;
    Ok((offer.code, plugin))
}
