//! Which notes are a project's own.
//!
//! A note says so in its `repo` property. One without it goes by the project's name, and so only
//! to the project that had that name first.

use crate::frontmatter::{self, Frontmatter};
use crate::portable;
use crate::template::{fill, is_glob};
use unicode_normalization::UnicodeNormalization;
use vaulthook_sdk::{Error, optional, project, vault};

/// The property in which a note names the repository that it is about.
pub const REPO: &str = "repo";
/// The property that is true in a note of a run that no person took part in.
pub const SCRIPTED: &str = "scripted";
/// The property that holds the time at which a log's work ended.
pub const ENDED: &str = "ended";

/// Whether the note is about this project; `None` if it names no repository.
pub fn is_stated_in(keys: &Frontmatter) -> Option<bool> {
    let mut stated = keys.values(REPO);
    stated.retain(|repo| !repo.trim().is_empty());
    (!stated.is_empty()).then(|| stated.iter().any(|repo| project::matches(repo)))
}

/// Whether a name in a note's path or its `project` property stands for this project.
pub fn has_name(name: &str) -> bool {
    let comparable = |name: &str| match as_file_name(name).to_lowercase() {
        name if name.is_ascii() => name,
        name => name.nfc().collect(),
    };
    (project::names().iter()).any(|own| comparable(own) == comparable(name))
}

/// The line of frontmatter that makes a note this project's.
pub fn property() -> String {
    let line = |id: String| format!("{REPO}: {}\n", frontmatter::quote(&id));
    project::id().map(line).unwrap_or_default()
}

/// Returns a project's name as it stands in a path. `.dotfiles` becomes `dotfiles`, because no
/// wildcard in a grant matches a name that starts with a dot.
pub fn as_file_name(name: &str) -> String {
    let is_special = |c: char| c.is_control() || "\\*".contains(c);
    name.trim_start_matches('.').replace(is_special, "-")
}

/// This project's notes at a path that holds `{project}`. There is rarely more than one.
pub fn notes_at(template: &str) -> Result<Vec<String>, Error> {
    let mut names = Vec::from_iter(project::names().iter().map(|name| as_file_name(name)));
    let own_names = names.len();
    let from_id = names_from_id();
    let portable = Vec::from_iter(from_id.iter().map(|name| portable::name(name)));
    names.extend(from_id.into_iter().chain(portable));
    let mut own = Vec::<String>::new();
    for (index, name) in names.iter().enumerate() {
        if name.is_empty() || names[..index].contains(name) {
            continue;
        }
        // `stat` tells the user of a missing grant, which is right only for a name that they know.
        // `find` also takes a name in another Unicode form.
        let path = fill(template, &[("project", name)]);
        let files = match (index < own_names && path.is_ascii()) || is_glob(&path) {
            // On Windows it is an error even to ask for such a name.
            _ if portable::name(name) != *name => Vec::from_iter(crate::listed(&path)),
            true => Vec::from_iter(optional(vault::stat(&path))?),
            false => optional(vault::find(&path))?.unwrap_or_default(),
        };
        for file in files {
            // A disk that ignores case gives the same file under two of these names.
            let is_known = |known: &String| known.eq_ignore_ascii_case(&file.path);
            if !own.iter().any(is_known) && is_own(&file.path, name)? {
                own.push(file.path);
            }
        }
    }
    Ok(own)
}

/// Whether the note at `path`, where `name` stands for a project, is this project's.
pub fn is_own(path: &str, name: &str) -> Result<bool, Error> {
    let top = vault::read_range(path, 0, 16 << 10)?;
    let top = String::from_utf8_lossy(&top);
    let entries = frontmatter::entries(&top).into_iter();
    let mut stated = entries.filter(|(key, _)| key.eq_ignore_ascii_case(REPO));
    // Two projects began this note on two machines, and git has merged them.
    if (stated.next()).is_some_and(|first| stated.any(|other| other != first)) {
        let advice = "give each project a note of its own, or list them in one `repo`";
        return Err(Error::Other(format!("{path} has `repo` twice; {advice}")));
    }
    Ok(is_stated_in(&Frontmatter::only(&top, &[REPO])).unwrap_or_else(|| has_name(name)))
}

/// [`is_own`] for a note that is filed under the project's name. The user is told once if it is not,
/// as that also happens when a repository's address changes.
pub fn check_own(path: &str, name: &str) -> bool {
    let is_own = is_own(path, name).unwrap_or(false);
    if !is_own {
        let id = project::id().unwrap_or_default();
        let line = format!(
            "{path} belongs to another project called {name}, so it is not given here. If that is wrong, put `repo: {id}` in its frontmatter"
        );
        crate::notify_once(&format!("{name} {id}"), &line);
    }
    is_own
}

/// This project's note at a path with `{project}`, and its text or the top of a new one.
pub fn note_to_write(template: &str) -> vaulthook_sdk::Result<(String, String)> {
    let path = match notes_at(template)?.into_iter().next() {
        Some(path) => path,
        None => new_note_at(template)?
            .ok_or("this session has no project folder, or no place for its note is free")?,
    };
    let note = crate::saving::read(&path)?.unwrap_or_else(|| format!("---\n{}---\n", property()));
    Ok((path, note))
}

/// Where this project's note goes if it has none yet: the first place that [`notes_at`] tries on
/// every machine, and that no other project may be using.
fn new_note_at(template: &str) -> Result<Option<String>, Error> {
    for (index, name) in names_from_id().iter().enumerate() {
        let name = &portable::name(name);
        let path = fill(template, &[("project", name)]);
        let folder = template.split_once("{project}/").map(|(above, _)| above);
        let beside = folder.map(|above| vault::find(&format!("{above}{name}/*.md")));
        // Another session of this project may have made the note since this one looked.
        let mut is_free = optional(is_own(&path, name))?.unwrap_or(true);
        // The last name is this project's alone.
        for file in beside.transpose()?.iter().flatten().filter(|_| index < 2) {
            is_free &= is_own(&file.path, name)?;
        }
        if is_free {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

/// Ever more exact names for `host/acme/shop`: `shop`, `acme-shop`, and `shop` with a hash.
fn names_from_id() -> Vec<String> {
    let Some(id) = project::id() else {
        return Vec::new();
    };
    let mut parts = id.trim_end_matches(".git").rsplit('/').map(|part| {
        let part = as_file_name(part).replace(['{', '}', '~', '@', ':'], "");
        crate::cut::first_bytes(&part, 100).to_owned()
    });
    let name = (parts.next().filter(|it| !it.is_empty())).unwrap_or("home".into());
    let owner = (parts.next().filter(|it| !it.is_empty())).unwrap_or("my".into());
    let hash = crate::hash(&id.to_lowercase()) as u32;
    let more_exact = [format!("{owner}-{name}"), format!("{name}-{hash:08x}")];
    [name].into_iter().chain(more_exact).collect()
}
