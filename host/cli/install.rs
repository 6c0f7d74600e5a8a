//! Adds our entries to the agents' user settings, or removes them.

use super::target::Target;
use crate::agent::Agent;
use crate::agent::settings::{Client, Launch, Settings, hooks, skills};
use crate::config::Config;
use crate::dispatch::Host;
use crate::presets::Preset;
use crate::user::Dirs;
use anyhow::{Result, ensure};

#[derive(clap::Args)]
#[group(id = "agent-choice")]
pub struct Args {
    /// An agent, which may be repeated [default: those that are found]
    #[arg(long = "agent", value_enum, value_name = "AGENT")]
    pub agents: Vec<Agent>,
}

pub fn install(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let vault = target
        .named()
        .or(host.registry.default.clone())
        .or_else(|| target.folder(&host).ok());
    let preset = vault
        .and_then(|vault| Config::load(&vault).ok())
        .map(|config| config.preset);
    add_to_agents(&host, args, preset.unwrap_or_default())?;
    if host.registry.vaults.is_empty() {
        say!("\nYou have no vault yet, so the hook does nothing. Run `vaulthook init DIR`.");
    }
    Ok(())
}

pub fn add_to_agents(host: &Host, args: &Args, preset: Preset) -> Result<()> {
    let dirs = &host.dirs;
    let agents = Agent::named_or_present(&args.agents, &dirs.home);
    let launch = Launch::find(&dirs.home)?;
    for_each(agents, |agent| {
        let settings = agent.settings(&dirs.home);
        let verb = |changed| if changed { "added" } else { "kept " };
        let client = Client::find(&settings, &dirs.home);
        let changed = hooks::install(&settings, client, &launch)?;
        say!(
            "\n{agent}:\n  {} the hook in {}",
            verb(changed),
            dirs.show(&settings.hooks_file)
        );
        explain_left_out(&settings, client)?;
        let mcp = settings.mcp_file.install(&launch)?;
        say!(
            "  {} the MCP server in {}",
            verb(mcp),
            dirs.show(settings.mcp_file.path())
        );
        for skill in skills::install(&settings, preset)? {
            match skill.is_ours {
                true => say!("  {} the skill {}", verb(skill.changed), skill.name),
                false => say!(
                    "  left your own {} alone; remove it and run `vaulthook install` for ours",
                    skill.name
                ),
            }
        }
        if let Some(step) = settings.after_install.filter(|_| changed) {
            say!("  One step is yours. {step}");
        }
        Ok(())
    })
}

/// Names the events that the client may not know, and any that the user's own entries still use.
fn explain_left_out(settings: &Settings, client: Client) -> Result<()> {
    let left_out = (settings.events.iter()).filter(|event| !client.accepts(event));
    let left_out: Vec<_> = left_out.map(|event| event.name).collect();
    let (names, program) = (left_out.join(", "), settings.program);
    match client {
        _ if left_out.is_empty() => {}
        Client::Known(version) => say!(
            "  left out {names}, which version {version} does not know; after upgrading it, run `vaulthook install`"
        ),
        _ => say!(
            "  left out {names}, which older clients reject, as `{program} --version` gave no answer; once it does, run `vaulthook install`"
        ),
    }
    let table = hooks::Table::read(&settings.hooks_file)?;
    for name in left_out {
        if matches!(client, Client::Known(_)) && table.has_event(name) {
            say!(
                "  ! That file still has your own {name} entry; remove it, or this client may ignore the whole file"
            );
        }
    }
    Ok(())
}

pub fn uninstall(args: &Args) -> Result<()> {
    let dirs = Dirs::find()?;
    let agents = if args.agents.is_empty() {
        Agent::ALL.into()
    } else {
        args.agents.clone()
    };
    for_each(agents, |agent| {
        let settings = agent.settings(&dirs.home);
        let had_hook = hooks::uninstall(&settings)?;
        let parts = [
            ("the hook", had_hook),
            ("the MCP server", settings.mcp_file.uninstall()?),
            ("the skills", skills::uninstall(&settings)?),
        ];
        let removed: Vec<_> = parts
            .into_iter()
            .filter(|(_, removed)| *removed)
            .map(|(part, _)| part)
            .collect();
        match removed.is_empty() {
            true => say!("{agent}: nothing to remove."),
            false => say!("{agent}: removed {}.", removed.join(", ")),
        }
        if had_hook
            && settings.after_install.is_some()
            && !hooks::read(&settings.hooks_file)?.is_empty()
        {
            say!(
                "  It may ask you to trust your other hooks again, as their positions can have changed."
            );
        }
        Ok(())
    })
}

/// One agent's broken settings do not keep us from the others.
fn for_each(agents: Vec<Agent>, work: impl Fn(Agent) -> Result<()>) -> Result<()> {
    let failure = |agent| work(agent).err().map(|error| format!("{agent}: {error:#}"));
    let failures: Vec<_> = agents.into_iter().filter_map(failure).collect();
    ensure!(
        failures.is_empty(),
        "{}\nMend that, and run this again.",
        failures.join("\n")
    );
    Ok(())
}
