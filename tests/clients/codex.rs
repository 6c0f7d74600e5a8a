//! Codex, after a plain `vaulthook init`. The harness stands in for the user's trust.

use super::{RULES, assert_once_and_in_order, client, harness, only_note, reminders, requests};
use crate::support::{User, assert_has, assert_lacks};
use serde_json::{Value, json};

/// A user who has run Codex once, so that `init` finds it.
fn installed() -> User {
    let user = super::user();
    user.write("vault/prime.md", "The code word is HERON-7.\n");
    user.write("vault/cerebrum.md", RULES);
    assert_lacks(&converse(&user, "Hello", json!([]), &[])[0], "HERON-7");
    assert_has(&user.ok(&["init", "vault"]), "One step is yours");
    user
}

#[track_caller]
pub fn converse(user: &User, prompt: &str, turns: Value, options: &[&str]) -> Vec<String> {
    // The harness writes hooks.json from its script, and keeps the home folder in `out`.
    let installed =
        std::fs::read(user.path(".codex/hooks.json")).unwrap_or(br#"{"hooks": {}}"#.into());
    let hooks = &serde_json::from_slice::<Value>(&installed).unwrap()["hooks"];
    user.write(
        "../script.json",
        json!({"prompt": prompt, "turns": turns, "hooks": hooks}).to_string(),
    );
    let out = user.home.parent().unwrap();
    let mut command = harness("codex_harness.py");
    command
        .arg("--client")
        .arg(client(".bin/codex"))
        .arg("--script")
        .arg(out.join("script.json"));
    let mut requests = requests(
        command.arg("--out").arg(out).arg("--reuse").args(options),
        out,
    );
    requests.retain(|request| request.contains("/responses"));
    requests
}

#[test]
#[ignore = "needs the real client"]
fn prime_reaches_the_model_in_ten_sessions_of_ten_but_only_with_the_users_trust() {
    let user = installed();
    assert_lacks(
        &converse(&user, "Hello", json!([]), &["--untrusted"])[0],
        "HERON-7",
    );
    let knows = |_: &u8| converse(&user, "Hello", json!([]), &[])[0].contains("HERON-7");
    assert_eq!((0..10).filter(knows).count(), 10);
}

#[test]
#[ignore = "needs the real client"]
fn a_patch_draws_a_warning_and_a_held_command_does_not_run() {
    let user = installed();
    let patch = |file| {
        format!(
            "*** Begin Patch\n*** Add File: ok-{file}\n+pass\n*** Add File: {file}\n+eval(x)\n*** End Patch\n"
        )
    };
    let turns = json!([
        {"tool": "apply_patch", "input": patch("a.py")},
        {"tool": "exec_command", "args": {"cmd": format!("apply_patch <<'EOF'\n{}EOF", patch("b.py"))}},
        {"tool": "exec_command", "args": {"cmd": "touch alarm"}},
    ]);
    let requests = converse(&user, "Go", turns, &[]);
    let warnings: Vec<_> = requests
        .iter()
        .map(|request| reminders(request, "a customer's input"))
        .collect();
    assert_eq!(
        warnings,
        [0, 1, 2, 2],
        "one for each file, though the shell's patch is announced twice"
    );
    assert!(user.path("project/a.py").exists() && user.path("project/b.py").exists());
    assert_eq!(reminders(&requests[3], "It wakes the pager"), 1);
    assert!(!user.path("project/alarm").exists());
}

#[test]
#[ignore = "needs the real client"]
fn a_command_in_code_mode_is_held_too() {
    let user = installed();
    let turns =
        json!([{"tool": "exec", "input": "text(await tools.exec_command({cmd: 'touch alarm'}))"}]);
    let requests = converse(&user, "Go", turns, &["--model", "gpt-6.3-astra"]);
    assert_eq!(reminders(&requests[1], "It wakes the pager"), 1);
    assert!(!user.path("project/alarm").exists());
}

#[test]
#[ignore = "needs the real client"]
fn three_turns_are_one_note_that_ends_with_the_last_answer() {
    let user = installed();
    converse(&user, "One", json!([{"text": "Alpha."}]), &[]);
    for (prompt, answer) in [("Two", "Beta."), ("Three", "Gamma.")] {
        converse(
            &user,
            prompt,
            json!([{"text": answer}]),
            &["--", "resume", "--last"],
        );
    }
    let note = only_note(&user, "vault/sessions");
    assert_once_and_in_order(&note, &["Alpha.", "Beta.", "Gamma."]);
    assert_lacks(&note, "HERON-7");
}

#[test]
#[ignore = "needs the real client"]
fn the_skill_expands_and_an_mcp_tool_links_a_log_to_its_conversation() {
    let user = installed();
    // Codex asks before a tool that writes, and `exec` has no one to ask.
    user.edit(
        ".codex/config.toml",
        "[mcp_servers.vaulthook]",
        "[mcp_servers.vaulthook]\ndefault_tools_approval_mode = \"approve\"",
    );
    let arguments =
        json!({"title": "Queue retries", "summary": "We gave retries jitter."}).to_string();
    let call = json!({"type": "function_call", "call_id": "call_log", "namespace": "mcp__vaulthook", "name": "session_log", "arguments": arguments});
    let requests = converse(&user, "$session-log", json!([{"raw": call}]), &[]);
    assert_has(&requests[0], "Call `session_log`");
    let conversation = user.files("vault/sessions").remove(0);
    assert_has(
        &only_note(&user, "vault/logs"),
        conversation
            .rsplit('/')
            .next()
            .unwrap()
            .trim_end_matches(".md"),
    );
}
