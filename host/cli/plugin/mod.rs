//! `vaulthook plugin`: a vault's selection, and the authors' tools.

mod add;
mod inspect;
mod install;
mod manifest;
mod new;
mod offer;
mod review;
mod select;
mod test;
mod update;

pub use manifest::list_properties;

use super::target::Target;
use anyhow::Result;

#[derive(clap::Subcommand)]
#[command(after_help = "\
Examples:
  vaulthook plugin inspect guard.wasm    See what it asks for
  vaulthook plugin add guard.wasm
  vaulthook plugin add https://example.com/guard.wasm --sha256 HASH
  vaulthook plugin update
  vaulthook plugin disable guard
  vaulthook plugin new reminders --lang python")]
pub enum Command {
    /// Show the vault's plugins
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Add a plugin to the vault, or a newer build of one, after showing what it asks for
    Add(add::Args),
    /// Download newer builds of the plugins that were added from a URL, and ask about each
    Update(update::Args),
    /// Take a plugin out of the vault; the notes that it wrote stay
    Remove {
        /// Its name in `vaulthook plugin list`
        name: String,
    },
    /// Switch a plugin on
    Enable {
        /// Its name in `vaulthook plugin list`
        name: String,
    },
    /// Switch a plugin off, keeping its entry
    Disable {
        /// Its name in `vaulthook plugin list`
        name: String,
    },
    /// Show a plugin's grants, settings and commands
    Inspect(inspect::Args),
    /// Start a plugin of your own
    New(new::Args),
    /// Run a built plugin against test cases, with no agent and no vault of yours
    Test(test::Args),
}

pub fn run(command: Command, target: &Target) -> Result<()> {
    match command {
        Command::List { json } => select::list(target, json),
        Command::Add(args) => add::run(&args, target),
        Command::Update(args) => update::run(&args, target),
        Command::Remove { name } => select::remove(target, &name),
        Command::Enable { name } => select::switch(target, &name, true),
        Command::Disable { name } => select::switch(target, &name, false),
        Command::Inspect(args) => inspect::run(&args, target),
        Command::New(args) => new::run(&args),
        Command::Test(args) => test::run(&args),
    }
}
