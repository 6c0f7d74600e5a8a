//! Makes a folder a vault. It never asks and never overwrites.

use super::new_files::{self, NewFiles};
use super::target::Target;
use super::{consent, install};
use crate::agent;
use crate::agent::settings::{ListedHook, ProjectFolders};
use crate::bundled::old_hooks::{Replacement, replacement, usual_project};
use crate::config::{self, Config, FILE_NAME};
use crate::dispatch::Host;
use crate::doctor::sharing;
use crate::files;
use crate::finding::list;
use crate::presets::{Places, Preset};
use crate::system::paths::with_slashes;
use crate::text::one_line;
use crate::user::{Registry, mailbox};
use crate::vault::Roots;
use anyhow::{Context, Result, anyhow, ensure};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  vaulthook init ~/notes
  vaulthook init ~/Obsidian --folder AI
  vaulthook init ~/KennisBank --preset kennisbank")]
pub struct Args {
    /// The vault's folder; it may already hold your notes [default: the current one]
    dir: Option<PathBuf>,
    /// The layout to start from [default: default]
    #[arg(long, value_enum)]
    preset: Option<Preset>,
    /// Keep all of vaulthook's notes in this folder of the vault
    #[arg(long, value_name = "NAME")]
    folder: Option<String>,
    #[command(flatten)]
    agents: install::Args,
    /// Leave the agents' settings alone
    #[arg(long, conflicts_with = "agents")]
    no_install: bool,
}

pub fn run(args: Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let root = files::resolve(&args.dir.clone().or(target.named()).unwrap_or(".".into()));
    let roots = Roots {
        vault: root.clone(),
        protected: host.protected().into(),
        ..Roots::default()
    };
    ensure!(
        roots.get(None).is_some_and(|it| !it.protects("note.md")),
        "{} is among settings, where no plugin may go; choose another folder",
        with_slashes(&root)
    );
    let (shown, quoted) = (host.dirs.show(&root), files::quoted(&root));
    let old_hooks = old_hooks(&host, &root);
    let places = args.folder.as_deref().map(Places::in_folder).transpose();
    let places = places.map_err(|fault| anyhow!("the --folder {fault}"))?;

    // An empty config is what a full disk left of an `init` by 0.1.0.
    let config_file = root.join(FILE_NAME);
    if fs::symlink_metadata(&config_file).is_ok_and(|file| file.is_file() && file.len() == 0) {
        fs::remove_file(&config_file)
            .with_context(|| format!("cannot replace {}", with_slashes(&config_file)))?;
    }
    let (config, better) = if config_file.exists() {
        say!("{shown} already has a {FILE_NAME}, which stays as it is.");
        let config = Config::load(&root)?;
        if args.folder.is_some() {
            say!("So --folder has no effect: the paths in that file say where notes go.");
        }
        if config.is_outdated() {
            say!("To bring it to the current preset: vaulthook upgrade --vault {quoted}");
        }
        (config, None)
    } else {
        // The starter notes would make any vault look like their own preset's.
        let better = better_options(&args, &root);
        let (preset, places) = (args.preset.unwrap_or_default(), places.unwrap_or_default());
        let (config, written) = create(&host, &root, preset, &places, &old_hooks)?;
        (config, better.zip(Some(written)))
    };
    let host = host.reloaded()?;
    let is_approved = host.registry.vaults.contains_key(&root);
    let enabled = config.plugins.iter().filter(|entry| entry.enabled);
    let (approved, held): (Vec<_>, _) = enabled.partition(|it| host.is_approved(&config, it));
    if is_approved {
        consent::prepare(&host, &config, &approved)?;
    }
    let installed = match args.no_install {
        true => Ok(()),
        false => install::add_to_agents(&host, &args.agents, config.preset),
    };

    report_old_hooks(&host, &config, &old_hooks);
    for finding in sharing::check(&host, &config) {
        let fix = finding.fix.unwrap_or_default();
        say!("\nNote: {};\n  {fix}.", finding.message);
    }
    say!();
    if !is_approved {
        say!("Nothing in it runs until you approve it: vaulthook trust --vault {quoted}");
        return installed;
    }
    if host.registry.default.as_ref() == Some(&root) {
        consent::explain_default(&host, &config);
    } else {
        say!("It gets the sessions opened inside it. To send it a project too:");
        say!("  vaulthook vault route DIR {quoted}");
    }
    for name in held.iter().map(|entry| &entry.name) {
        say!("{name} awaits your approval: vaulthook trust --vault {quoted}");
    }
    let start = match args.no_install || installed.is_err() {
        true => "run `vaulthook install`",
        false => "start a session",
    };
    if let Some(((reason, options), written)) = better {
        let written = Vec::from_iter(written.iter().map(|path| files::quoted(path))).join(" ");
        say!("\n{reason}. To start again with that:");
        say!("  cd {quoted} && rm {written} && vaulthook init {options}");
    }
    match config.preset.unfilled_first_note(&config.places(), &root) {
        Some(note) => say!(
            "\nNext: say who you are in {}, and {start}.",
            host.dirs.show(&note)
        ),
        None => say!("\nNext: {start}."),
    }
    installed
}

fn report_old_hooks(host: &Host, config: &Config, old_hooks: &[(ListedHook, Replacement)]) {
    for (hook, Replacement { plugin, .. }) in old_hooks {
        let advice = match config.plugin(plugin) {
            Ok(entry) if entry.enabled => "remove it, or both will run".into(),
            Ok(_) => format!("to switch, remove it and run `vaulthook plugin enable {plugin}`"),
            Err(_) => continue,
        };
        let (file, command) = (host.dirs.show(&hook.file), one_line(&hook.command, 200));
        say!("\nThis hook in {file} seems to do the job of {plugin}; {advice}:\n  {command}");
    }
}

/// Options that the user left out and that would fit the vault better: the reason, and the options.
fn better_options(args: &Args, root: &Path) -> Option<(String, String)> {
    if args.preset.is_some() || args.folder.is_some() {
        return None;
    }
    let agents = args.agents.agents.iter();
    let mut others = String::from_iter(agents.map(|agent| format!(" --agent {}", agent.id())));
    others.extend(args.no_install.then_some(" --no-install"));
    if let Some(preset) = Preset::fitting(root) {
        let reason =
            format!("This vault has the folders of the preset {preset}, which would use them");
        return Some((reason, format!("--preset {preset}{others}")));
    }
    let reason =
        "This Obsidian vault has a layout of its own, and our notes can all go in one folder";
    let options = format!("--folder AI{others}");
    root.join(".obsidian")
        .is_dir()
        .then(|| (reason.into(), options))
}

/// Writes the preset, and approves it. Also returns the files that are new.
fn create(
    host: &Host,
    root: &Path,
    preset: Preset,
    places: &Places,
    old_hooks: &[(ListedHook, Replacement)],
) -> Result<(Config, Vec<PathBuf>)> {
    let mut config = Config::parse(root, preset.config(places))?;
    for (_, job) in old_hooks {
        if job.conflicts && config.plugin(job.plugin).is_ok() {
            config = config.with_enabled(job.plugin, false)?;
        }
    }
    let unchanged = || format!("{} was left as it was", host.dirs.show(root));
    let mut new_files = NewFiles::default();
    let mut write = |name: &Path, text: &str| new_files.write(&root.join(name), text);
    write(config::SCHEMA_FILE.as_ref(), config::SCHEMA_TEXT).with_context(unchanged)?;
    let (attributes, lines) = preset.git_attributes(places);
    let mut contents = preset.notes(places);
    contents.push((attributes.clone(), lines.clone()));
    contents.push((FILE_NAME.into(), config.text().into()));
    let mut report = format!("Made {} a vault:", host.dirs.show(root));
    let mut written = Vec::new();
    for (name, text) in contents {
        let is_new = write(&name, &text).with_context(unchanged)?;
        let verb = if is_new { "wrote" } else { "kept " };
        report += &format!("\n  {verb} {}", with_slashes(&name));
        written.extend(is_new.then_some(name));
    }
    let approve = |registry: &mut Registry| {
        registry.approve(root, consent::needed(host, &config));
        Ok(())
    };
    Registry::update(&host.dirs, approve).with_context(unchanged)?;
    new_files.keep();
    say!("{report}");
    let add_lines = |file: &Path| match new_files::with_lines(file, &lines)? {
        Some(text) => files::replace(file, text.as_bytes()).map(|()| true),
        None => Ok(false),
    };
    match add_lines(&root.join(&attributes)) {
        Ok(true) => say!(
            "  added to {}, so that lessons merge in git",
            with_slashes(&attributes)
        ),
        Ok(false) => {}
        Err(error) => warn!("lessons may conflict in git: {error:#}"),
    }
    let enabled = config.plugins.iter().filter(|entry| entry.enabled);
    say!("  approved {}", list(enabled.map(|entry| &entry.name)));
    say!("\n{}", Preset::REACH);
    mailbox::post_welcome(&host.dirs, root);
    Ok((config, written))
}

/// The user's hooks whose job one of our plugins can take over.
fn old_hooks(host: &Host, root: &Path) -> Vec<(ListedHook, Replacement)> {
    let home = &host.dirs.home;
    let mut hooks = Vec::new();
    for root in [root, &usual_project(home)] {
        let project = Some(ProjectFolders { opened: root, root });
        for hook in agent::ALL.iter().flat_map(|it| it.hooks(home, project)) {
            if !hooks.contains(&hook) {
                hooks.push(hook);
            }
        }
    }
    let with_job = |hook| replacement(&hook).map(|job| (hook, job));
    hooks.into_iter().filter_map(with_job).collect()
}
