//! Reads the notes of lessons that a plugin's settings name.

use notes::{project, template};
use std::borrow::Cow;
use vaulthook_sdk::{Error, vault, vault::File};

/// The most that is read of the user's own files together, and again of the project's.
const MOST_BYTES: u64 = crate::READ_LIMIT as u64;
const PROJECT: &str = "@project/";
const MAIN_CHECKOUT: &str = "@project.main/";

/// One note of lessons.
pub struct LessonsFile {
    /// Its path, as `vault` takes it.
    pub name: String,
    /// Its absolute path.
    pub location: String,
    /// Whether it came with the project, and so perhaps from a stranger.
    pub in_project: bool,
    /// What [`crate::visible`] leaves of it.
    pub text: String,
}

/// The files that exist, each once and the user's own first. A pattern may be a glob or hold
/// `{project}`. The cause for each file that cannot be read is added to `problems`.
pub fn read_all(patterns: &[String], problems: &mut Vec<String>) -> Vec<LessonsFile> {
    // In a worktree, the main checkout has what is not committed yet.
    let in_main = |it: &String| Some(format!("{MAIN_CHECKOUT}{}", it.strip_prefix(PROJECT)?));
    let in_main = Vec::from_iter(patterns.iter().filter_map(in_main));
    let listings = (patterns.iter().chain(&in_main)).map(|it| or_report(list(it), problems));
    // It is each file's own path that counts, as one pattern with `{a,b}` can find both kinds.
    let is_own = |it: &File| !it.path.starts_with(PROJECT) && !it.path.starts_with(MAIN_CHECKOUT);
    let (own, of_project): (Vec<_>, _) = listings.flatten().partition(is_own);
    let mut found = Vec::new();
    for (files, in_project) in [(own, false), (of_project, true)] {
        let mut room = MOST_BYTES;
        for file in files {
            let read = read(file, in_project, &mut room, &found);
            found.extend(or_report(read, problems));
        }
    }
    found
}

fn list(pattern: &str) -> Result<Vec<File>, Error> {
    match template::is_glob(pattern) {
        true => vault::find(pattern),
        false if pattern.contains("{project}") => {
            let paths = project::notes_at(pattern)?;
            paths.iter().map(|path| vault::stat(path)).collect()
        }
        false => vault::stat(pattern).map(|file| vec![file]),
    }
}

fn read(
    file: File,
    in_project: bool,
    room: &mut u64,
    known: &[LessonsFile],
) -> Result<Option<LessonsFile>, Error> {
    let (name, location) = (&file.path, vault::locate(&file.path)?);
    if known.iter().any(|other| other.location == location) {
        return Ok(None);
    }
    let cause = format!("{name} takes the lessons past 4 MiB; move old entries to another note");
    let left = room.checked_sub(file.size).ok_or(Error::TooLarge(cause))?;
    let mut text = vault::read(name)?;
    match notes::clean(&text) {
        Cow::Borrowed(clean) if clean.len() == text.len() => {}
        clean => text = clean.into_owned(),
    }
    let text = crate::into_visible(text);
    if name.starts_with(MAIN_CHECKOUT) && known.iter().any(|other| other.text == text) {
        return Ok(None);
    }
    *room = left;
    Ok(Some(LessonsFile {
        name: file.path,
        location,
        in_project,
        text,
    }))
}

fn or_report<T: Default>(result: Result<T, Error>, problems: &mut Vec<String>) -> T {
    result.unwrap_or_else(|error| {
        // A missing file is no problem, and the host itself tells the user of a missing grant.
        if !matches!(error, Error::NotFound(_) | Error::Denied(_)) {
            problems.push(error.message().into());
        }
        T::default()
    })
}
