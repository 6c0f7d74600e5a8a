//! What each kind of record becomes.

use super::*;

fn only(name: &str, kinds: &[&str]) -> Vec<String> {
    let mut entries = Reading::of(&sample(name), &[]).short();
    entries.retain(|entry| {
        kinds
            .iter()
            .any(|kind| entry.starts_with(&format!("{kind}:")))
    });
    entries
}

#[test]
fn only_what_the_human_typed_is_a_user_entry() {
    assert_eq!(
        only("resumed-compacted", &["user", "summary"]),
        [
            "user: Ask a helper what is in a.txt",
            "user: Merci ! Anything else?",
            "summary: The user asked about a.txt; its first word is alpha.",
            "user: /compact keep the file names",
            "user: What did we find?",
            "user: /rename Alpha hunt",
            "user: /usage",
        ]
    );
    assert_eq!(
        only("background-subagent", &["user"]),
        ["user: Use a background helper"]
    );
    assert_eq!(
        only("api-error", &["assistant", "error"]),
        ["error: API Error: 400 mock error 400"]
    );
}

#[test]
fn a_queued_prompt_and_an_interruption_keep_their_places() {
    let reading = Reading::of(
        &sample("queued-interrupted"),
        &["tool-call", "tool-result", "tool-error"],
    );
    assert_eq!(
        reading.short(),
        [
            "user: Run the slow check",
            "user: Also mind the README",
            "assistant: Checked, README noted.",
            "user: Run it again",
            "interruption: ",
        ]
    );
    assert_eq!(reading.entries[1].details, r#"{"queued":true}"#);
}

#[test]
fn only_edits_that_succeeded_are_file_changes_and_their_paths_are_absolute() {
    let names = ["hello.py", "hello.py", "nb.ipynb", "sub/rel.txt"];
    let expected = names.map(|name| format!("file-change: /home/user/project/{name}"));
    assert_eq!(only("tools", &["file-change"]), expected);
}

#[test]
fn of_all_samples_only_the_branched_one_has_a_rewind() {
    for file in fs::read_dir(samples("claude-code")).unwrap() {
        let path = file.unwrap().path();
        if path.is_file() && !path.ends_with("branched.jsonl") {
            let entries = Reading::of(&at(path.clone()), &[]).entries;
            assert!(
                entries.iter().all(|entry| entry.kind != "rewind"),
                "{path:?}"
            );
        }
    }
    assert_eq!(
        only("branched", &["user", "rewind"]),
        [
            "user: go",
            "user: go2",
            "rewind: ",
            "user: go3 (replaces go2)"
        ]
    );
}

#[test]
fn the_clients_wrappers_are_removed_but_a_quoted_one_stays() {
    let text = |text: &str| json!({"type": "text", "text": text});
    let entries = read([
        user(json!([
            text("<ide_opened_file>a.py</ide_opened_file>"),
            text("Fix it")
        ])),
        user("<system-reminder>a</system-reminder>\nGo\n<system-reminder>b</system-reminder>\n"),
        user("<system-reminder>only this</system-reminder>"),
        user("What is <system-reminder>x</system-reminder>"),
        user("<bash-input>ls</bash-input>"),
        user("<bash-stdout>\x1b[1ma.py\x1b[0m</bash-stdout><bash-stderr></bash-stderr>"),
    ]);
    assert_eq!(
        entries,
        [
            "user: Fix it",
            "user: Go",
            "user: What is <system-reminder>x</system-reminder>",
            "user: !ls",
            "notice: a.py"
        ]
    );
}

#[test]
fn plans_and_what_the_human_says_in_dialogs_are_kept_without_tool_output() {
    let refusal =
        "The user doesn't want to proceed. To tell you how to proceed, the user said:\nUse Go";
    let answers = json!({"questions": [], "answers": {"Which database?": "SQLite"}});
    let mut session = Session::new();
    session.holds(chain(
        1,
        [
            call("a", "ExitPlanMode", json!({"plan": "1. Use C"})),
            result("a", true, refusal),
            with(result("b", false, "answered"), "toolUseResult", answers),
        ],
    ));
    assert_eq!(
        Reading::of(
            &at(session.path()),
            &["tool-call", "tool-result", "tool-error"]
        )
        .short(),
        [
            "assistant: 1. Use C",
            "user: Use Go",
            "notice: Which database? → SQLite"
        ]
    );
}

#[test]
fn an_older_clients_transcript_is_understood() {
    let inline = |record| with(record, "isSidechain", true);
    let mut session = Session::new();
    let records = chain(
        1,
        [
            user("Go"),
            inline(user("Edit it")),
            inline(call("a", "MultiEdit", json!({"file_path": "src/../a.py"}))),
            inline(result("a", false, "ok")),
        ],
    );
    let title = json!({"type": "summary", "summary": "Old title"});
    assert_eq!(
        session.holds(format!("{title}\n{records}")),
        [
            "user: Go",
            "subagent: Edit it",
            "subagent: /project/a.py",
            "subagent: ok",
            "file-change: /project/a.py"
        ]
    );
    assert_eq!(session.reading.info["generated-title"], "Old title");
}

#[test]
fn secrets_are_removed_from_titles_paths_and_calls_before_they_are_shortened() {
    let token = "ghp_".to_owned() + &"Z9".repeat(18);
    let title = json!({"type": "custom-title", "customTitle": token});
    let mut session = Session::new();
    let records = chain(
        1,
        [
            call(
                "a",
                "Bash",
                json!({"command": format!("{}\n{token} and more", "x".repeat(148))}),
            ),
            call("b", &token, json!({"header": {"value": token}})),
            call("c", "Write", json!({"file_path": token})),
            result("c", false, &token),
        ],
    );
    let entries = session.holds(format!("{records}{title}\n"));
    assert!(entries[0].ends_with("x [REDACTED] …"), "{entries:?}");
    assert!(!format!("{:?}", session.reading).contains("Z9"));
    assert_eq!(session.reading.info["title"], "[REDACTED]");
}

#[test]
fn a_subagents_work_comes_once_each_time_it_finishes() {
    let mut session = Session::new();
    let write = call("w", "Write", json!({"file_path": "/a"}));
    session.subagent(
        "x",
        "c",
        [
            (2, write),
            (3, result("w", false, "ok")),
            (12, answer("More")),
        ],
    );
    let mut text = line(1, 0, user("Go"));
    assert_eq!(session.holds(&text), ["user: Go"]);
    text += &line(10, 1, notification("x"));
    assert_eq!(
        session.holds(&text),
        [
            "subagent: /a",
            "subagent: ok",
            "file-change: /a",
            "notice: done"
        ]
    );
    text += &line(20, 10, notification("x"));
    assert_eq!(session.holds(&text), ["subagent: More", "notice: done"]);
    let quiet = Reading::of(&at(session.path()), &["subagent", "notice"]);
    assert_eq!(quiet.short(), ["user: Go", "file-change: /a"]);
}

#[test]
fn the_work_of_interrupted_and_nested_subagents_is_found_by_their_calls() {
    let mut session = Session::new();
    let delegate = |id| call(id, "Agent", json!({"description": id}));
    session.subagent(
        "x",
        "outer",
        [(2, delegate("inner")), (4, result("inner", false, "ok"))],
    );
    session.subagent("y", "inner", [(3, answer("Deep"))]);
    assert_eq!(
        session.holds(line(1, 0, delegate("outer")) + &line(9, 1, result("outer", true, "stop"))),
        [
            "tool-call: outer",
            "subagent: inner",
            "subagent: Deep",
            "subagent: ok",
            "tool-error: stop"
        ]
    );
}

#[test]
fn a_subagents_id_cannot_lead_out_of_its_folder() {
    let mut session = Session::new();
    session.subagent("x", "c", [(2, answer("Private"))]);
    let folder = session.folder.path().join("session/subagents");
    fs::create_dir(folder.join("agent-up")).unwrap();
    fs::rename(folder.join("agent-x.jsonl"), folder.join("../other.jsonl")).unwrap();
    assert_eq!(
        session.holds(line(9, 0, notification("up/../../other"))),
        ["notice: done"]
    );
}

#[test]
fn a_call_that_did_not_succeed_says_why_and_names_its_call() {
    for (error, outcome) in [
        (
            "The user doesn't want to proceed with this tool use.",
            "refused",
        ),
        ("Permission to use Bash has been denied.", "refused"),
        ("This command requires approval", "refused"),
        ("ls in '/' was blocked. For security, it may not", "refused"),
        ("PreToolUse:Bash hook error: no", "held"),
        (
            "Exit code 137\n[Request interrupted by user for tool use]",
            "interrupted",
        ),
        ("Exit code 1\nPermission to use it", "failed"),
    ] {
        let mut session = Session::new();
        let records = [
            call("c", "Bash", json!({"command": "rm\n  a"})),
            result("c", true, error),
        ];
        session.holds(chain(1, records[..1].to_vec()));
        assert_eq!(
            session.holds(chain(1, records)),
            [format!("tool-error: {error}")]
        );
        assert_eq!(
            session.reading.details(1),
            json!({"tool": "Bash", "call": "c", "argument": "rm a", "outcome": outcome})
        );
    }
    for (name, outcome) in [
        ("hook-outputs", "failed"),
        ("queued-interrupted", "interrupted"),
    ] {
        let reading = Reading::of(&sample(name), &[]);
        let error = reading
            .entries
            .iter()
            .position(|it| it.kind == "tool-error");
        assert_eq!(reading.details(error.unwrap())["outcome"], outcome);
    }
}

#[test]
fn what_the_client_or_another_agent_says_is_never_the_users() {
    let from = |kind, text| with(user(text), "origin", json!({"kind": kind}));
    let entries = read([
        user("<teammate-message teammate_id=\"lead\">Take task 3</teammate-message>"),
        user("<bash-notification><summary>Built</summary></bash-notification>"),
        from("peer", "From a peer"),
        user("Base directory for this skill: /a\n\nDo this"),
        user("This session is being continued from a previous conversation.\nSummary:\nSo far"),
        user("Implement the following plan:\n\n# Beds\nDig\n\nUser feedback on this plan: deep"),
        user("<my-tag>a</my-tag> is not rendered"),
        from("human", "<my-tag>a</my-tag>"),
    ]);
    assert_eq!(
        entries,
        [
            "notice: Take task 3",
            "notice: Built",
            "notice: From a peer",
            "summary: So far",
            "notice: The user approved this plan.",
            "assistant: # Beds\nDig",
            "user: deep",
            "user: <my-tag>a</my-tag> is not rendered",
            "user: <my-tag>a</my-tag>",
        ]
    );
}

#[test]
fn of_a_dialogs_answer_only_the_typed_words_are_the_users() {
    let options = json!([{"label": "North"}, {"label": "South, sunny"}]);
    let copy = json!({
        "questions": [{"question": "Where?", "options": options}],
        "answers": {"Where?": "North, South, sunny, or in pots"},
    });
    assert_eq!(
        read([with(result("c", false, "ok"), "toolUseResult", copy)])[1..],
        ["notice: Where? → North, South, sunny", "user: or in pots"]
    );
}
