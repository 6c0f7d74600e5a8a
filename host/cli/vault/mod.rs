//! Which vault gets which project's sessions.

mod ignore;

use super::recorded::{alternatives, folders_or_patterns};
use super::target::{Target, ensure_approved};
use super::terminal;
use crate::config::{Config, FILE_NAME};
use crate::dispatch::Host;
use crate::files::{self, quoted, resolve};
use crate::routing::is_pattern;
use crate::text::count;
use crate::user::{Dirs, Registry, SessionRecord};
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
#[command(after_help = "\
Examples:
  vaulthook vault route ~/work ~/work-notes
  vaulthook vault ignore ~/clients/confidential
  vaulthook vault ignore '~/clients/*' '**/secret-*'
  vaulthook vault move ~/notes ~/brain    After you renamed the vault")]
pub enum Command {
    /// Show your vaults, routes and ignored folders
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Choose the vault for projects that have no other
    Default {
        /// The vault [default: this folder's]
        #[arg(value_name = "VAULT")]
        to: Option<PathBuf>,
        /// Have no default, so that only routed projects get a vault
        #[arg(long, conflicts_with = "to")]
        none: bool,
    },
    /// Send the sessions in a folder, and below it, to a vault
    Route {
        /// A folder, or a quoted pattern with `*`, `**` and `{a,b}`
        dir: PathBuf,
        /// The vault [default: this folder's]
        #[arg(value_name = "VAULT")]
        to: Option<PathBuf>,
    },
    /// Run nothing for the sessions in a folder, and below it
    Ignore {
        /// Folders, or quoted patterns with `*`, `**` and `{a,b}`
        #[arg(value_name = "DIR", required = true)]
        dirs: Vec<PathBuf>,
    },
    /// Follow a vault that you renamed or moved, with its approvals, routes and sessions
    Move {
        /// Where the vault was
        old: PathBuf,
        /// Where it is now
        new: PathBuf,
    },
    /// Forget a route, an ignored or dismissed folder, or a vault; no note is touched
    Forget {
        /// The folder or pattern, as `vaulthook vault list` shows it
        dir: PathBuf,
    },
}

pub fn run(command: Command, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let dirs = &host.dirs;
    let approved = |named: Option<PathBuf>| {
        let vault = named.map_or_else(|| target.folder(&host), |vault| Ok(resolve(&vault)))?;
        ensure_approved(&host, &vault).map(|()| vault)
    };
    let update = |change: &dyn Fn(&mut Registry) -> Result<String>| {
        Registry::update(dirs, change).map(|report| say!("{report}"))
    };
    match command {
        Command::List { json } => list(&host, json),
        Command::Default { none: true, .. } => {
            update(&|registry| {
                registry.default = None;
                Ok("There is no default vault: only sessions in a vault or a routed folder get one.".into())
            })
        }
        Command::Default { to, .. } => update(&|registry| {
            let vault = registry.default.insert(approved(to.clone())?);
            Ok(format!(
                "New sessions in every project without a vault of its own go to {}.",
                dirs.show(vault)
            ))
        }),
        Command::Route { dir, to } => {
            let (folders, vault) = (folders_or_patterns(&dir, &dirs.home)?, approved(to)?);
            update(&|registry| each(&folders, |dir| route(registry, dirs, dir, &vault)))
        }
        Command::Ignore { dirs } => ignore::run(&host, &dirs),
        Command::Move { old, new } => {
            update(&|registry| move_vault(registry, dirs, &old, &resolve(&new)))
        }
        Command::Forget { dir } => update(&|registry| {
            // A stored name may hold braces of its own, and its folder may be gone.
            forget(registry, dirs, &dir).or_else(|_| {
                let folders = alternatives(&dir, &dirs.home)?;
                each(&folders, |dir| forget(registry, dirs, dir))
            })
        }),
    }
}

/// Makes a change for each of the folders, and returns what they report, a line each.
fn each(folders: &[PathBuf], change: impl FnMut(&Path) -> Result<String>) -> Result<String> {
    let lines: Result<Vec<_>> = folders.iter().map(PathBuf::as_path).map(change).collect();
    Ok(lines?.join("\n"))
}

fn route(registry: &mut Registry, dirs: &Dirs, dir: &Path, vault: &Path) -> Result<String> {
    let (shown, target) = (dirs.show(dir), dirs.show(vault));
    if let Some(around) = registry.vaults.keys().rfind(|it| dir.starts_with(it)) {
        ensure!(
            around == vault,
            "{shown} is inside the vault {}, which always gets it",
            dirs.show(around)
        );
    }
    registry.ignored.remove(dir);
    registry.routes.insert(dir.into(), vault.into());
    Ok(format!("New sessions in {shown} go to {target}."))
}

/// The stored path that the user means. It may be spelled differently, as links can have changed
/// since it was stored.
fn stored(typed: &Path, dirs: &Dirs, known: Vec<&PathBuf>) -> PathBuf {
    let typed = files::from_home(typed, &dirs.home);
    let typed = match typed.starts_with("**") {
        true => Path::new("/").join(typed),
        false => std::path::absolute(&typed).unwrap_or(typed),
    };
    let (spelled, resolved) = (files::normalize(&typed), resolve(&typed));
    let exact = known.iter().find(|path| ***path == spelled);
    let found = exact.or_else(|| known.iter().find(|path| resolve(path) == resolved));
    found.map_or(resolved, |path| path.into())
}

fn move_vault(registry: &mut Registry, dirs: &Dirs, old: &Path, new: &Path) -> Result<String> {
    let old = stored(old, dirs, registry.vaults.keys().collect());
    let (from, to) = (dirs.show(&old), dirs.show(new));
    let has_sessions = || SessionRecord::all(dirs).any(|(_, it)| it.vault.as_ref() == Some(&old));
    ensure!(
        old != new && (registry.vaults.contains_key(&old) || has_sessions()),
        "{from} was no vault of yours; see `vaulthook vault list`"
    );
    ensure!(
        new.join(FILE_NAME).exists(),
        "{to} has no {FILE_NAME}; move the folder first, as this command moves no files"
    );
    ensure!(
        !old.join(FILE_NAME).exists() || resolve(&old) == new,
        "{from} is still a vault; if {to} replaces it, remove or rename {from} first"
    );
    let sessions = count(registry.move_vault(dirs, &old, new)?, "session");
    let next = match registry.vaults.contains_key(new) {
        true => "Run `vaulthook backfill` for what was said meanwhile.".into(),
        false => format!("Approve it with `vaulthook trust --vault {}`.", quoted(new)),
    };
    Ok(format!(
        "{to} takes the place of {from}, with {sessions}. {next}"
    ))
}

fn forget(registry: &mut Registry, dirs: &Dirs, typed: &Path) -> Result<String> {
    let rules = (registry.routes.keys().chain(&registry.ignored)).chain(&registry.dismissed);
    let dir = &stored(typed, dirs, rules.chain(registry.vaults.keys()).collect());
    let shown = dirs.show(dir);
    if registry.routes.remove(dir).is_some()
        | registry.ignored.remove(dir)
        | registry.dismissed.remove(dir)
    {
        return Ok(format!("{shown} has no rule of its own any more."));
    }
    ensure!(
        registry.vaults.remove(dir).is_some(),
        "nothing is known of {shown}; see `vaulthook vault list`"
    );
    let mut done = format!("Forgot the vault {shown} and its approvals. Its files are untouched.");
    if registry.default.take_if(|default| default == dir).is_some() {
        done += "\nThere is no default vault now.";
    }
    for (project, _) in registry.routes.extract_if(.., |_, vault| vault == dir) {
        done += &format!(
            "\n{} is now ignored, so that its sessions do not fall to another vault.",
            dirs.show(&project)
        );
        registry.ignored.insert(project);
    }
    Ok(done)
}

fn list(host: &Host, as_json: bool) -> Result<()> {
    let Host { registry, dirs, .. } = host;
    let is_default = |vault| registry.default.as_ref() == Some(vault);
    let projects = |vault: &PathBuf| {
        let routes = registry.routes.iter().filter(|(_, to)| *to == vault);
        Vec::from_iter(routes.map(|(dir, _)| dir))
    };
    let problem = |vault: &PathBuf| Config::load(vault).err().map(|error| format!("{error:#}"));
    if as_json {
        let describe = |vault| json!({"path": vault, "default": is_default(vault), "routes": projects(vault), "problem": problem(vault)});
        let vaults: Vec<_> = registry.vaults.keys().map(describe).collect();
        return terminal::json(
            &json!({"vaults": vaults, "ignored": registry.ignored, "dismissed": registry.dismissed}),
        );
    }
    if registry.vaults.is_empty() {
        say!("You have no vault yet; run `vaulthook init DIR`.");
    }
    for vault in registry.vaults.keys() {
        let mark = if is_default(vault) { " (default)" } else { "" };
        say!("{}{mark}", dirs.show(vault));
        for dir in projects(vault) {
            say!("  gets {}", dirs.show(dir));
        }
        if let Some(problem) = problem(vault) {
            say!("  runs nothing: {problem}");
        }
    }
    for dir in &registry.ignored {
        let remark = match is_pattern(dir) || dir.exists() {
            true => "",
            false => " (not there now; if you moved it, ignore its new place too)",
        };
        say!("ignored: {}{remark}", dirs.show(dir));
    }
    for dir in &registry.dismissed {
        say!("config dismissed: {}", dirs.show(dir));
    }
    Ok(())
}
