//! What is already recorded of a project or a conversation, for `erase` and `vault ignore`.

use crate::config::Config;
use crate::dispatch::Host;
use crate::dispatch::exported::{self, Note};
use crate::routing::{Project, Rule, is_pattern};
use crate::text::{count, one_line};
use crate::transcript::REDACTED;
use crate::user::SessionRecord;
use crate::{files, vault};
use anyhow::{Result, bail};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct Recorded {
    pub notes: Vec<Note>,
    /// Why the notes of some vaults could not be searched.
    pub unsearched: Vec<String>,
}

impl Recorded {
    /// The conversation notes of the named vault, or else of all.
    pub fn find(host: &Host, named: Option<PathBuf>) -> Self {
        let all = || host.registry.vaults.keys().cloned().collect();
        let (mut notes, mut unsearched) = (Vec::new(), Vec::new());
        for vault in named.map_or_else(all, |vault| vec![vault]) {
            match Config::load(&vault).and_then(|config| exported::notes(host, config)) {
                Ok(found) => notes.extend(found),
                Err(error) => unsearched.push(format!(
                    "{} was not searched: {error:#}",
                    host.dirs.show(&vault)
                )),
            }
        }
        Self { notes, unsearched }
    }

    /// Keeps the notes of the conversations that one of the rules covers.
    pub fn keep_from(&mut self, host: &Host, rules: &[Rule]) {
        let (dirs, mut by_folder) = (&host.dirs, HashMap::new());
        let is_covered = |project: Project| rules.iter().any(|rule| project.is_under(rule));
        let mut unplaced = 0;
        self.notes.retain(|note| {
            let folder = &note.project_dir;
            let record = SessionRecord::load(dirs, &note.agent, &note.session_id);
            let is_unplaced = record.is_none() && folder.to_string_lossy().contains(REDACTED);
            let is_kept = record.is_some_and(|record| is_covered(Project::of(&record, &dirs.home)))
                || *by_folder.entry(folder.clone()).or_insert_with(|| {
                    folder.is_absolute() && is_covered(Project::at(folder, &dirs.home))
                });
            unplaced += usize::from(is_unplaced && !is_kept);
            is_kept
        });
        if unplaced > 0 {
            warn!(
                "the folder of {} is redacted, which may hide some of this project's; `vaulthook erase NOTE` removes one",
                count(unplaced, "note")
            );
        }
    }
}

pub fn list(host: &Host, notes: &[Note]) {
    for note in notes {
        let title = one_line(&note.title, 70);
        say!("  {}  {title}", host.dirs.show(&note.path));
    }
}

/// A folder or a pattern of folders as the user typed it, in the form in which rules are stored.
pub fn folder_or_pattern(typed: &Path, home: &Path) -> Result<PathBuf> {
    // The shell leaves `~` alone inside the quotes that a pattern needs.
    let path = files::from_home(typed, home);
    let text = path.to_string_lossy();
    let negation = text.starts_with('!').then_some("`!`");
    let start = path.ancestors().find(|above| above.exists());
    let unknown_part = start.and_then(|start| path.strip_prefix(start).ok());
    let unknown_part = unknown_part.unwrap_or(&path).to_string_lossy();
    if let Some(syntax) =
        vault::foreign_syntax(&unknown_part).or(negation.filter(|_| start.is_none()))
    {
        bail!(
            "{text} has {syntax}; only `*` and `**` are wildcards, so name each folder or pattern"
        );
    }
    if path.starts_with("**") {
        return Ok(files::normalize(&Path::new("/").join(path)));
    }
    // A rule for a mistyped folder would let the real one through unnoticed.
    let fixed = path.ancestors().find(|above| !is_pattern(above));
    if let Some(fixed) = fixed.filter(|fixed| *fixed != Path::new("") && !fixed.is_dir()) {
        let fixed = fixed.display();
        warn!("{fixed} is not a folder at present; check the spelling");
    }
    Ok(files::resolve(&path))
}
