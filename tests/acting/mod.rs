//! What plugins may do beyond notes and context: run programs, send the agent back, and the rest.

// A script cannot stand in for the notifier of Windows, which is given several lines as one argument.
#[cfg(unix)]
mod alerts;
mod cases;
mod checks;
mod checks_setup;
mod git;
mod paths_and_words;
mod program_limits;
mod programs;
mod resume;
#[cfg(windows)]
mod windows;

use crate::support::{Reply, Session, User, by_system, eventually};
use serde_json::{Value, json};

/// A script's lines that wait until there is a file `~/go`.
const AWAITS_GO: &str = by_system(
    "until [ -e ~/go ]; do sleep 0.05; done",
    ":wait\nping -n 2 127.0.0.1 >nul\nif not exist \"%USERPROFILE%\\go\" goto wait",
);

/// A user with `~/bin` and the system's programs on their PATH. `record` adds a line to `~/runs`
/// with its folder and arguments.
fn user() -> User {
    let mut user = User::new();
    user.use_programs_in(&["bin"]);
    user.program_is(
        "record",
        by_system(
            r#"echo "$PWD:" "$@" >> "$HOME/runs""#,
            r#">>"%USERPROFILE%\runs" echo %CD%: %*"#,
        ),
    );
    user
}

impl User {
    fn program_is(&self, name: &str, script: &str) {
        self.script(&format!("bin/{name}"), script);
    }

    /// The lines that `record` has written, with `~` for the home folder.
    fn recorded(&self) -> Vec<String> {
        let text = std::fs::read_to_string(self.path("runs")).unwrap_or_default();
        if cfg!(windows) {
            // A batch file is given native paths, and shows the quotes around its arguments.
            let text = text
                .replace(self.home.to_str().unwrap(), "~")
                .replace('\\', "/")
                .replace('"', "");
            return text.lines().map(|line| line.trim_end().into()).collect();
        }
        self.shortened(&text).lines().map(Into::into).collect()
    }

    fn shortened(&self, text: &str) -> String {
        self.with_home_as("~", text)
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
