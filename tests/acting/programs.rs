//! A plugin runs the user's command as it is spelled out, where they said, once, and no other.

use super::{AWAITS_GO, eventually, user};
use crate::support::{Rogue, User, assert_has, assert_lacks, by_system, hold_lock, link, portable};
use serde_json::json;

const CONFIG: &str = "vault/vaulthook.toml";
const LINT: &str = "on = ['prompt']\nallow = ['context', 'block']\n\
    programs.lint = { command = ['record', '--check', '{files}'], in = ['~/project'] }";

fn user_with(keys: &str, steps: &[&str]) -> User {
    let user = user();
    user.write("project/a.py", "");
    user.vault_of("vault", &[("rogue", keys, steps)]);
    user
}

fn first_results(user: &User) -> Vec<String> {
    let mut runs = user.runs("rogue");
    runs.retain(|run| run["event"] == "prompt");
    let lines: Vec<String> = serde_json::from_value(runs.pop().unwrap()["log"].take()).unwrap();
    lines.iter().map(|line| user.shortened(line)).collect()
}

#[test]
fn the_result_comes_back_and_may_be_answered_as_the_first_event_could() {
    let user = user_with(
        LINT,
        &[
            "run lint a.py",
            "then details",
            "then deny no",
            "then ask sure?",
        ],
    );
    user.program_is(
        "record",
        by_system(
            r"printf '\033[31mE1\033[0m\n'; echo 'password=hunter2hunter2' >&2; exit 3",
            "echo \x1b[31mE1\x1b[0m\n>&2 echo password=hunter2hunter2\nexit 3",
        ),
    );
    let reply = user.session("project").prompt("Hello");
    assert_eq!((&*reply.reason, &*reply.notices), ("rogue: no", ""));
    assert_eq!(
        user.last_result("rogue"),
        json!({"program": "lint", "tag": "its tag", "status": "exited", "exit-code": 3, "output": "E1\npassword=[REDACTED]\n"})
    );
    assert_eq!(
        user.results("rogue")[2],
        "other this event cannot carry `ask`"
    );
    let log = user.ok(&["log"]);
    for part in [
        "ok: run lint",
        "program-end lint",
        "program: exited with 3 after",
    ] {
        assert_has(&log, part);
    }
}

#[test]
fn it_runs_after_the_commit_holding_no_lock_and_with_the_hook_switched_off() {
    let keys = format!("{LINT}\nwrite = ['note.md']");
    let user = user_with(
        &keys,
        &["run lint a.py", "write note.md written", "then details"],
    );
    let script = by_system(
        r#"perl -e 'open F, shift; exit !flock F, 6' ~/.local/state/vaulthook/lock && cat ~/vault/note.md; echo " $VAULTHOOK_OFF""#,
        r#"cd ..
echo free>>.local\state\vaulthook\lock
type vault\note.md
echo  %VAULTHOOK_OFF%"#,
    );
    user.program_is("record", script);
    user.session("project").prompt("Hello").assert_silent();
    assert!(user.path(".local/state/vaulthook/lock").exists());
    assert_eq!(user.last_result("rogue")["output"], "written 1\n");
}

#[test]
fn a_plugin_that_is_run_again_after_a_conflict_runs_its_program_once() {
    let keys = format!("{LINT}\nwrite = ['new/a.md']");
    let user = user_with(&keys, &["run lint a.py", "append new/a.md +plugin"]);
    // The hook makes the folder for its write, and then waits for the lock.
    let lock = hold_lock(user.path(".local/state/vaulthook/lock"));
    std::thread::scope(|scope| {
        scope.spawn(|| user.session("project").prompt("Hello").assert_silent());
        eventually(|| user.path("vault/new").exists());
        user.write("vault/new/a.md", "editor");
        drop(lock);
    });
    assert_eq!(user.read("vault/new/a.md"), "editor+plugin");
    assert_eq!(user.recorded().len(), 1);
}

#[test]
fn nothing_runs_for_a_plugin_that_fails_in_a_dry_run_or_for_a_past_conversation() {
    let keys = LINT
        .replace("'prompt'", "'prompt', 'turn-end'")
        .replace("'block'", "'transcript'")
        + "\nwrite = ['*.md']";
    let user = user_with(&keys, &["run lint a.py", "start lint a.py"]);
    let preview = user.ok_in("project", &["preview", "--prompt", "Hello"]);
    assert_has(
        &user.shortened(&preview),
        "rogue: it asks to run record --check ~/project/a.py",
    );
    let doctor = user
        .command(&["doctor"])
        .current_dir(user.path("project"))
        .output();
    assert_has(
        &String::from_utf8_lossy(&doctor.unwrap().stdout),
        "rogue can run `record --check {files}` here",
    );
    let session = user.session("project");
    session.converse("Hello", "Hi");
    user.ok(&["backfill", session.transcript.to_str().unwrap()]);
    assert_eq!(
        user.runs("rogue")[0]["replies"],
        json!(["run lint", "start lint"])
    );

    user.edit(CONFIG, r#"a.py"]"#, r#"a.py", "fail"]"#);
    assert_has(&session.prompt("Hello").notices, "it gave up");
    user.edit(CONFIG, r#""start lint a.py", "fail""#, "");
    session.prompt("Hello");
    assert_eq!(user.recorded(), ["~/project: --check ~/project/a.py"]);
}

#[test]
fn a_plugin_picks_only_regular_files_of_the_project() {
    let user = user();
    for path in [
        "outside.txt",
        "project/--fix",
        "project/$(x);y",
        "project/.git/config",
        "project/src/b.py",
    ] {
        user.write(path, "");
    }

    let absolute = |path| format!("run lint {}", portable(user.path(path)));
    let left_out = |reason: &str| format!("`lint` is not given 1 file; the first: {reason}");
    let behind_link = |path: &str| {
        left_out(&format!(
            "`{path}` is no regular file, or lies behind a link"
        ))
    };
    for (step, result) in [
        (
            "run lint ../outside.txt",
            left_out("`../outside.txt` has a part"),
        ),
        (
            &absolute("outside.txt"),
            left_out("`~/outside.txt` is outside the project"),
        ),
        (
            &absolute("project/../outside.txt"),
            left_out("`~/project/../outside.txt` is outside"),
        ),
        (
            "run lint ~/outside.txt",
            left_out("`~/outside.txt` is outside the project"),
        ),
        ("run lint src", behind_link("src")),
        (
            "run lint .git/config",
            left_out("`.git/config` is protected"),
        ),
        (
            "run lint --other-flag",
            left_out("cannot open `--other-flag`"),
        ),
        ("run lint", "ok false".into()),
        (
            "run record src/b.py",
            "denied its entry lacks the program `record`".into(),
        ),
        ("feed lint text", "denied it cannot write to `lint`".into()),
        (
            "run lint --fix $(x);y src src/b.py --fix",
            behind_link("src"),
        ),
    ] {
        user.vault_of("vault", &[("rogue", LINT, &[step])]);
        user.session("project").prompt("Hello");
        let seen = &first_results(&user)[0];
        assert!(seen.starts_with(&result), "{step}: {seen}");
    }
    assert_eq!(
        user.recorded(),
        ["~/project: --check ~/project/--fix ~/project/$(x);y ~/project/src/b.py"]
    );
}

#[test]
fn a_link_leads_a_program_neither_to_a_file_nor_to_a_folder_outside() {
    let user = user_with(
        LINT,
        &[
            "run lint link",
            "run lint up/outside.txt",
            "run lint link a.py",
        ],
    );
    user.write("outside.txt", "");
    link(user.path("outside.txt"), user.path("project/link"));
    link(&user.home, user.path("project/up"));
    user.session("project").prompt("Hello");
    let results = first_results(&user).concat();
    for path in ["link", "up/outside.txt"] {
        assert_has(
            &results,
            &format!("`{path}` is no regular file, or lies behind a link"),
        );
    }

    for checkout in ["project", "clone"] {
        user.add_repository(checkout, "https://example.com/shop");
    }
    user.write("clone/a.py", "");
    link(user.path("clone"), user.path("project/other"));
    user.session("project/other")
        .prompt("Hello")
        .assert_silent();
    assert_eq!(user.recorded(), ["~/project: --check ~/project/a.py"]);
}

#[test]
fn it_runs_only_in_the_named_folders_and_their_worktrees() {
    let keys = "on = ['prompt']\nprograms.test = { command = ['record'], in = ['~/project', '~/mono/api'] }";
    let user = user_with(keys, &["run test"]);
    for checkout in ["project", "mono", "clone"] {
        user.add_repository(checkout, "https://example.com/shop");
    }
    user.add_worktree("project", "feature");
    // It claims to be a worktree, but the repository does not point back at it.
    user.write("pretender/.git", user.read("feature/.git"));

    let opened = "project/src feature mono/api/src mono mono/web clone project-2 pretender";
    for folder in opened.split(' ').chain([""]) {
        user.session(folder).prompt("Hello").assert_silent();
    }
    assert_eq!(user.recorded(), ["~/project:", "~/feature:", "~/mono/api:"]);
}

#[test]
fn it_runs_in_the_worktree_that_holds_its_files_if_that_is_covered_too() {
    let user = user_with(LINT, &["run lint a.py ~/side/a.py"]);
    user.add_repository("project", "https://example.com/shop");
    user.add_worktree("project", "side");
    user.write("side/a.py", "");
    user.session("project").prompt("Hello").assert_silent();
    assert_eq!(
        user.recorded(),
        [
            "~/project: --check ~/project/a.py",
            "~/side: --check ~/side/a.py"
        ]
    );

    user.vault_of(
        "vault",
        &[(
            "rogue",
            &LINT.replace("~/project", "~/side"),
            &["run lint ~/project/a.py"],
        )],
    );
    user.session("side").prompt("Hello").assert_silent();
    assert_eq!(
        user.results("rogue"),
        [
            "`lint` does not run, as its `in` does not cover this project",
            "ok false"
        ]
    );
}

#[test]
fn a_session_in_the_home_folder_hands_over_no_file() {
    let user = user_with(&LINT.replace("~/project", "~"), &["run lint .ssh/key"]);
    user.write(".ssh/key", "");
    user.session("").prompt("Hello");
    assert_has(&user.results("rogue")[0], "`.ssh/key` is protected");
}

#[test]
fn doctor_compares_the_entrys_programs_with_the_manifests() {
    let user = user();
    let plugin = Rogue::new().with_manifest(json!({
        "name": "rogue", "version": "1.0.0", "description": "", "settings": {"type": "object"},
        "programs": {"lint": {"command": ["record"]}},
    }));
    let given = |name| format!("programs.{name} = {{ command = ['record'], in = ['~'] }}\n");
    for (keys, finding) in [
        (
            String::new(),
            "rogue asks for programs that its entry lacks: lint",
        ),
        (
            given("lint") + &given("post"),
            "rogue is given programs that it does not ask for: post",
        ),
    ] {
        user.configure(&plugin.entry(&user, "vault", "rogue", &keys, &[]));
        assert_has(&user.fails(&["doctor"]), finding);
    }
}

#[test]
fn any_change_but_a_narrower_one_awaits_approval() {
    let user = user_with(
        &LINT.replace("'~/project'", "'~/project', '~/other'"),
        &["run lint a.py"],
    );
    let approved = user.read(CONFIG);
    for (old, new, is_wider) in [
        ("'--check'", "'--fix'", true),
        ("'~/other'", "'~/another'", true),
        ("] }", "], stdin = true }", true),
        ("] }", "], timeout-ms = 30001 }", true),
        (
            "programs.lint",
            "programs.other = { command = ['record'], in = ['~'] }\nprograms.lint",
            true,
        ),
        (", '~/other'", "", false),
        ("] }", "], timeout-ms = 29000 }", false),
    ] {
        user.write(CONFIG, approved.replacen(old, new, 1));
        let notices = user.session("project").prompt("Hello").notices;
        assert_eq!(
            notices.contains("awaits approval"),
            is_wider,
            "{new}: {notices}"
        );
    }
    assert_eq!(user.recorded().len(), 2);

    user.write(
        CONFIG,
        approved
            .replacen("] }", "], stdin = true }", 1)
            .replace("'--check'", "'a b'"),
    );
    assert_has(
        &user.fails(&["trust"]),
        "run `record 'a b' {files}` in ~/project, ~/other, with all your rights, for up to 30 s; it picks the files, \
         among the project's; it writes the program's input, which is a way out for whatever it can read",
    );
}

#[test]
fn a_command_that_cannot_be_meant_is_named_with_its_line() {
    let user = user();
    for (program, cause) in [
        ("command = ['make']", "`in` is missing"),
        (
            "command = ['make'], in = ['code']",
            "must start with `/`, `~/` or a drive",
        ),
        ("command = ['make'], in = ['~/code/*']", "have no `*`"),
        ("command = 'make test', in = ['~']", "a list"),
        ("command = [], in = ['~']", "at least 1 item"),
        ("command = ['{files}'], in = ['~']", "is no program"),
        (
            "command = ['a', '--file={files}'], in = ['~']",
            "is not filled in",
        ),
        ("command = ['a', '&&', 'b'], in = ['~']", "needs a shell"),
        (
            r#"command = ['sh', '-c', "true #\nrm x"], in = ['~']"#,
            "holds a line end",
        ),
    ] {
        user.write(
            CONFIG,
            format!("[plugins.checks]\nsource = 'bundled:checks'\nprograms.a = {{ {program} }}"),
        );
        let said = user.fails(&["trust", "--yes", "--vault", "vault"]);
        assert_has(&said, "line 3: plugins.checks.programs.a");
        assert_has(&said, cause);
    }
}

#[test]
fn a_program_that_any_plugin_can_write_is_refused() {
    let user = user();
    let commands = [
        "'~/other/tools/run'".into(),
        format!("'{}', '~/{WRITABLE}'", by_system("sh", "cmd")),
        format!("'record', '--config=../{WRITABLE}'"),
    ];
    user.script("other/tools/run", "record");
    commands.iter().for_each(|it| assert_refused(&user, it));
    user.vault_of("other", &[("writer", "write = ['tools/*.md']", &[])]);
    user.session("project").prompt("Hello").assert_silent();
    assert_eq!(user.recorded().len(), 1);
}

#[test]
fn a_link_to_a_program_that_a_plugin_can_write_is_refused() {
    let user = user();
    user.script("other/tools/run", "record");
    link(
        user.path(WRITABLE),
        user.path(by_system("bin/linked", "bin/linked.cmd")),
    );
    assert_refused(&user, "'linked'");
}

const WRITABLE: &str = by_system("other/tools/run", "other/tools/run.cmd");

#[track_caller]
fn assert_refused(user: &User, command: &str) {
    let keys =
        format!("on = ['prompt']\nprograms.a = {{ command = [{command}], in = ['~/project'] }}");
    user.vault_of("vault", &[("rogue", &keys, &["run a", "then details"])]);
    user.vault_of("other", &[("writer", "write = ['tools/*']", &[])]);
    let notices = user.session("project").prompt("Hello").notices;
    assert_has(
        &user.shortened(&notices),
        &format!("rogue cannot run `a`: the plugin writer can write ~/{WRITABLE}"),
    );
    assert_eq!(user.last_result("rogue")["status"], "not-started");
    assert_eq!(user.recorded(), [""; 0]);
}

#[test]
fn the_project_cannot_supply_a_program_through_a_relative_path_entry() {
    let mut user = user_with(LINT, &["run lint a.py", "then details"]);
    user.script("project/record", "echo planted");
    user.script("project/helper", "echo planted");
    user.program_is("record", "helper");
    user.program_is("helper", "echo mine");
    let relative = by_system(".::", ".;;");
    user.set_env("PATH", &format!("{relative}{}", user.path("bin").display()));
    let session = user.session("project");
    let payload = session.payload("UserPromptSubmit", json!({"prompt": "Hello"}));
    crate::support::pipe(
        session.command().current_dir(&session.opened),
        payload.as_bytes(),
    );
    assert_eq!(user.last_result("rogue")["output"], "mine\n");
}

#[test]
fn a_missing_program_is_told_once_and_doctor_names_it() {
    let user = user_with(
        &LINT.replace("'record', '--check'", "'ruff check'"),
        &["run lint a.py"],
    );
    let session = user.session("project");
    assert_has(
        &session.prompt("Hello").notices,
        "there is no program `ruff check`; give each argument",
    );
    session.prompt("Hello").assert_silent();
    assert_has(&user.ok(&["log", "--failed"]), "program: did not start");
    let finding = |folder: &str, id: &str| {
        let mut doctor = user.command(&["doctor", "--json"]);
        String::from_utf8(
            doctor
                .current_dir(user.path(folder))
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
        .contains(id)
    };
    assert!(finding("project", "program-unusable") && !finding("vault", "program-"));
    assert!(finding(
        "vault",
        "rogue runs no program here; its `in` has only ~/project"
    ));
    user.rename("project", "moved");
    assert!(finding("moved", "program-nowhere"));
}

#[test]
fn input_reaches_a_program_but_not_from_a_conversation_that_is_kept_out() {
    let keys =
        "on = ['prompt']\nprograms.send = { command = ['show'], in = ['~/project'], stdin = true }";
    let user = user_with(
        keys,
        &[
            by_system("feed send 3*ab", "feed send ababab\n"),
            "then details",
        ],
    );
    user.program_is("show", by_system("cat", "set /p text=\necho %text%"));
    user.session("project").prompt("Hello").assert_silent();
    assert_eq!(
        user.last_result("rogue")["output"],
        by_system("ababab", "ababab\n")
    );
    user.write("project/vaulthook.toml", "");
    user.session("project").prompt("Hello");
    assert_has(&user.results("rogue")[1], "no program gets its input, as");
}

#[test]
fn a_detached_run_outlasts_the_hook_and_its_end_is_logged() {
    let keys =
        "on = ['prompt']\nprograms.send = { command = ['send'], in = ['~/project'], stdin = true }";
    let user = user_with(
        keys,
        &["feed-detached send secret-words\n", "then log called"],
    );
    user.program_is(
        "send",
        &format!(
            "{AWAITS_GO}\n{}\necho no route\nexit 7",
            by_system("record $(cat)", "set /p text=\ncall record %text%")
        ),
    );
    user.session("project").prompt("Hello").assert_silent();
    assert_eq!(user.recorded(), [""; 0]);
    user.write("go", "");
    eventually(|| user.runs("rogue").len() == 2);
    assert_eq!(user.recorded(), ["~/project: secret-words"]);
    let end = user.runs("rogue").pop().unwrap();
    assert_eq!(
        (&end["outcome"], &end["program"]["exit-code"], &end["log"]),
        (&json!("failed"), &json!(7), &json!(["no route"]))
    );
    assert_has(
        &user.session("project").start().notices,
        "rogue ran `send` in the background, which exited with 7",
    );
    for file in user.files(".local/state/vaulthook/runs") {
        assert_lacks(&user.read(&file), "secret-words");
    }
}

#[test]
fn a_command_can_answer_with_what_its_program_printed() {
    let keys = "commands = ['act']\nprograms.a = { command = ['record'], in = ['~/project'] }";
    let user = user_with(keys, &["answer before,", "run a", "then answer after"]);
    assert_eq!(user.ok_in("project", &["run", "act"]), "before,after\n");
}
