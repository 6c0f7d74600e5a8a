//! Sets up the linters and tests that run for one project.

use super::consent;
use super::target::{Target, here};
use super::terminal;
use crate::config::{self, Config, FILES, PluginCode, Program, formats};
use crate::dispatch::Host;
use crate::files;
use crate::presets::checks::{self, AFTER_EDIT, BEFORE_STOP, Check, PLUGIN};
use crate::programs::{self, folder_for};
use crate::routing::Project;
use crate::sandbox::Code;
use crate::system::paths::with_slashes;
use crate::user::{Approval, Registry};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::path::Path;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("commands").multiple(true)))]
#[command(after_help = "\
Without a command, it proposes the linter and the tests that the project's files point to.
A command is split into words as a shell would, but no shell runs it.

Examples:
  vaulthook checks
  vaulthook checks --files '*.py' --after-edit 'ruff check -- {files}' --before-stop 'pytest -q'
  vaulthook checks --remove")]
pub struct Args {
    /// Run this after each edit; {files} stands for the edited files
    #[arg(long, value_name = "COMMAND", requires = "files", group = "commands")]
    after_edit: Vec<String>,
    /// Run this when a turn ends that has edited a file
    #[arg(long, value_name = "COMMAND", group = "commands")]
    before_stop: Vec<String>,
    /// Which edited files those commands are for, as in .gitignore; '*' is all
    #[arg(long, value_name = "GLOB", requires = "commands")]
    files: Option<String>,
    /// Take this project's checks out again
    #[arg(long, conflicts_with = "commands")]
    remove: bool,
    /// Approve without asking
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let before = target.approved_config(&host)?;
    let (home, project) = (&host.dirs.home, Project::at(&here()?, &host.dirs.home));
    let is_project = !files::is_within(home, &project.dir);
    ensure!(
        is_project,
        "run this in a project's folder, as it lets that folder's code run"
    );
    // Checks are stored for the main checkout, and then run in each of its worktrees too.
    let top = project.in_main_checkout(&project.dir);
    let folder = host.dirs.show(&top);

    let config = if args.remove {
        let is_top = |it: &str| files::resolve(&files::from_home(Path::new(it), home)) == top;
        let checks = before.checks();
        let mut folders = checks.iter().flat_map(|(_, program)| &program.folders);
        let has_checks = folders.any(|it| is_top(it));
        ensure!(
            has_checks,
            "{folder} has no checks of its own in {}",
            host.dirs.show(&before.root)
        );
        before.without_checks_in(is_top)?
    } else {
        let mut new = args.checks()?;
        if new.is_empty() && checks_for(&before, &project, home).is_empty() {
            new = propose(&project.dir, &folder)?;
        }
        let mut config = with_entry(&host, &before)?;
        for check in &new {
            programs::find(
                &files::from_home(check.command[0].as_ref(), home),
                &project.dir,
            )?;
            config = config.with_check(check, &folder)?;
        }
        config
    };
    list(&config, &project, &host, &folder);
    approve_and_save(&host, &before, &config, args)
}

impl Args {
    fn checks(&self) -> Result<Vec<Check>> {
        let after_edit = self.after_edit.iter().map(|line| (AFTER_EDIT, line));
        let lines = after_edit.chain(self.before_stop.iter().map(|line| (BEFORE_STOP, line)));
        let check = |(when, line): (&str, &String)| {
            // A backslash separates folders on Windows, and escapes nothing.
            let command =
                shlex::split(&with_slashes(line.as_ref())).filter(|words| !words.is_empty());
            let command =
                command.with_context(|| format!("`{line}` is no command; is a quote missing?"))?;
            config::check_command(&command).map_err(|reason| anyhow!(reason))?;
            let files = self.files.clone().unwrap_or("*".into());
            Ok(Check {
                name: name_for(&command),
                when: when.into(),
                files,
                command,
            })
        };
        lines.map(check).collect()
    }
}

/// The model is told this name, so it should say what ran: `cargo-test` for `cargo test --quiet`.
fn name_for(command: &[String]) -> String {
    let program = command[0]
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .replace('.', "-");
    let with_next = command.get(1).filter(|it| formats::is_name(it));
    let longer = with_next.map(|next| format!("{program}-{next}"));
    // The name must leave room for the number that tells it from another project's.
    let fits = |name: &String| formats::is_name(&format!("{name}-99"));
    let mut names = longer.into_iter().chain([program]);
    names.find(fits).unwrap_or("check".into())
}

fn propose(project: &Path, shown: &str) -> Result<Vec<Check>> {
    let mut checks = checks::fitting(project);
    checks.retain(|check| {
        let found = programs::find(check.command[0].as_ref(), project);
        found
            .inspect_err(|error| warn!("{} is left out: {error}", check.name))
            .is_ok()
    });
    if checks.is_empty() {
        bail!(
            "found no linter or tests to run in {shown}; name them, as in\n  vaulthook checks --files '*.c' --after-edit 'clang-format -i {FILES}' --before-stop 'make test'"
        );
    }
    Ok(checks)
}

/// The config with the plugin's entry, added or switched on if need be.
fn with_entry(host: &Host, config: &Config) -> Result<Config> {
    let source =
        PluginCode::try_from(format!("bundled:{PLUGIN}")).map_err(|reason| anyhow!(reason))?;
    match (config.plugin(PLUGIN), &source) {
        (Ok(entry), _) if entry.source == source => config.with_enabled(PLUGIN, true),
        (Err(_), PluginCode::Bundled(bundled)) => {
            let plugin = host.sandbox()?.load_code(&Code::bundled(bundled))?;
            config.with_plugin(PLUGIN, &source, bundled.sha256, &plugin.manifest, None)
        }
        _ => bail!("the vault has another plugin named {PLUGIN}; give that entry another name"),
    }
}

/// The checks that run for this project.
fn checks_for<'a>(config: &'a Config, project: &Project, home: &Path) -> Vec<(Check, &'a Program)> {
    let mut checks = config.checks();
    checks.retain(|(_, program)| folder_for(program, project, home).is_some());
    checks
}

fn list(config: &Config, project: &Project, host: &Host, folder: &str) {
    let checks = checks_for(config, project, &host.dirs.home);
    if checks.is_empty() {
        return say!("No checks run in {folder}.");
    }
    say!("Checks for {folder}:");
    let rows = checks.iter().map(|(check, program)| {
        let when = match check.when == AFTER_EDIT {
            true => "  after an edit of",
            false => "  after a turn that edited",
        };
        [format!("{when} {}", check.files), program.command_line()]
    });
    terminal::table(&Vec::from_iter(rows));
}

fn approve_and_save(host: &Host, before: &Config, config: &Config, args: &Args) -> Result<()> {
    let entry = config.plugin(PLUGIN)?;
    let asked = host.unapproved(config, entry);
    // Taking checks out approves nothing that the entry may have gained meanwhile.
    let approves = !args.remove || asked.is_empty();
    if approves && !asked.is_empty() {
        say!("\nFor that, the plugin {PLUGIN} asks to:");
        consent::list(host, config, entry, &asked);
        say!("  ! Linters and tests run the project's own code, which the agent can change.");
        consent::confirm("Approve this?", args.yes)?;
    }
    before.ensure_unchanged("saved")?;
    if config.text() != before.text() {
        config.save()?;
        say!(
            "\nChanged [plugins.{PLUGIN}] in {}.",
            host.dirs.show(&config.root.join(config::FILE_NAME))
        );
    }
    if !approves {
        return Ok(());
    }
    let needed = Approval::needed_by(entry, config, &host.dirs.home);
    Registry::update(&host.dirs, |registry| {
        Ok(registry
            .vaults
            .entry(config.root.clone())
            .or_default()
            .insert(PLUGIN.into(), needed))
    })?;
    consent::prepare(host, config, &[entry])
}
