//! Plugins' commands, for `vaulthook run` and the MCP server alike.

use super::{Host, Request, Workspace, dispatch};
use crate::config::Command;
use crate::event::{CommandCall, Kind, Session};
use crate::text::suggestion;
use anyhow::{Context, Result, bail};
use serde_json::Value;

/// Far more than a model writes in one call.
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
    workspace
        .commands(host)
        .into_iter()
        .map(|(name, _)| offer(host, workspace, name))
        .collect()
}

pub fn offer(host: &Host, workspace: &Workspace, name: &str) -> Result<Offer> {
    let served = workspace
        .commands(host)
        .into_iter()
        .find(|(served, _)| *served == name);
    let (_, entry) = served.with_context(|| why_not(host, workspace, name))?;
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
    let arguments = arguments.to_string();
    anyhow::ensure!(
        arguments.len() <= MAX_ARGUMENT_BYTES,
        "the arguments are larger than 4 MiB"
    );
    let request = Request::new(
        session,
        Kind::Command(CommandCall {
            name: name.into(),
            arguments,
        }),
    );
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
    let mut entries = workspace.config.plugins.iter();
    match entries.find(|entry| {
        entry
            .authority
            .commands
            .iter()
            .any(|offered| offered == name)
    }) {
        Some(entry) if !entry.enabled => format!(
            "`{name}` is switched off; run `vaulthook plugin enable {}`",
            entry.name
        ),
        Some(_) if let Some(reason) = &workspace.withheld => {
            format!("`{name}` is held back, as {reason}")
        }
        Some(entry) => format!(
            "`{name}` works only inside {}; the user can change `where` under [plugins.{}] in its vaulthook.toml",
            host.dirs.show(&workspace.config.root),
            entry.name
        ),
        None => format!(
            "there is no command `{name}`; {}",
            suggestion(
                name,
                workspace.commands(host).into_iter().map(|(name, _)| name)
            )
        ),
    }
}
