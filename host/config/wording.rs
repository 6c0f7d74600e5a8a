//! What a plugin asks for, as the user reads it. Each text completes the sentence "It may ...".

use super::{Permission, Program, Widening};
use crate::system::paths::with_slashes;
use crate::vault::{Access, Glob};
use std::fmt;

const RESUME: &str = "send the agent back to work when it ends a turn";

impl fmt::Display for Widening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match self {
            Self::Everywhere => {
                "run in every project that uses this vault, not only inside the vault"
            }
            Self::Outside => "run in every project that uses this vault, but not inside the vault",
            Self::Inside => "run in sessions that are opened inside the vault",
            Self::Event { name, tools } => &event(name, tools.as_deref()),
            Self::Permission(permission) => match permission {
                Permission::Transcript => "read the whole conversation, with secrets removed",
                Permission::Context => "tell the model things, which it may act on",
                Permission::Block => "stop tool calls and prompts, or have you confirm them",
                Permission::Resume => RESUME,
                Permission::Git => "see the project's branch, and the names of its changed files",
                Permission::Alert => "show notices on your desktop",
            },
            Self::Resumes(1) => &format!("{RESUME}, once"),
            Self::Resumes(rounds) => &format!("{RESUME}, up to {rounds} times in a row"),
            Self::Program(program) => &running(program),
            Self::DenyOnError => "stop the tool call or prompt whenever it fails",
            Self::Files {
                access,
                globs,
                were_excluded,
                except,
            } => &files(*access, globs, *were_excluded, except),
            Self::Commands(names) => {
                &format!("offer you and the model the commands {}", names.join(", "))
            }
            Self::Mount { name, folder } => &format!("reach {} as @{name}", with_slashes(folder)),
            Self::Code(code) => &format!("run other code than before ({code})"),
            Self::Loading => "be loaded, but do nothing",
            Self::TimeoutMs(limit) => &format!("take up to {limit} ms for one event"),
            Self::MemoryMb(limit) => &format!("take up to {limit} MB of memory"),
        };
        f.write_str(words)
    }
}

fn event(name: &str, tools: Option<&[String]>) -> String {
    let calls = match tools {
        None => "every tool call".into(),
        Some(tools) => format!("tool calls ({})", tools.join(", ")),
    };
    match name {
        "session-start" => "run when a session starts".into(),
        "prompt" => "see every prompt that you type, secrets included".into(),
        "before-tool" => format!("see {calls} beforehand, file contents and secrets included"),
        "after-tool" => format!("see {calls} afterwards, output and secrets included"),
        "turn-end" => "run after each turn".into(),
        "before-compact" => "run before a compaction".into(),
        "session-end" => "run when a session ends".into(),
        "needs-input" => "run when the agent waits for you".into(),
        "permission-request" => {
            format!("see {calls} that you are asked to permit, secrets included")
        }
        "subagent-start" => "run when a subagent starts".into(),
        "subagent-end" => "run when a subagent ends".into(),
        "config-change" => "run when the agent's settings change".into(),
        other => format!("run on {other}"),
    }
}

fn running(program: &Program) -> String {
    let (command, folders) = (program.command_line(), program.folders.join(", "));
    let seconds = program.timeout_ms as f64 / 1000.0;
    let mut words =
        format!("run `{command}` in {folders}, with all your rights, for up to {seconds} s");
    if program.takes_files() {
        words += "; it picks the files, among the project's";
    }
    if program.stdin {
        words += "; it writes the program's input, which is a way out for whatever it can read";
    }
    words
}

fn files(access: Access, globs: &[Glob], were_excluded: bool, except: &[Glob]) -> String {
    let listed = |globs: &[Glob]| Vec::from_iter(globs.iter().map(Glob::to_string)).join(", ");
    let mut words = match access {
        Access::Read => format!("read {}", listed(globs)),
        Access::Write => format!("create and overwrite {}", listed(globs)),
    };
    if were_excluded {
        words += ", which was left out before";
    }
    if !except.is_empty() {
        words += &format!(", except {}", listed(except));
    }
    words
}
