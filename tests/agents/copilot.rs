use super::{backfilled, doctor, payload, recorded, send, user};
use crate::support::{ALWAYS_SUCCEED, User, assert_has, assert_lacks, pipe};
use serde_json::{Value, json};

const HOOKS: &str = ".copilot/hooks/vaulthook.json";

fn transcript_of(id: &str) -> String {
    format!(".copilot/session-state/{id}/events.jsonl")
}

fn event(user: &User, name: &str) -> String {
    send(user, "copilot", &payload(user, "copilot", name))
}

#[test]
fn a_new_and_a_resumed_session_get_context_and_messages_come_as_lines_of_their_own() {
    let user = user();
    for name in ["session-start", "session-start-resume"] {
        let reply = event(&user, name);
        let last = reply.lines().last().unwrap();
        assert!(last.starts_with(r#"{"additionalContext":"#) && last.contains("HERON-7"));
    }
    user.write("vault/vaulthook.toml", "broken");
    assert!(
        event(&user, "session-start").starts_with(r#"{"type":"progress","message":"vaulthook: "#)
    );
}

/// Sends the event, and completes the transcript while the hook runs. Until then the transcript is
/// what `early` makes of the whole one.
fn assert_waits(user: &User, event: &Value, early: impl Fn(&str) -> Option<&str>) {
    let whole = recorded(user, "copilot/transcripts/headless.jsonl");
    let path = transcript_of(event["session_id"].as_str().unwrap());
    std::fs::create_dir_all(user.path(&path).parent().unwrap()).unwrap();
    if let Some(early) = early(&whole) {
        user.write(&path, early);
    }
    // The hook makes this file before it runs any plugin.
    let name = event["hook_event_name"].as_str().unwrap();
    let fired = user.path(&format!(".local/state/vaulthook/fired/copilot.{name}"));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !fired.exists() {
                std::thread::yield_now();
            }
            std::thread::sleep(std::time::Duration::from_millis(300));
            user.write("late", &whole);
            user.rename("late", &path);
        });
        send(user, "copilot", event);
    });
    let notes = user.files("vault/sessions");
    assert_eq!(notes.len(), 1, "{notes:?}");
    assert_has(&user.read(&notes[0]), "Created and edited notes.txt.");
}

#[test]
fn an_answer_that_is_written_after_its_stop_is_waited_for() {
    let user = user();
    assert_waits(&user, &payload(&user, "copilot", "stop"), |whole| {
        Some(&whole[..whole.rfind(r#"{"type":"assistant.message""#).unwrap()])
    });
}

#[test]
fn a_transcript_that_is_created_after_the_first_stop_is_waited_for() {
    let user = user();
    assert_waits(&user, &payload(&user, "copilot", "stop"), |_| None);
}

#[test]
fn a_session_log_in_the_first_turn_waits_for_the_transcript_too() {
    let user = user();
    let mut call = payload(&user, "copilot", "pre-tool-use-patch");
    call["session_id"] = payload(&user, "copilot", "stop")["session_id"].take();
    call["timestamp"] = payload(&user, "copilot", "stop")["timestamp"].take();
    call["tool_name"] = "vaulthook-session_log".into();
    call["tool_input"] = json!({});
    assert_waits(&user, &call, |_| None);
}

#[test]
fn a_subagents_calls_belong_to_the_users_session_and_its_turns_are_no_events() {
    let user = user();
    let keys = "on = [\"prompt\", \"before-tool\", \"turn-end\"]\nwhere = \"everywhere\"";
    user.vault_of("vault", &[("watcher", keys, &[])]);
    for name in ["user-prompt-submit", "pre-tool-use", "stop"] {
        event(&user, &format!("{name}-in-subagent"));
    }
    let parent = &payload(&user, "copilot", "stop-in-subagent")["parent_agent_id"];
    let runs = user.runs("watcher");
    assert_eq!((runs.len(), &runs[0]["session"]), (1, parent));
}

#[test]
fn a_patch_is_checked_like_any_edit() {
    let user = user();
    let mut patch = payload(&user, "copilot", "pre-tool-use-patch");
    patch["tool_input"] = "*** Begin Patch\n*** Add File: a.py\n+eval(x)\n*** End Patch\n".into();
    assert_has(&send(&user, "copilot", &patch), "a customer's input");
}

#[test]
fn each_tool_that_runs_a_command_is_checked() {
    for (tool, key) in [
        ("powershell", "command"),
        ("write_bash", "input"),
        ("write_powershell", "input"),
    ] {
        let user = user();
        let mut call = payload(&user, "copilot", "pre-tool-use-patch");
        call["tool_name"] = tool.into();
        call["tool_input"] = json!({"shellId": "0", key: "node -e 'eval(x)'\n"});
        assert_has(&send(&user, "copilot", &call), "a customer's input");
    }
}

#[test]
fn a_fork_of_a_conversation_that_is_kept_out_is_kept_out() {
    let (origin, fork) = (
        "fde4a1d2-42f7-41a7-9dfc-8131e72f034a",
        "b7ebf357-778e-4227-8ffb-7ee59b33c6fd",
    );
    let user = user();
    let mut start = payload(&user, "copilot", "session-start-resume");
    start["session_id"] = origin.into();
    let mut hook = user.command(&["hook", "--agent", "copilot"]);
    pipe(hook.env("VAULTHOOK_OFF", "1"), start.to_string().as_bytes());
    user.write(
        &transcript_of(fork),
        recorded(&user, "copilot/transcripts/tui-forked.jsonl"),
    );
    start["session_id"] = fork.into();
    assert_has(
        &send(&user, "copilot", &start),
        "this conversation is not recorded",
    );
    assert_eq!(user.json(&["backfill", "--json"])["exported"], 0);
}

#[test]
fn its_hook_has_a_file_of_its_own_which_uninstall_removes() {
    let user = user();
    user.ok(&["install", "--agent", "copilot"]);
    assert_eq!(
        user.read(HOOKS)
            .matches(&format!("hook --agent copilot {ALWAYS_SUCCEED}"))
            .count(),
        11
    );
    assert_has(&user.read(HOOKS), r#""version": 1"#);
    assert_lacks(&user.ok(&["install"]), "added");
    user.ok(&["uninstall"]);
    assert_eq!(user.files(".copilot"), [".copilot/mcp-config.json"]);
}

#[test]
fn doctor_reads_other_hooks_in_copilots_own_form() {
    let user = user();
    user.ok(&["install", "--agent", "copilot"]);
    let hooks = |bash| json!({"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": bash}, {"exec": "lint"}]}});
    user.write(
        "project/.github/hooks/team.json",
        hooks("/bin/echo").to_string(),
    );
    assert_has(&doctor(&user, "copilot"), "Nothing is wrong.");
    user.write(
        "project/.github/hooks/team.json",
        hooks("/gone/lint").to_string(),
    );
    // On Windows, other hooks' programs are not looked for.
    if cfg!(unix) {
        assert_has(
            &doctor(&user, "copilot"),
            "needs /gone/lint, which does not exist",
        );
    }
    user.write(
        ".copilot/settings.json",
        "// Mine.\n{\"disableAllHooks\": true}",
    );
    assert_has(&doctor(&user, "copilot"), "[hooks-disabled]");
}

#[test]
fn backfill_makes_notes_worth_reading() {
    let user = user();
    for name in [
        "headless",
        "patch",
        "subagent-resumed-error",
        "tui-compacted-interrupted",
        "tui-forked",
    ] {
        user.write(
            &transcript_of(name),
            recorded(&user, &format!("copilot/transcripts/{name}.jsonl")),
        );
    }
    user.write(
        ".copilot/session-state/dacd9b49-fc65-4f6c-9436-a61d20a355dd/files/data.jsonl",
        "{}\n",
    );
    insta::assert_snapshot!(backfilled(&user));
}
