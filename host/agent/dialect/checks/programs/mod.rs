//! Whether each hook's program and script would be found and could be started. Nothing is run.

mod needs;
mod shell;

use super::layers::{Hook, Layers};
use crate::agent::dialect::PROJECT_VARIABLE;
use crate::agent::settings::on_path;
use crate::files::quoted;
use crate::finding::Finding;
use crate::system::IS_WINDOWS;
use crate::system::process::executable;
use needs::Need;
use shell::{Simple, Word};
use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

pub fn check(layers: &Layers) -> Vec<Finding> {
    // The command may be PowerShell's there, and Git Bash has programs that are not on our PATH.
    if IS_WINDOWS {
        return Vec::new();
    }
    // One command often serves many events.
    let mut seen = HashSet::new();
    let hooks = layers.hooks().filter(|hook| {
        let is_for_this_shell = matches!(hook.handler.json["shell"].as_str(), None | Some("bash"));
        is_for_this_shell
            && !layers.manages(hook)
            && seen.insert((hook.file, hook.handler.command()))
    });
    let first_fault = |hook: Hook| {
        let needs = needs::of(&commands(layers, &hook));
        needs.iter().find_map(|need| fault(layers, &hook, need))
    };
    hooks.filter_map(first_fault).collect()
}

/// The first word of the command, expanded, if its value is known.
pub fn program_of(layers: &Layers, hook: &Hook) -> Option<PathBuf> {
    let commands = commands(layers, hook);
    let word = commands.first()?.words.first()?;
    (!word.is_unknown).then(|| PathBuf::from(&word.text))
}

/// What is the same for two spellings of one command.
pub fn meaning(layers: &Layers, hook: &Hook) -> Vec<String> {
    let command = hook.handler.command();
    // The reader leaves out redirections and what follows a subshell or comment.
    if command.contains(['<', '>', '(', '#']) {
        return hook.handler.words.clone();
    }
    let mut meaning = Vec::new();
    for Simple { words, then } in commands(layers, hook) {
        meaning.extend(words.into_iter().map(|word| word.text).chain([then]));
    }
    meaning
}

fn commands(layers: &Layers, hook: &Hook) -> Vec<Simple> {
    let project = layers.exam.project.opened.to_string_lossy();
    if is_exec_form(layers, hook) {
        let variable = format!("${{{PROJECT_VARIABLE}}}");
        let words = hook.handler.words.iter().map(|word| Word {
            text: word.replace(&variable, &project),
            ..Word::default()
        });
        return vec![Simple {
            words: words.collect(),
            then: String::new(),
        }];
    }
    // Other variables may have another value when the agent starts the hook.
    let value = |name: &str| match name {
        "HOME" => Some(layers.exam.home.to_string_lossy().into()),
        _ if layers.rules.project_variables.contains(&name) => Some(project.to_string()),
        // This agent does not set it, so it stays in the path and is reported.
        PROJECT_VARIABLE => Some(format!("${name}")),
        _ => None,
    };
    let command = hook.handler.json["command"].as_str();
    shell::split(command.unwrap_or_default(), &value)
}

fn is_exec_form(layers: &Layers, hook: &Hook) -> bool {
    layers.rules.has_exec_form && hook.handler.json["args"].is_array()
}

fn fault(layers: &Layers, hook: &Hook, need: &Need) -> Option<Finding> {
    let (name, text) = (layers.name(hook), &need.word.text);
    let problem =
        |id, what: String, fix: &str| Some(Finding::problem(id, format!("{name} {what}"), fix));
    if let Some(variable) = &need.word.split_by {
        let what = format!("breaks apart at a space in ${variable}");
        let fix = format!("write \"${variable}\", with the quotes");
        return problem("path-unquoted", what, &fix);
    }
    if text.starts_with(['~', '$']) {
        let why = match is_exec_form(layers, hook) {
            true => "with `args`, there is no shell to expand that".into(),
            false => format!("that is in quotes, or {} does not set it", layers.agent),
        };
        let what = format!("does not find {text}: {why}");
        return problem("program-missing", what, "write the absolute path");
    }
    if !need.is_script && !text.contains('/') {
        let is_found =
            layers.file_with("env.PATH", |_| true).is_some() || on_path(text).next().is_some();
        let what = format!("needs `{text}`, which is not on PATH");
        let fix = "install it, or write its absolute path";
        return problem("program-missing", what, fix).filter(|_| !is_found);
    }
    let (written, opened) = (need.folder.join(text), layers.exam.project.opened);
    let path = crate::files::normalize(&opened.join(&written));
    let (shown, exists) = (layers.show(&path), opened.join(&written).exists());
    if !exists && written.is_absolute() {
        let what = format!("needs {shown}, which does not exist");
        let fix = "correct the path, or remove the hook";
        return problem("program-missing", what, fix);
    }
    if exists
        && !need.is_script
        && let Some((what, fix)) = cannot_start(&path)
    {
        let what = format!("cannot start, as {shown} {what}");
        return problem("program-not-executable", what, &fix);
    }
    if written.is_absolute() {
        return None;
    }
    let is_in_project = !hook.file.starts_with(&layers.settings.folder);
    let below = quoted(written.strip_prefix(".").unwrap_or(&written));
    let fix = match layers.rules.project_variables.first() {
        Some(variable) if is_in_project => format!("write \"${variable}\"/{below}"),
        _ => "write the absolute path".into(),
    };
    let opened = layers.show(opened);
    let what = match exists {
        true => format!("finds {text} only while the agent works in {opened}"),
        false => {
            format!("looks for {text} in the agent's working folder, and {shown} does not exist")
        }
    };
    // A project's own hook does work, until the agent changes folder.
    Some(problem("path-relative", what, &fix)?.only_a_note_if(exists && is_in_project))
}

/// Why the program cannot be started, and how to mend that.
fn cannot_start(program: &Path) -> Option<(String, String)> {
    let because = |what: &str, fix: &str| Some((what.into(), fix.into()));
    if !program.is_file() {
        return because("is not a file", "correct the path");
    }
    if executable(program).is_none() {
        let fix = format!("run `chmod +x {}`", quoted(program));
        return because("is not executable", &fix);
    }
    let (file, mut head) = (std::fs::File::open(program).ok()?, Vec::new());
    file.take(256).read_to_end(&mut head).ok()?;
    let head = String::from_utf8_lossy(&head);
    let (line, _) = head.strip_prefix("#!")?.split_once('\n')?;
    if line.ends_with('\r') {
        return because("has Windows line ends", "save it with LF line ends");
    }
    let missing = match line.split_whitespace().collect::<Vec<_>>()[..] {
        [first, ..] if !Path::new(first).exists() => first,
        ["/usr/bin/env", name] if !name.contains('/') && on_path(name).next().is_none() => name,
        _ => return None,
    };
    let what = format!("is for `{missing}`, which is not installed");
    because(&what, "install that, or change the script's first line")
}
