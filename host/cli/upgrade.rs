//! Brings a vault's config, its starter files and the user's skills to the current preset.

use super::consent;
use super::new_files::{self, NewFiles};
use super::target::Target;
use crate::agent::{self, settings::skills};
use crate::config::{self, Config, FILE_NAME};
use crate::dispatch::Host;
use crate::files;
use crate::finding::list;
use crate::presets::Preset;
use crate::user::Registry;
use anyhow::{Result, ensure};
use similar::TextDiff;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
Your own edits and comments stay, and no note is moved or changed.

Examples:
  vaulthook upgrade --dry-run
  vaulthook upgrade --vault ~/work-notes")]
pub struct Args {
    /// Upgrade and approve without asking
    #[arg(long, short)]
    yes: bool,
    /// Only show what would change
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
}

/// A file that gets another text. It has no `old` one if it is new.
struct Change {
    path: PathBuf,
    old: Option<String>,
    new: String,
}

pub fn run(args: &Args, target: &Target) -> Result<()> {
    let host = Host::load()?;
    let old = target.approved_config(&host)?;
    let (root, shown) = (&old.root, host.dirs.show(&old.root));
    let is_known = old.preset_version <= Preset::VERSION;
    ensure!(
        is_known,
        "a newer vaulthook has upgraded {shown}; install that one here too"
    );
    let (config, kept) = old.upgraded()?;
    let mut changes = vault_files(&old, &config)?;
    changes.extend(skill_files(&host, &config)?);
    changes.retain(|change| change.old.as_ref() != Some(&change.new));
    show(&host, &changes);
    for key in kept {
        say!("Kept your own `{key}`, where the preset now has another.");
    }
    let needed = consent::needed(&host, &config);
    if !consent::list_unapproved(&host, &config, &needed) && changes.is_empty() {
        say!("{shown} is up to date.");
        return Ok(());
    }
    if old.text() != config.text() {
        say!("\n{}", Preset::REACH);
    }
    if args.dry_run {
        say!("\nNothing was changed.");
        return Ok(());
    }
    consent::confirm("Upgrade, and approve this?", args.yes)?;
    for Change { path, old, .. } in &changes {
        let is_as_shown = files::read(path)? == *old;
        let path = host.dirs.show(path);
        ensure!(is_as_shown, "{path} has changed meanwhile; run this again");
    }
    let mut new_files = NewFiles::default();
    for change in changes.iter().filter(|change| change.old.is_none()) {
        new_files.write(&change.path, &change.new)?;
    }
    // The config comes last, so that an upgrade that fails can be run again.
    for change in changes.iter().rev().filter(|change| change.old.is_some()) {
        files::replace(&change.path, change.new.as_bytes())?;
    }
    new_files.keep();
    Registry::update(&host.dirs, |registry| {
        registry.approve(root, needed);
        Ok(())
    })?;
    say!("\nUpgraded {shown}. On each other machine that has it, run this command too.");
    name_missing_events(&host, &config);
    consent::prepare(&host, &config, &Vec::from_iter(&config.plugins))
}

/// The hook of an earlier release is not installed for the events that are new in the preset.
fn name_missing_events(host: &Host, config: &Config) {
    for agent in agent::ALL {
        let mut hooks = agent.hooks(&host.dirs.home, None);
        // An agent may have one entry for all events, which has no kind and lacks none.
        hooks.retain(|hook| hook.runs_us && hook.kind.is_some());
        let is_missing = |kind: &&String| {
            let mut events = agent.profile().events.iter();
            events.any(|it| it.kind == **kind) && hooks.iter().all(|it| it.kind != Some(kind))
        };
        let wanted = config.plugins.iter().flat_map(|entry| &entry.authority.on);
        let missing = list(wanted.filter(is_missing));
        if !hooks.is_empty() && !missing.is_empty() {
            say!("{agent} does not send {missing} yet; run `vaulthook install`.");
        }
    }
}

/// The config first, and then the files that come with a new version of the preset.
fn vault_files(old: &Config, config: &Config) -> Result<Vec<Change>> {
    if old.text() == config.text() {
        return Ok(Vec::new());
    }
    let (preset, places, root) = (config.preset, config.places(), &config.root);
    let mut changes = vec![Change {
        path: root.join(FILE_NAME),
        old: Some(old.text().into()),
        new: config.text().into(),
    }];
    let mut texts = vec![(config::SCHEMA_FILE.into(), config::SCHEMA_TEXT.into())];
    let (attributes, lines) = preset.git_attributes(&places);
    let added = new_files::with_lines(&root.join(&attributes), &lines)?;
    texts.extend(added.map(|text| (attributes, text)));
    // Earlier versions had the Markdown notes too, so the user has deleted one that is missing.
    let is_new =
        |path: &PathBuf| path.extension().is_some_and(|it| it != "md") && !root.join(path).exists();
    texts.extend(preset.notes(&places).into_iter().filter(|it| is_new(&it.0)));
    for (name, new) in texts {
        let path = root.join::<PathBuf>(name);
        let old = files::read(&path)?;
        changes.push(Change { path, old, new });
    }
    Ok(changes)
}

/// The changes to the skills of each agent that has the hook. A skill that the user has edited
/// stays, and is named.
fn skill_files(host: &Host, config: &Config) -> Result<Vec<Change>> {
    let (home, mut changes) = (&host.dirs.home, Vec::new());
    for agent in agent::ALL.iter().filter(|agent| agent.has_hook(home)) {
        for skill in skills::plan(&agent.folder(home), config.preset)? {
            match skill.is_ours {
                true => changes.push(Change {
                    path: skill.path,
                    old: skill.present,
                    new: skill.wanted,
                }),
                false => say!("{agent}: your own skill {} stays as it is.", skill.name),
            }
        }
    }
    Ok(changes)
}

/// Prints the lines that change in each file, and only the name of one that is new or a repeat.
fn show(host: &Host, changes: &[Change]) {
    for (index, Change { path, old, new }) in changes.iter().enumerate() {
        let shown = host.dirs.show(path);
        let is_repeat = changes[..index].iter().any(|earlier| earlier.new == *new);
        match old {
            None => say!("Adds {shown}"),
            Some(_) if is_repeat || path.ends_with(config::SCHEMA_FILE) => say!("Updates {shown}"),
            Some(old) => {
                let difference = TextDiff::from_lines(old, new);
                say!(
                    "Changes {shown}:\n{}",
                    difference.unified_diff().context_radius(1)
                );
            }
        }
    }
}
