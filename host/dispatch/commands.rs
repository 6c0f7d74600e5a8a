//! Plugins' commands, for `vaulthook run` and the MCP server alike.

use super::{Host, Request, Workspace, dispatch};
use crate::config::{Command, Entry};
use crate::event::{CommandCall, Kind, Session};
use crate::text::suggestion;
use anyhow::{Context, Result, bail};
use serde_json::Value;

/// The limit on a call's arguments is far more than a model writes at once.
const MAX_ARGUMENT_BYTES: usize = 4 << 20;

pub struct Offer {
    pub plugin: String,
    pub command: Command,
}

pub struct Answer {
    pub text: String,
    /// Lines for the user.
    pub notices: Vec<String>,
}

/// The commands that can be called here, or for each that is broken, why.
pub fn offers(host: &Host, workspace: &Workspace) -> Vec<Result<Offer>> {
    let served = workspace.commands(host).into_iter();
    served
        .map(|(name, _)| offer(host, workspace, name))
        .collect()
}

pub fn offer(host: &Host, workspace: &Workspace, name: &str) -> Result<Offer> {
    let mut served = workspace.commands(host).into_iter();
    let found = served.find(|(served, _)| *served == name);
    let (_, entry) = found.with_context(|| why_not(host, workspace, name))?;
    let command = (host.sandbox()?.load(entry, &workspace.config.root))
        .and_then(|plugin| Ok(plugin.manifest.command(name)?.clone()))
        .with_context(|| format!("{} cannot offer `{name}`", entry.name))?;
    Ok(Offer {
        plugin: entry.name.clone(),
        command,
    })
}

pub fn call(
    host: &Host,
    workspace: &Workspace,
    session: Session,
    name: &str,
    arguments: &Value,
) -> Result<Answer> {
    let call = CommandCall {
        name: name.into(),
        arguments: arguments.to_string(),
    };
    if call.arguments.len() > MAX_ARGUMENT_BYTES {
        bail!("the arguments are larger than 4 MiB");
    }
    let request = Request::new(session, Kind::Command(call));
    let outcome = dispatch(host, workspace, &request);
    if outcome.records.is_empty() {
        bail!("{}", why_not(host, workspace, name));
    }
    if let Some(error) = outcome.error {
        bail!("{name}: {error}");
    }
    let problems = outcome.notices.into_iter().map(|problem| problem.text);
    Ok(Answer {
        text: outcome.reply.answer,
        notices: outcome.reply.notices.into_iter().chain(problems).collect(),
    })
}

fn why_not(host: &Host, workspace: &Workspace, name: &str) -> String {
    let has_it = |entry: &&Entry| entry.authority.commands.iter().any(|it| it == name);
    let Some(entry) = workspace.config.plugins.iter().find(has_it) else {
        let names = workspace.commands(host).into_iter().map(|(name, _)| name);
        return format!("there is no command `{name}`; {}", suggestion(name, names));
    };
    let (plugin, vault) = (&entry.name, host.dirs.show(&workspace.config.root));
    match &workspace.withheld {
        _ if !entry.enabled => {
            format!("`{name}` is switched off; run `vaulthook plugin enable {plugin}`")
        }
        Some(reason) => format!("`{name}` is held back, as {reason}"),
        None => format!(
            "`{name}` works only inside {vault}; the user can change `where` under [plugins.{plugin}] in its vaulthook.toml"
        ),
    }
}
