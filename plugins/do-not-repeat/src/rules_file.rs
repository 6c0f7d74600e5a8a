//! Reads the rules files.

use crate::{paths, quote};
use cerebrum::{Entry, Topic};
use std::borrow::Cow;
use vaulthook_sdk::{Error, vault, vault::File};

/// The most that is read of the user's own files together, and again of the project's.
const MOST_BYTES: u64 = 4 << 20;

/// One rules file.
pub struct RulesFile {
    /// The file's path as the settings give it.
    pub name: String,
    /// Its absolute path.
    pub location: String,
    /// Whether it came with the project, and so perhaps from a stranger.
    pub in_project: bool,
    pub text: String,
}

impl RulesFile {
    /// `None` if it has no Do-Not-Repeat section.
    pub fn entries(&self) -> Option<Vec<Entry<'_>>> {
        cerebrum::entries(&self.text, Topic::DoNotRepeat)
    }

    /// `path:line`, safe to print.
    pub fn cite(&self, line: usize) -> String {
        format!("{}:{line}", quote::line(&self.location))
    }

    /// Returns text from this file as it is, or quoted as data if it came with the project.
    pub fn quote(&self, text: String) -> String {
        if self.in_project {
            quote::data(&text)
        } else {
            text
        }
    }

    /// Returns at most `most` bytes of a rule's span from this file, safe to print.
    pub fn quote_span(&self, span: &str, most: usize) -> String {
        match quote::short(span, most) {
            span if self.in_project => quote::data(&span),
            span => format!("`{span}`"),
        }
    }

    /// Whether an edit's path is this file. The shell may reach it by `~` or through a link, so
    /// only the part within the vault or mount is compared.
    pub fn is_at(&self, path: &str) -> bool {
        let mounted = (self.name.split_once('/')).filter(|(mount, _)| mount.starts_with('@'));
        paths::ends_with(path, mounted.map_or(&self.name, |(_, within)| within))
    }
}

/// The files that exist, each once and the user's own first. Those that cannot be read are
/// added to `problems`.
pub fn read_all(patterns: &[String], problems: &mut Vec<String>) -> Vec<RulesFile> {
    let list = |pattern: &String| match notes::template::is_glob(pattern) {
        true => vault::find(pattern),
        false if pattern.contains("{project}") => {
            let paths = notes::project::notes_at(pattern)?;
            paths.iter().map(|path| vault::stat(path)).collect()
        }
        false => vault::stat(pattern).map(|file| vec![file]),
    };
    let listings = patterns.iter().map(|it| or_report(list(it), problems));
    // It is each file's own path that counts, as one pattern with `{a,b}` can find both kinds.
    let is_own = |file: &File| !file.path.starts_with("@project/");
    let (own, of_project): (Vec<_>, _) = listings.flatten().partition(is_own);
    let mut sources = Vec::new();
    for (files, in_project) in [(own, false), (of_project, true)] {
        let mut room = MOST_BYTES;
        for file in files {
            let source = read(file, in_project, &mut room, &sources);
            sources.extend(or_report(source, problems));
        }
    }
    sources
}

fn read(
    file: File,
    in_project: bool,
    room: &mut u64,
    known: &[RulesFile],
) -> Result<Option<RulesFile>, Error> {
    let (name, location) = (&file.path, vault::locate(&file.path)?);
    if known.iter().any(|source| source.location == location) {
        return Ok(None);
    }
    let cause = format!("{name} takes the rules past 4 MiB; move old entries to another note");
    *room = room.checked_sub(file.size).ok_or(Error::TooLarge(cause))?;
    let mut text = vault::read(name)?;
    match notes::clean(&text) {
        Cow::Borrowed(clean) if clean.len() == text.len() => {}
        clean => text = clean.into_owned(),
    }
    Ok(Some(RulesFile {
        name: file.path,
        location,
        in_project,
        text: cerebrum::into_visible(text),
    }))
}

fn or_report<T: Default>(result: Result<T, Error>, problems: &mut Vec<String>) -> T {
    result.unwrap_or_else(|error| {
        // A missing file is no problem, and the host itself tells the user of a missing grant.
        if !matches!(error, Error::NotFound(_) | Error::Denied(_)) {
            let cause = quote::line(error.message());
            problems.push(format!("a rules file is skipped: {cause}"));
        }
        T::default()
    })
}
