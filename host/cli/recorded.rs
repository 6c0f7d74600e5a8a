//! What is already recorded of a project or a conversation, for `erase` and `vault ignore`.

use crate::config::Config;
use crate::dispatch::Host;
use crate::dispatch::exported::{self, Note};
use crate::routing::{Project, Rule, is_pattern};
use crate::system::paths;
use crate::text::{count, one_line};
use crate::transcript::REDACTED;
use crate::user::SessionRecord;
use crate::{files, vault};
use anyhow::{Result, anyhow, bail, ensure};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct Recorded {
    pub notes: Vec<Note>,
    /// Whether every vault could be searched. The user has been warned of each that could not.
    pub is_complete: bool,
}

impl Recorded {
    /// The conversation notes of the named vault, or else of all.
    pub fn find(host: &Host, named: Option<PathBuf>) -> Self {
        let all = || host.registry.vaults.keys().cloned().collect();
        let (mut notes, mut is_complete) = (Vec::new(), true);
        for vault in named.map_or_else(all, |vault| vec![vault]) {
            match Config::load(&vault).and_then(|config| exported::notes(host, config)) {
                Ok(found) => notes.extend(found),
                Err(error) => {
                    warn!("{} was not searched: {error:#}", host.dirs.show(&vault));
                    is_complete = false;
                }
            }
        }
        Self { notes, is_complete }
    }

    /// Keeps the notes of the conversations that one of the rules covers.
    pub fn keep_from(&mut self, host: &Host, rules: &[Rule]) {
        let (dirs, mut by_folder) = (&host.dirs, HashMap::new());
        let mut unplaced = 0;
        self.notes.retain(|note| {
            let folder = &note.project_dir;
            let record = SessionRecord::load(dirs, &note.agent, &note.session_id);
            let is_unplaced = record.is_none() && folder.to_string_lossy().contains(REDACTED);
            let is_kept = record
                .is_some_and(|record| Project::of(&record, &dirs.home).is_under(rules))
                || *by_folder.entry(folder.clone()).or_insert_with(|| {
                    folder.is_absolute() && Project::at(folder, &dirs.home).is_under(rules)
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

/// The rules that a typed folder or pattern stands for, in the form in which they are stored.
pub fn folders_or_patterns(typed: &Path, home: &Path) -> Result<Vec<PathBuf>> {
    let paths = alternatives(typed, home)?;
    paths.iter().map(|path| as_rule(path)).collect()
}

/// The paths that `{a,b}` and `~` stand for, which the shell leaves alone inside a pattern's quotes.
/// Braces in the name of a folder that exists are part of that name.
pub fn alternatives(typed: &Path, home: &Path) -> Result<Vec<PathBuf>> {
    let path = files::from_home(typed, home);
    let (existing, rest) = split_at_missing(&path);
    let texts = vault::expand_braces(&rest).map_err(|fault| anyhow!("{rest} {fault}"))?;
    if texts == [&*rest] {
        return Ok(vec![path]);
    }
    ensure!(
        !texts.contains(&String::new()),
        "{rest} has an empty alternative"
    );
    let whole = |text: &String| match existing {
        Some(existing) => existing.join(text.trim_start_matches('/')),
        None => files::from_home(Path::new(text), home),
    };
    Ok(texts.iter().map(whole).collect())
}

/// The longest start of the path that exists, and the rest of it.
fn split_at_missing(path: &Path) -> (Option<&Path>, String) {
    let existing = path.ancestors().find(|above| above.exists());
    let rest = existing.and_then(|existing| path.strip_prefix(existing).ok());
    (existing, paths::with_slashes(rest.unwrap_or(path)).into())
}

fn as_rule(path: &Path) -> Result<PathBuf> {
    let (existing, rest) = split_at_missing(path);
    let negation = (existing.is_none() && rest.starts_with('!')).then_some("`!`");
    if let Some(syntax) = vault::foreign_syntax(&rest).or(negation) {
        let path = paths::with_slashes(path);
        bail!(
            "{path} has {syntax}; only `*`, `**` and `{{a,b}}` are wildcards, so name each folder or pattern"
        );
    }
    if path.starts_with("**") {
        return Ok(files::normalize(&Path::new("/").join(path)));
    }
    // A rule for a mistyped folder would let the real one through unnoticed.
    let fixed = path.ancestors().find(|above| !is_pattern(above));
    if let Some(fixed) = fixed.filter(|fixed| *fixed != Path::new("") && !fixed.is_dir()) {
        let fixed = paths::with_slashes(fixed);
        warn!("{fixed} is not a folder at present; check the spelling");
    }
    Ok(files::resolve(path))
}
