//! Shows what a vault's config would be allowed, and approves it.

use super::target::Target;
use super::{consent, fetch};
use crate::agent;
use crate::dispatch::Host;
use crate::files;
use crate::user::{Registry, SessionRecord, unused_code};
use anyhow::{Context, Result, ensure};
use std::path::Path;

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(after_help = "\
Examples:
  vaulthook trust                        After editing vaulthook.toml
  vaulthook trust --vault ~/work-notes   For a vault that was synced to this machine
  vaulthook trust --dismiss              In a cloned repository that has a vaulthook.toml")]
pub struct Args {
    /// Approve without asking
    #[arg(long, short)]
    yes: bool,
    /// Withdraw all approval. The vault keeps its sessions, and runs nothing
    #[arg(long)]
    revoke: bool,
    /// Ignore this vaulthook.toml, so that sessions here go to your own vault
    #[arg(long)]
    dismiss: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    if !args.revoke && !args.dismiss {
        return approve(&host, target, args.yes);
    }
    let root = match target.named() {
        // A config that is gone may still hold back the conversations that ran beside it.
        Some(gone) if args.dismiss && holds_back_a_session(&host, &gone) => gone,
        _ => target.folder(&host)?,
    };
    let (shown, quoted) = (host.dirs.show(&root), files::quoted(&root));
    let done = Registry::update(&host.dirs, |registry| {
        let approvals = registry.vaults.get_mut(&root);
        if args.revoke {
            let approvals = approvals.with_context(|| format!("{shown} was never approved"))?;
            approvals.clear();
            return Ok(format!(
                "Nothing in {shown} runs until you trust it again, and its sessions go to no other vault."
            ));
        }
        ensure!(
            approvals.is_none(),
            "{shown} is one of your vaults; to drop it, run `vaulthook vault forget {quoted}`"
        );
        registry.dismissed.insert(root.clone());
        Ok(format!(
            "The config in {shown} is overlooked. Undo that with `vaulthook vault forget {quoted}`."
        ))
    })?;
    say!("{done}");
    Ok(())
}

fn holds_back_a_session(host: &Host, folder: &Path) -> bool {
    SessionRecord::all(&host.dirs).any(|(_, record)| record.undecided.as_deref() == Some(folder))
}

fn approve(host: &Host, target: &Target, yes: bool) -> Result<()> {
    let config = target.config(host)?;
    let shown = host.dirs.show(&config.root);
    // What is approved is what was shown, even if the file changes while the user reads.
    let needed = consent::needed(host, &config);
    say!("Vault {shown}");
    let asks_more = consent::list_unapproved(host, &config, &needed);
    let needs_approval = asks_more || !host.registry.vaults.contains_key(&config.root);
    let former = host.registry.former_place(&config.root);
    if let Some(former) = former {
        let former = host.dirs.show(former);
        say!(
            "\nThis is the vault that was in {former}, so it gets the sessions and routes of that one."
        );
    }
    if host.registry.vaults.is_empty() {
        say!("\nAs this is your first vault:");
        consent::explain_default(host, &config);
    }
    let missing = fetch::missing(host, &config);
    if !missing.is_empty() {
        say!("\nTo be downloaded, and checked against the pinned hash:");
        (missing.iter()).for_each(|entry| say!("  {}", consent::title(entry)));
    }
    if needs_approval {
        consent::confirm("Approve this?", yes)?;
    } else if !missing.is_empty() {
        consent::confirm("Download?", yes)?;
    }
    Registry::update(&host.dirs, |registry| {
        if let Some(former) = former {
            registry.move_vault(&host.dirs, former, &config.root)?;
        }
        registry.approve(&config.root, needed);
        Ok(())
    })?;
    match needs_approval {
        true => say!("\nApproved."),
        false => say!("Everything in it is approved already."),
    }
    if !agent::ALL.iter().any(|it| it.has_hook(&host.dirs.home)) {
        say!("No agent on this machine has the hook yet: run `vaulthook install`.");
    }
    // A server that is down holds back only its own plugin.
    let mut failed = Vec::new();
    for entry in missing {
        match fetch::pinned(host, &config, entry) {
            Ok(()) => say!("Downloaded {}.", entry.name),
            Err(error) => {
                warn!("{}: {error:#}", entry.name);
                failed.push(entry.name.as_str());
            }
        }
    }
    let ready = (config.plugins.iter()).filter(|entry| !failed.contains(&entry.name.as_str()));
    let prepared = consent::prepare(host, &config, &Vec::from_iter(ready));
    unused_code::remove(&host.dirs);
    prepared?;
    ensure!(
        failed.is_empty(),
        "{} cannot run until it is downloaded",
        failed.join(", ")
    );
    Ok(())
}
