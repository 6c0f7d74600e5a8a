//! Installs and checks `shim.js`. The installed file differs from it in one line, the command.

use super::OpenCode;
use crate::agent::settings::{Change, Launch, ListedHook};
use crate::agent::{Agent, Examination};
use crate::files;
use crate::finding::{Finding, Part};
use crate::system::paths::with_slashes;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

const SOURCE: &str = include_str!("shim.js");
const MARK: &str = "// Installed by vaulthook";
const COMMAND: &str = "const COMMAND = ";
const LONGER_LIMIT: &str = "const TURN_END_TIMEOUT_MS = 600_000;";

pub fn path(home: &Path) -> PathBuf {
    OpenCode.folder(home).join("plugins/vaulthook.js")
}

/// Arguments that the user has added to the command, such as `--vault`, stay.
pub fn install(home: &Path, launch: &Launch) -> Result<Change> {
    let (file, mut words) = (path(home), launch.words()?);
    let old = files::read(&file)?.unwrap_or_default();
    ensure!(
        old.trim().is_empty() || old.contains(MARK),
        "{} is a plugin of your own; give it another name",
        with_slashes(&file)
    );
    let old_words = command_in(&old)
        .or_else(|| command_in(SOURCE))
        .unwrap_or_default();
    words.extend(
        Launch::parse(&old_words)
            .into_iter()
            .flat_map(|(_, it)| it.to_vec()),
    );
    let text = with_command(&words);
    if text != old {
        files::replace(&file, text.as_bytes())?;
    }
    Ok(Change::of(file, text != old))
}

pub fn uninstall(home: &Path) -> Result<Change> {
    let file = path(home);
    let is_ours = files::read(&file)?.is_some_and(|text| text.contains(MARK));
    if is_ours {
        files::remove(&file)?;
    }
    Ok(Change::of(file, is_ours))
}

/// The shim stands for all events. OpenCode's other plugins are programs, which we cannot judge.
pub fn listed(home: &Path) -> Option<ListedHook> {
    let file = path(home);
    let command = command_in(&files::read(&file).ok()??)?.join(" ");
    Some(ListedHook {
        file,
        event: "all events".into(),
        kind: None,
        command,
        runs_us: true,
    })
}

/// Whether the installed shim has the longer time limit for the end of a turn.
pub fn waits_for_tests(home: &Path) -> bool {
    matches!(files::read(&path(home)), Ok(Some(text)) if text.contains(LONGER_LIMIT))
}

pub fn check(exam: &Examination) -> Vec<Finding> {
    let path = path(exam.home);
    let file = exam.show(&path);
    let hook = match files::read(&path) {
        Err(error) => exam.unreadable(&path, &error),
        Ok(None) if exam.is_optional => return vec![exam.not_installed()],
        Ok(None) => Finding::repairable(
            "hook-missing",
            format!("{file}, which runs the hook, is missing"),
            Part::Hook,
        ),
        Ok(Some(text)) => match staleness(exam, &text) {
            Some(what) => Finding::repairable("hook-stale", format!("{file} {what}"), Part::Hook),
            None => Finding::ok("hook", format!("the hook is on all events, in {file}")),
        },
    };
    [hook].into_iter().chain(exam.check_mcp()).collect()
}

/// OpenCode skips a plugin that has a syntax error, and does not say so.
fn staleness(exam: &Examination, text: &str) -> Option<String> {
    match command_in(text).filter(|words| with_command(words).lines().eq(text.lines())) {
        Some(words) => exam.other_program(&Launch::parse(&words)?.0),
        None => Some("is edited, or comes from another version of vaulthook".into()),
    }
}

fn command_in(text: &str) -> Option<Vec<String>> {
    let words = text.lines().find_map(|line| line.strip_prefix(COMMAND))?;
    let words: Vec<String> = serde_json::from_str(words.trim_end().trim_end_matches(';')).ok()?;
    words.iter().any(|word| word == "hook").then_some(words)
}

fn with_command(words: &[String]) -> String {
    let line = |line: &str| match line.starts_with(COMMAND) {
        true => format!("{COMMAND}{}\n", serde_json::json!(words)),
        false => format!("{line}\n"),
    };
    SOURCE.lines().map(line).collect()
}
