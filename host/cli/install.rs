//! Adds our entries to the agents' user settings, or removes them.

use super::target::Target;
use crate::agent::settings::{Launch, skills};
use crate::agent::{self, Agent};
use crate::config::Config;
use crate::dispatch::Host;
use crate::finding::list;
use crate::presets::Preset;
use crate::user::Dirs;
use anyhow::{Result, ensure};

#[derive(clap::Args)]
#[group(id = "agent-choice")]
pub struct Args {
    /// An agent, which may be repeated [default: those that are found]
    #[arg(long = "agent", value_parser = agent::parser(), value_name = "AGENT")]
    pub agents: Vec<&'static dyn Agent>,
}

pub fn install(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let vault = target.named().or(host.registry.default.clone());
    let vault = vault.or_else(|| target.folder(&host).ok());
    let preset = vault.and_then(|vault| Some(Config::load(&vault).ok()?.preset));
    add_to_agents(&host, args, preset.unwrap_or_default())?;
    if host.registry.vaults.is_empty() {
        say!("\nYou have no vault yet, so the hook does nothing. Run `vaulthook init DIR`.");
    }
    Ok(())
}

pub fn add_to_agents(host: &Host, args: &Args, preset: Preset) -> Result<()> {
    let (dirs, home) = (&host.dirs, &host.dirs.home);
    let launch = Launch::find(home, &dirs.data)?;
    for_each(&agent::named_or_present(&args.agents, home), |agent| {
        let verb = |changed| if changed { "added" } else { "kept " };
        let hook = agent.install(home, &launch)?;
        let file = dirs.show(&hook.file);
        say!("\n{agent}:\n  {} the hook in {file}", verb(hook.changed));
        hook.remarks.iter().for_each(|remark| say!("  {remark}"));
        let servers = agent.mcp_servers(home);
        let (changed, file) = (servers.install(&launch)?, dirs.show(servers.path()));
        say!("  {} the MCP server in {file}", verb(changed));
        if let Some(step) = agent.profile().allowing_tools.filter(|_| changed) {
            say!("    It asks before each of our tools. To allow them all, {step}.");
        }
        for skill in skills::plan(&agent.folder(home), preset)? {
            skill.install()?;
            match skill.is_ours {
                true => say!("  {} the skill {}", verb(skill.is_due()), skill.name),
                false => say!(
                    "  left your own {} alone; remove it and run `vaulthook install` for ours",
                    skill.name
                ),
            }
        }
        if let Some(step) = hook.next_step.filter(|_| hook.changed) {
            say!("  One step is yours. {step}");
        }
        Ok(())
    })
}

pub fn uninstall(args: &Args) -> Result<()> {
    let home = &Dirs::find()?.home;
    let agents = match &args.agents[..] {
        [] => agent::ALL,
        named => named,
    };
    for_each(agents, |agent| {
        let hook = agent.uninstall(home)?;
        let parts = [
            hook.changed.then_some("the hook"),
            (agent.mcp_servers(home).uninstall()?).then_some("the MCP server"),
            skills::uninstall(&agent.folder(home))?.then_some("the skills"),
        ];
        match &*list(parts.into_iter().flatten()) {
            "" => say!("{agent}: nothing to remove."),
            removed => say!("{agent}: removed {removed}."),
        }
        hook.remarks.iter().for_each(|remark| say!("  {remark}"));
        Ok(())
    })
}

/// One agent's broken settings do not keep us from the others.
fn for_each(
    agents: &[&'static dyn Agent],
    work: impl Fn(&'static dyn Agent) -> Result<()>,
) -> Result<()> {
    let failure = |agent| work(agent).err().map(|error| format!("{agent}: {error:#}"));
    let failures: Vec<_> = agents.iter().copied().filter_map(failure).collect();
    ensure!(
        failures.is_empty(),
        "{}\nMend that, and run this again.",
        failures.join("\n")
    );
    Ok(())
}
