//! What plugins may do beyond notes and context: run programs, send the agent back, and the rest.

mod alerts;
mod cases;
mod checks;
mod checks_setup;
mod git;
mod paths_and_words;
mod program_limits;
mod programs;
mod resume;

use crate::support::{Reply, Session, User};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// A user with `~/bin` and the system's programs on their PATH. `record` adds a line to `~/runs`
/// with its folder and arguments.
fn user() -> User {
    let mut user = User::new();
    let path = format!(
        "{}:/usr/local/bin:/usr/bin:/bin",
        user.path("bin").display()
    );
    user.set_env("PATH", &path);
    user.program_is("record", r#"echo "$PWD:" "$@" >> "$HOME/runs""#);
    user
}

impl User {
    fn program_is(&self, name: &str, script: &str) {
        self.script(&format!("bin/{name}"), &format!("#!/bin/sh\n{script}\n"));
    }

    /// The lines that `record` has written, with `~` for the home folder.
    fn recorded(&self) -> Vec<String> {
        let text = std::fs::read_to_string(self.path("runs")).unwrap_or_default();
        self.shortened(&text).lines().map(Into::into).collect()
    }

    fn shortened(&self, text: &str) -> String {
        text.replace(self.home.to_str().unwrap(), "~")
    }

    /// What a rogue's `then details` logged in its last run.
    fn last_result(&self, plugin: &str) -> Value {
        let lines = self.results(plugin);
        let details = lines.iter().find_map(|it| it.strip_prefix("program-end "));
        serde_json::from_str(details.expect("a result")).unwrap()
    }
}

impl Session<'_> {
    /// Writes a file of the project, and tells the hook as the agent would.
    fn writes(&self, path: &str, content: &str) -> Reply {
        let file = self.opened.join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, content).unwrap();
        self.has_used("Write", json!({"file_path": file, "content": content}))
    }

    fn has_used(&self, tool: &str, input: Value) -> Reply {
        self.send(
            "PostToolUse",
            json!({"tool_name": tool, "tool_input": input, "tool_response": ""}),
        )
    }
}

/// Waits for another process. The limit is only there so that a failure ends.
#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}
