//! Shows what a new session would be told, and changes nothing.

use super::target::{Target, project_folder};
use super::terminal;
use crate::agent::{self, Agent};
use crate::dispatch::{Host, Request, dispatch};
use crate::event::Kind;
use crate::text::tokens;
use anyhow::Result;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  vaulthook preview --project ~/code/shop")]
pub struct Args {
    /// Where the session would be opened [default: the current folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The agent whose limit applies
    #[arg(long, value_parser = agent::parser(), default_value = agent::default().id())]
    agent: &'static dyn Agent,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let folder = project_folder(args.project.as_deref())?;
    let workspace = target.workspace(&host, &folder)?;
    let session = workspace.session(args.agent.id(), "preview");
    let request = Request {
        context_limit: args.agent.profile().context_limit,
        dry_run: true,
        ..Request::new(session, Kind::SessionStart("startup".into()))
    };
    let outcome = dispatch(&host, &workspace, &request);
    let (text, sections) = (outcome.reply.context_text(), &outcome.reply.context);
    let (size, notices) = (tokens(&text), outcome.all_notices());

    if args.json {
        let sections: Vec<_> = (sections.iter())
            .map(|section| json!({"source": section.source, "tokens": tokens(&section.text), "text": section.text}))
            .collect();
        return terminal::json(&json!({
            "vault": workspace.config.root, "text": text, "tokens": size,
            "sections": sections, "cut": outcome.cut, "notices": notices,
        }));
    }
    let vault = host.dirs.show(&workspace.config.root);
    if sections.is_empty() {
        say!(
            "A new session here is told nothing by {vault}. Notes with only headings and comments do not count."
        );
    } else {
        say!("{text}\n\n{}", "─".repeat(60));
        for section in sections {
            let source = host.dirs.show(Path::new(&section.source));
            say!("{:>6}  {source}", tokens(&section.text));
        }
        let budget = workspace.config.context_tokens;
        say!("{size:>6}  tokens (estimated) of at most {budget}, from {vault}");
    }
    for notice in notices {
        say!("{notice}");
    }
    Ok(())
}
