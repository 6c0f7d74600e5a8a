//! The plugin that was built for 0.1.0 gets the same events from every agent. It answers a tool
//! call with the call as it saw it.

use super::{payload, send};
use crate::support::{User, assert_has, source, with_slashes};
use serde_json::json;

fn user() -> User {
    let user = User::with_vault("default");
    let plugin = source("tests/fixtures/releases/0.1.0/plugin.wasm");
    user.write(
        "vault/.vaulthook/plugins/frozen.wasm",
        std::fs::read(plugin).unwrap(),
    );
    let config = std::fs::read_to_string(source(
        "tests/fixtures/releases/0.1.0/home/vault/vaulthook.toml",
    ));
    user.configure(&config.unwrap());
    user
}

#[test]
fn it_sees_commands_and_edits_and_can_refuse_them_on_all_five() {
    let user = user();
    let from_shim = |tool, input| {
        json!({
            "hook_event_name": "tool.before", "session_id": "ses_1", "cwd": user.path("project"),
            "tool_name": tool, "tool_use_id": "call", "tool_input": input,
        })
    };
    let samples = |agent, names: [&str; 2]| (agent, names.map(|name| payload(&user, agent, name)));
    let edit = json!({"filePath": "notes.txt", "oldString": "a", "newString": "b"});
    for (agent, [command, edit]) in [
        samples("claude-code", ["PreToolUse-Bash", "PreToolUse-Edit"]),
        samples(
            "codex",
            ["pre-tool-use-bash", "pre-tool-use-patch-multi-file"],
        ),
        samples("gemini", ["before-tool-shell", "before-tool-replace"]),
        samples("copilot", ["pre-tool-use-bash", "pre-tool-use-edit"]),
        (
            "opencode",
            [
                from_shim("bash", json!({"command": "ls"})),
                from_shim("edit", edit),
            ],
        ),
    ] {
        let (command, edit) = (send(&user, agent, &command), send(&user, agent, &edit));
        assert_has(&command, "shell-command: Some(");
        assert_has(
            &edit,
            &format!(r#"Edit {{ path: \"{}/"#, with_slashes(&user.home)),
        );
        assert_has(&edit, r#"action: \"change\""#);
        let can_ask = matches!(agent, "claude-code" | "copilot");
        assert_has(&command, if can_ask { r#""ask""# } else { r#""deny""# });
    }
}

#[test]
fn it_hears_of_a_failed_command_although_the_agent_calls_that_a_success() {
    let user = user();
    let opencode = json!({
        "hook_event_name": "tool.after", "session_id": "ses_1", "cwd": user.path("project"),
        "tool_name": "bash", "tool_input": {"command": "exit 3"}, "output": "", "exit_code": 3,
    });
    let sample = |agent, name| (agent, payload(&user, agent, name));
    for ((agent, payload), succeeded) in [
        (sample("gemini", "after-tool-shell"), true),
        (sample("gemini", "after-tool-shell-exit-3"), false),
        (sample("copilot", "post-tool-use-write"), true),
        (sample("copilot", "post-tool-use-bash-exit-3"), false),
        (("opencode", opencode), false),
    ] {
        assert_has(
            &send(&user, agent, &payload),
            &format!("succeeded: Some({succeeded})"),
        );
    }
}
