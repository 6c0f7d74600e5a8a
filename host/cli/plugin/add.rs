//! `plugin add`.

use super::install;
use super::offer::{Offer, parse_hash};
use crate::cli::target::Target;
use crate::dispatch::Host;
use anyhow::Result;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  vaulthook plugin add guard.wasm
  vaulthook plugin add https://example.com/guard.wasm --sha256 HASH")]
pub struct Args {
    /// A .wasm file, its URL, or bundled:NAME
    file: String,
    /// Refuse the file unless it has this hash
    #[arg(long, value_name = "HASH", value_parser = parse_hash)]
    sha256: Option<String>,
    /// The name of its entry [default: the plugin's own]
    #[arg(long)]
    name: Option<String>,
    /// Grant what it asks for without asking
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let config = target.approved_config(&host)?;
    let offer = Offer::get(&args.file, args.sha256.as_deref())?;
    install::run(&host, &config, offer, args.name.as_deref(), args.yes)
}
