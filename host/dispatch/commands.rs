//! Plugins' commands, for `vaulthook run` and the MCP server alike.

use super::{Host, Request, Workspace, dispatch};
use crate::config::{Command, Entry};
use crate::event::{CommandCall, Kind, Session};
use crate::reply::Reply;
use crate::text::suggestion;
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

/// The limit on a call's arguments is far more than a model writes at once.
const MAX_ARGUMENT_BYTES: usize = 4 << 20;

pub struct OfferedCommand {
    pub plugin: String,
    pub command: Command,
}

/// The commands that can be called here. `report` is told why each of the broken ones cannot.
pub fn offers(
    host: &Host,
    workspace: &Workspace,
    report: impl Fn(&anyhow::Error),
) -> Vec<OfferedCommand> {
    let usable = |(name, _)| offer(host, workspace, name).inspect_err(&report).ok();
    let served = workspace.commands(host).into_iter();
    served.filter_map(usable).collect()
}

pub fn offer(host: &Host, workspace: &Workspace, name: &str) -> Result<OfferedCommand> {
    let mut served = workspace.commands(host).into_iter();
    let found = served.find(|(served, _)| *served == name);
    let (_, entry) = found.with_context(|| why_not(host, workspace, name))?;
    let command = (host.plugin(&workspace.config, entry))
        .and_then(|plugin| Ok(plugin.manifest.command(name)?.clone()))
        .with_context(|| format!("{} cannot offer `{name}`", entry.name))?;
    Ok(OfferedCommand {
        plugin: entry.name.clone(),
        command,
    })
}

/// Calls a command. The reply's notices include the host's.
pub fn call(
    host: &Host,
    workspace: &Workspace,
    session: Session,
    name: &str,
    arguments: &Value,
) -> Result<Reply> {
    let call = CommandCall {
        name: name.into(),
        arguments: arguments.to_string(),
    };
    let fits = call.arguments.len() <= MAX_ARGUMENT_BYTES;
    ensure!(fits, "the arguments are larger than 4 MiB");
    let request = Request::new(session, Kind::Command(call));
    let outcome = dispatch(host, workspace, &request);
    ensure!(!outcome.records.is_empty(), why_not(host, workspace, name));
    if let Some(error) = outcome.error {
        bail!("{name}: {error}");
    }
    let notices = outcome.all_notices();
    Ok(Reply {
        notices,
        ..outcome.reply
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
