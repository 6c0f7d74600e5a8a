//! Shows what a new session would be told, at its start or on a prompt, and changes nothing.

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
#[command(after_help = "\
Examples:
  vaulthook preview --project ~/code/shop
  vaulthook preview --prompt 'Why did we not use Redis?'")]
pub struct Args {
    /// Where the session would be opened [default: the current folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Show what this prompt would bring back, and why
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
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
    let kind = (args.prompt.clone()).map_or(Kind::SessionStart("startup".into()), Kind::Prompt);
    let request = Request {
        context_limit: args.agent.profile().context_limit,
        dry_run: true,
        ..Request::new(session, kind)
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
            "why": outcome.reply.explanation,
        }));
    }
    let vault = host.dirs.show(&workspace.config.root);
    if args.prompt.is_some() && outcome.records.is_empty() {
        say!("No plugin of {vault} runs on a prompt here; `vaulthook plugin list` shows them.");
    } else if args.prompt.is_some() && sections.is_empty() {
        say!("On this prompt, the model is told nothing by {vault}.");
    } else if sections.is_empty() {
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
    if !outcome.reply.explanation.is_empty() {
        say!("\nWhy:\n  {}", outcome.reply.explanation.join("\n  "));
    }
    Ok(())
}
