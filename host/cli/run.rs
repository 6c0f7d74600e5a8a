//! Calls a plugin's command from a shell.

use super::target::{Target, here};
use super::terminal;
use crate::config::schema;
use crate::dispatch::Host;
use crate::dispatch::commands::{self, OfferedCommand};
use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  vaulthook run                                   List the commands and their arguments
  vaulthook run COMMAND
  vaulthook run COMMAND text='two words' tag=a tag=b")]
pub struct Args {
    /// The command; leave it out for a list
    command: Option<String>,
    /// Its arguments. Repeat a name for a list, or give JSON
    #[arg(value_name = "NAME=VALUE")]
    arguments: Vec<String>,
    /// Print the list as JSON
    #[arg(long, conflicts_with = "command")]
    json: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let mut workspace = target.workspace(&host, &here()?)?;
    // `where = "inside"` keeps a vault from sessions elsewhere, not from a user who names it.
    workspace.is_inside |= target.named().is_some();
    let Some(name) = &args.command else {
        let offers = commands::offers(&host, &workspace, |error| warn!("{error:#}"));
        return list(&offers, args.json);
    };
    // If there is no such command, the call says why.
    let schema = commands::offer(&host, &workspace, name)
        .map(|offer| offer.command.arguments)
        .unwrap_or_default();
    let (session, arguments) = (workspace.session("", ""), parse(&args.arguments, &schema)?);
    let reply = commands::call(&host, &workspace, session, name, &arguments)?;
    if !reply.answer.is_empty() {
        say!("{}", reply.answer.trim_end());
    }
    for notice in reply.notices {
        terminal::line(std::io::stderr(), &notice);
    }
    Ok(())
}

fn list(offers: &[OfferedCommand], as_json: bool) -> Result<()> {
    if as_json {
        let describe = |OfferedCommand { plugin, command }: &OfferedCommand| json!({"name": command.name, "plugin": plugin, "description": command.description, "arguments": command.arguments});
        return terminal::json(&offers.iter().map(describe).collect::<Vec<_>>());
    }
    if offers.is_empty() {
        say!("No plugin offers a command here.");
    }
    for OfferedCommand { plugin, command } in offers {
        say!("{} (from {plugin})", command.name);
        say!("  {}", command.description);
        super::plugin::list_properties(&command.arguments);
        say!();
    }
    Ok(())
}

/// Each value is text, which the call converts. The schema tells which names collect a list.
fn parse(pairs: &[String], schema: &Value) -> Result<Value> {
    let mut arguments = Map::new();
    for pair in pairs {
        let (name, text) = pair
            .split_once('=')
            .with_context(|| format!("`{pair}` is not NAME=VALUE"))?;
        if schema::types_within(schema, &schema["properties"][name]).contains(&"array") {
            let items = serde_json::from_str(text).unwrap_or_else(|_| vec![text.into()]);
            if let Value::Array(list) = arguments.entry(name).or_insert(json!([])) {
                list.extend(items);
            }
        } else {
            let earlier = arguments.insert(name.into(), text.into());
            ensure!(
                earlier.is_none(),
                "`{name}` is given twice, and takes one value"
            );
        }
    }
    Ok(arguments.into())
}
