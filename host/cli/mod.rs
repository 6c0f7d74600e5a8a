//! The command line: a file for each subcommand. Arguments in, text out.

#[macro_use]
mod terminal;

mod backfill;
mod checks;
mod consent;
mod doctor;
mod erase;
mod fetch;
mod hook;
mod init;
mod install;
mod log;
mod mcp;
mod new_files;
mod plugin;
mod preview;
mod recorded;
mod run;
mod search;
mod target;
mod trust;
mod upgrade;
mod vault;

use crate::agent::settings::own_program::own_path;
use crate::dispatch::{Host, run_detached};
use crate::system::{input, process};
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;
use target::Target;

/// One hook command that connects your coding agent to your Markdown vault,
/// through sandboxed plugins
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    target: Target,
}

const EXAMPLES: &str = "\
Examples:
  vaulthook init ~/notes     Set up a vault and install the hook
  vaulthook preview          See what a new session here is told
  vaulthook search redis     Find what was said or written about something
  vaulthook backfill         Save past conversations as notes
  vaulthook doctor           Find out why nothing happens";

#[derive(Subcommand)]
enum Command {
    /// Make a folder a vault, and install the hook
    Init(init::Args),
    /// Add the hook, the MCP server and the slash commands to your agents' settings
    Install(install::Args),
    /// Remove the hook, the MCP server and the slash commands; your vaults stay as they are
    Uninstall(install::Args),
    /// Review what a vault's plugins may do, and approve it
    Trust(trust::Args),
    /// Bring a vault's config and your slash commands to the current preset
    Upgrade(upgrade::Args),
    /// Have this project's linter run after each edit, and its tests before a turn ends
    Checks(checks::Args),
    /// Save past conversations as notes
    Backfill(backfill::Args),
    /// Remove a conversation's note, or a project's, for good
    Erase(erase::Args),
    /// Search your notes and conversations
    Search(search::Args),
    /// Show what a new session would be told, or what a prompt would bring back
    Preview(preview::Args),
    /// Find out why nothing happens; exits with 1 if something is wrong
    Doctor(doctor::Args),
    /// Show what ran, how long it took, what it wrote and what it was refused
    Log(log::Args),
    /// Choose a vault's plugins, or write your own
    #[command(subcommand)]
    Plugin(plugin::Command),
    /// Choose which vault gets which project's sessions
    #[command(subcommand)]
    Vault(vault::Command),
    /// Call a plugin's command, or list the commands
    Run(run::Args),
    /// Serve plugins' commands as MCP tools; your agent starts this
    Mcp,
    /// Handle one event from standard input; your agent starts this
    Hook(hook::Args),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  vaulthook completions zsh > ~/.zfunc/_vaulthook")]
    Completions { shell: clap_complete::Shell },
    /// Print this executable's path; `install` asks a version manager's shim for it
    #[command(hide = true)]
    Which,
    /// Compile an approved plugin; the hook starts this when it cannot wait
    #[command(hide = true)]
    Compile { plugin: String },
    /// Run an approved program; the hook starts this for a run that it does not wait for
    #[command(hide = true)]
    Detached,
    /// Update a search index; a search starts this when notes have changed
    #[command(hide = true)]
    Index { folder: std::path::PathBuf },
}

pub fn main() -> ExitCode {
    process::survive_file_size_limit();
    if let Some(args) = hook::Args::as_installed() {
        hook::run(&args, &Target::default());
        return ExitCode::SUCCESS;
    }
    let Cli { command, target } = match Cli::try_parse_from(input::arguments()) {
        Ok(cli) => cli,
        // clap would exit with 2, which an agent takes as "block this".
        Err(error) if error.use_stderr() && is_meant_as_hook() => {
            hook::report_usage(&error);
            return ExitCode::SUCCESS;
        }
        Err(error) => error.exit(),
    };
    match run(command, &target) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            warn!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command, target: &Target) -> Result<()> {
    match command {
        Command::Init(args) => init::run(args, target),
        Command::Install(args) => install::install(&args, target),
        Command::Uninstall(args) => install::uninstall(&args),
        Command::Trust(args) => trust::run(&args, target),
        Command::Upgrade(args) => upgrade::run(&args, target),
        Command::Checks(args) => checks::run(&args, target),
        Command::Backfill(args) => backfill::run(&args, target),
        Command::Erase(args) => erase::run(&args, target),
        Command::Search(args) => search::run(&args, target),
        Command::Preview(args) => preview::run(&args, target),
        Command::Doctor(args) => doctor::run(&args, target),
        Command::Log(args) => log::run(&args, target),
        Command::Plugin(command) => plugin::run(command, target),
        Command::Vault(command) => vault::run(command, target),
        Command::Run(args) => run::run(&args, target),
        Command::Mcp => mcp::run(target),
        Command::Hook(args) => {
            hook::run(&args, target);
            Ok(())
        }
        Command::Compile { plugin } => consent::prepare_one(&plugin, target),
        Command::Detached => {
            let host = Host::load()?;
            run_detached(&host, &target.folder(&host)?);
            Ok(())
        }
        Command::Index { folder } => crate::search::update_index(&folder),
        Command::Which => {
            say!("{}", own_path()?.display());
            Ok(())
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "vaulthook", &mut script);
            say!("{}", String::from_utf8(script)?.trim_end());
            Ok(())
        }
    }
}

fn is_meant_as_hook() -> bool {
    let cli = Cli::command();
    let mut words = std::env::args_os().skip(1);
    let subcommand = words.find(|word| cli.find_subcommand(word).is_some());
    subcommand.is_some_and(|word| word == "hook")
}
