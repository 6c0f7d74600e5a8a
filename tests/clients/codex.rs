//! Codex, after a plain `vaulthook init`. The harness stands in for the user's trust.

use super::{
    RULES, acting, assert_once_and_in_order, client, harness, only_note, reminders, requests,
};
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

#[test]
#[ignore = "needs the real client"]
fn a_linters_complaint_reaches_the_model_and_failing_tests_send_it_back_once() {
    let user = installed();
    acting::add_failing_checks(&user);
    let patch = "*** Begin Patch\n*** Add File: a.py\n+x\n*** End Patch\n";
    let turns =
        json!([{"tool": "apply_patch", "input": patch}, {"text": "Alpha."}, {"text": "Beta."}]);
    acting::assert_checked(&user, &converse(&user, "Go", turns, &[]));
}

#[test]
#[ignore = "needs the real client"]
fn a_subagent_gets_prime_and_the_lessons() {
    let user = installed();
    acting::add_watcher(&user);
    let arguments = json!({"message": "Do it"}).to_string();
    let spawn = json!({"type": "function_call", "call_id": "c1", "namespace": "multi_agent_v1", "name": "spawn_agent", "arguments": arguments});
    // The two ask in no fixed order, so each gets the same command, in which the parent waits for the subagent's end.
    let state = "$HOME/.local/state/vaulthook/log.jsonl";
    let meet = format!(
        "touch met.$$; until [ $(ls met.* | wc -l) = 2 ]; do sleep 0.1; done; \
         grep -q \"$CODEX_THREAD_ID\" {state} || exit 0; until grep -q subagent-end {state}; do sleep 0.1; done"
    );
    let meet = json!({"tool": "exec_command", "args": {"cmd": meet, "yield_time_ms": 30_000}});
    let requests = converse(&user, "Go", json!([{"raw": spawn}, meet, meet]), &[]);
    let own = requests[1..]
        .iter()
        .find(|it| !it.contains(r#""call_id": "c1""#));
    acting::assert_subagent_was_told(&user, own.unwrap(), "default");
}

#[test]
#[ignore = "needs the real client"]
fn a_permission_request_is_a_wait_too_and_is_not_answered() {
    let user = installed();
    acting::add_watcher(&user);
    user.write(
        ".codex/rules/default.rules",
        r#"prefix_rule(pattern=["touch"], decision="prompt")"#,
    );
    let turns = json!([{"tool": "exec_command", "args": {"cmd": "touch x"}}]);
    let options = [
        "--",
        "-c",
        "approval_policy=on-request",
        "-c",
        "approvals_reviewer=user",
    ];
    converse(&user, "Go", turns, &options);
    acting::assert_watched(
        &user,
        &[
            ("permission-request", "touch x"),
            ("needs-input", "permission"),
        ],
    );
    assert!(!user.path("project/x").exists());
}
