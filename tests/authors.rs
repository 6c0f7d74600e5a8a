//! `plugin new` and `plugin test`. `.ci/authors` builds the templates with their real toolchains.

use crate::support::{
    TEMP_VARIABLE, User, assert_has, assert_lacks, by_system, open_for_times, source,
};
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

const FROZEN: &str = "tests/fixtures/releases/0.1.0";
const TEST: [&str; 3] = ["plugin", "test", "plugin.wasm"];
const RECORD: [&str; 4] = ["plugin", "test", "plugin.wasm", "--record"];

/// A user whose home holds the frozen plugin, and this one case for it.
fn author(case: &str) -> User {
    let user = User::new();
    let plugin = fs::read(source(FROZEN).join("plugin.wasm")).unwrap();
    user.write("plugin.wasm", plugin);
    user.write("tests/case.toml", case);
    user
}

fn command(name: &str, more: &str) -> String {
    format!("[[event]]\non = 'command'\nname = '{name}'\n{more}\n")
}

#[test]
fn a_plugin_built_for_the_first_release_still_passes_its_cases() {
    let mut user = User::new();
    user.copy(FROZEN, "frozen");
    user.set_env("TZ", "<+0545>-5:45");
    assert_has(&user.ok_in("frozen", &TEST), "5 of 5 passed");
}

#[test]
fn cases_saved_on_windows_pass_all_the_same() {
    let user = User::new();
    user.copy(FROZEN, "frozen");
    for case in user.files("frozen/tests") {
        let text = user.read(&case).replace('\n', "\r\n");
        user.write(&case, format!("\u{feff}{text}"));
    }
    assert_has(&user.ok_in("frozen", &TEST), "5 of 5 passed");
}

#[test]
fn a_new_project_has_its_name_and_its_own_copy_of_the_interface() {
    let user = User::new();
    let interface = fs::read_to_string(source("wit/plugin.wit")).unwrap();
    for (language, handler, build) in [
        ("rust", "sdk/Cargo.toml", "cargo build"),
        ("js", "plugin.js", "npm run build"),
        ("ts", "plugin.ts", "npm run build"),
        ("python", "app.py", "sh build.sh"),
    ] {
        let folder = format!("my code/my-{language}");
        let printed = user.ok(&["plugin", "new", &folder, "--lang", language]);
        assert_has(
            &printed,
            &format!("cd {0}{folder}{0}", by_system("'", "\"")),
        );
        assert_has(&printed, build);
        let read = |file| user.read(&format!("{folder}/{file}"));
        assert_eq!(read("sdk/wit/plugin.wit"), interface);
        assert_has(&read("manifest.json"), &format!(r#""my-{language}""#));
        assert_has(&printed.replace('_', "-"), &format!("my-{language}.wasm"));
        assert_has(&read(".github/workflows/release.yml"), build);
        assert!(!read(handler).is_empty() && !read(".gitignore").is_empty());
        for file in user.files(&folder) {
            assert!(!user.path(&file).is_symlink());
            assert_lacks(&user.read(&file).replace("${{ ", ""), "{{");
        }
    }
}

#[test]
fn a_new_rust_project_gets_the_sdk_that_the_bundled_plugins_use() {
    let user = User::new();
    user.ok(&["plugin", "new", "mine", "--lang", "rust"]);
    assert_has(&user.read("mine/sdk/src/lib.rs"), r#"path: "wit","#);
    let tables = |text: String| {
        let manifest: toml_edit::DocumentMut = text.parse().unwrap();
        let tables = manifest.iter().filter(|(name, _)| *name != "lib");
        (tables.map(|(name, table)| format!("[{name}]\n{table}"))).collect::<Vec<_>>()
    };
    let bundled = fs::read_to_string(source("plugins/sdk/Cargo.toml")).unwrap();
    assert_eq!(tables(user.read("mine/sdk/Cargo.toml")), tables(bundled));
}

#[test]
fn a_new_project_overwrites_nothing_and_needs_a_usable_name() {
    let user = User::new();
    user.write("taken/app.py", "mine");
    let new = |name| user.fails(&["plugin", "new", name, "--lang", "python"]);
    assert_has(&new("taken"), "exists already");
    assert_has(&new("taken/app.py"), "cannot name a plugin");
    assert_has(&new("2 words"), "cannot name a plugin");
    assert_eq!(user.files(""), ["taken/app.py"]);
    assert_eq!(user.read("taken/app.py"), "mine");
}

#[test]
fn a_failure_shows_each_difference_and_the_line_of_its_event() {
    let expect = r#"expect.notify = "done"
expect.writes."notes/a.md" = "bcbc\nsame\nend\n""#;
    let files = "files.'notes/a.md' = \"abc\\r\\nsame\\nend\"\n";
    let printed = author(&(files.to_owned() + &command("files", expect))).fails(&TEST);
    assert_has(&printed, "FAILED   tests/case.toml\n  line 2, command:\n");
    assert_has(&printed, "notify is missing:\n    - done\n");
    assert_has(&printed, "answer is new:\n    + $CASE/vault/notes/a.md");
    assert_has(&printed, "the write to @shared/log.md is new:");
    assert_has(
        &printed,
        "    - bcbc\n    + bcbc␍\n      same\n    - end\n    + end  (no line end)\n",
    );
}

#[test]
fn a_panic_and_a_refusal_fail_a_case_and_are_never_recorded() {
    let case = command("panic", "") + &command("read", "arguments.path = 'secret.md'");
    let user = author(&case);
    let printed = user.fails(&RECORD);
    assert_has(&printed, "error: it crashed: panicked at src/lib.rs");
    assert_has(&printed, "the kettle is empty");
    assert_has(&printed, "log: about to panic");
    assert_has(&printed, "refused: no `read` grant covers `secret.md`");
    assert_eq!(user.read("tests/case.toml"), case);
}

#[test]
fn an_expected_error_has_to_come() {
    let user = author("[[event]]\non = 'session-end'\nexpect.error = 'kettle'");
    assert_has(&user.fails(&TEST), "expected `error` with \"kettle\"");
}

#[test]
fn recording_changes_only_the_expectation() {
    let case = "# Mine\r\n[[event]]\r\non = 'prompt' # why\r\ntext = 'one'\r\n";
    let user = author(case);
    assert_has(&user.fails(&TEST), "run again with --record");
    assert_has(&user.ok(&RECORD), "recorded tests/case.toml");
    let recorded = user.read("tests/case.toml");
    assert_eq!(recorded, format!("{case}expect.deny = \"one\"\r\n"));
    assert_lacks(&user.ok(&RECORD), "recorded");

    user.edit("tests/case.toml", "'one'", "'two'");
    assert_has(&user.fails(&TEST), "    - one\n    + two\n");
    user.ok(&RECORD);
    assert_eq!(user.read("tests/case.toml"), recorded.replace("one", "two"));
}

#[test]
fn a_mistake_in_a_case_is_named_with_its_line() {
    let user = author("");
    let event = "[[event]]\non = 'session-end'\n";
    for (case, message) in [
        ("", "line 1: a case needs at least one [[event]]"),
        ("\n[event]\non = 'prompt'", "line 2: event: write [[event]]"),
        ("\n\n[[event]\n", "line 3: "),
        (
            "\n[[events]]",
            "line 2: events: unknown key; did you mean `event`?",
        ),
        (
            "[settings]\nwrod = 'x'",
            "line 2: settings.wrod: unknown key",
        ),
        (
            "[files]\ntodo.md = 'x'",
            "line 2: files.todo: put the path in quotes",
        ),
        (
            "[files]\n'../a.md' = 'x'",
            "line 2: files.../a.md: the path has a part",
        ),
        (
            "[files]\n'@../a.md' = 'x'",
            "line 2: files.@../a.md: expected a mount's name",
        ),
        (
            "[[event]]\non = 'SessionStart'",
            "did you mean `session-start`?",
        ),
        (
            "[[event]]\non = 'prompt'",
            "line 1: event.0: `text` is missing",
        ),
        (
            "[[event]]\non = 'before-tool'",
            "give `tool`, `shell-command` or `edits`",
        ),
        (
            &format!("{event}{event}text = 'x'"),
            "line 5: event.1.text: unknown key",
        ),
        (
            &format!("{event}now = 2026-05-04"),
            "line 3: event.0.now: expected a time",
        ),
        (
            &format!("{event}expect.contxt = ''"),
            "did you mean `context`?",
        ),
        (
            &format!("{event}transcript = [\n{{kind = 'human'}}]"),
            "line 4: ",
        ),
        (
            &command("cuont", ""),
            "line 3: event.0.name: the plugin has no command",
        ),
    ] {
        user.write("tests/case.toml", case);
        assert_has(&user.fails(&TEST), message);
    }
}

#[test]
fn an_event_that_the_plugin_never_gets_is_a_mistake() {
    let user = author("[[event]]\non = 'prompt'\ntext = 'x'\nexpect = {}");
    let printed = user.fails(&["plugin", "test", "bundled:tracker"]);
    assert_has(&printed, "the manifest's `on` lacks \"prompt\"");
}

#[test]
fn finding_no_cases_is_a_failure() {
    let user = author("");
    fs::remove_file(user.path("tests/case.toml")).unwrap();
    assert_has(&user.fails(&TEST), "found no cases in tests");
    let printed = user.fails(&["plugin", "test", "plugin.wasm", "missing"]);
    assert_has(&printed, "found no cases in missing");
}

#[test]
fn cases_share_nothing_and_leave_nothing_behind() {
    let case = command("count", r#"expect.answer = "|\n|""#);
    let mut user = author(&case);
    user.write("tests/second.toml", &case);
    user.write(".local/share/vaulthook/vaults.json", "damaged");
    user.set_env(TEMP_VARIABLE, user.path("project").to_str().unwrap());
    let before = user.files("");
    assert_has(&user.ok(&TEST), "2 of 2 passed");
    assert_eq!(user.files(""), before);
}

#[test]
fn a_case_cannot_overwrite_the_plugin() {
    let files = "files.'.vaulthook/plugins/plugin.wasm' = 'x'\n";
    let user = author(&(files.to_owned() + &command("count", "")));
    assert_has(&user.fails(&TEST), "cannot create");
    assert!(fs::read(user.path("plugin.wasm")).unwrap().len() > 1);
}

#[test]
fn builds_that_no_vault_runs_take_little_room_and_not_for_long() {
    let mut user = author("[[event]]\non = 'session-end'\nexpect = {}");
    user.set_env("XDG_CACHE_HOME", user.path("cache").to_str().unwrap());
    user.configure("mounts.shared = 'shared'");
    let compiled = || {
        let mut files = user.files("cache");
        files.retain(|file| file.ends_with(".cwasm"));
        files
    };
    let compile_another = |args: &[&str]| {
        let mut plugin = fs::read(user.path("plugin.wasm")).unwrap();
        // An empty custom section makes it another build.
        plugin.extend([0, 1, 0]);
        user.write("plugin.wasm", plugin);
        let before = compiled();
        user.ok(args);
        let new = compiled().into_iter().find(|it| !before.contains(it));
        let path = user.path(&new.unwrap());
        // The size of an interpreter's compiled code.
        let file = fs::File::options().write(true).open(&path).unwrap();
        file.set_len(33 << 20).unwrap();
        path
    };
    let added = compile_another(&["plugin", "add", "plugin.wasm", "--yes"]);
    let inspected = compile_another(&["plugin", "inspect", "plugin.wasm"]);
    let tested = compile_another(&TEST);
    let later = compile_another(&TEST);
    // This one is still small when its command looks at the cache.
    let last = compile_another(&TEST);
    let kept = || [&added, &inspected, &tested, &later].map(|path| path.exists());
    assert_eq!(kept(), [true, false, true, true]);

    let long_ago = SystemTime::now() - Duration::from_hours(49);
    let leave_idle = |path: &PathBuf| {
        let times = fs::FileTimes::new().set_accessed(long_ago);
        open_for_times(path).set_times(times).unwrap();
    };
    [&added, &tested, &later, &last]
        .into_iter()
        .for_each(leave_idle);
    user.session("project").start();
    assert_eq!(kept(), [true, false, false, false]);
    leave_idle(&added);
    user.ok(&["plugin", "remove", "frozen"]);
    assert_eq!(compiled(), [""; 0]);
}

#[test]
fn a_case_can_search_its_notes_on_an_event() {
    let user = User::new();
    let case = "[files]\n'birds.md' = 'We dropped the heron, as it ate the fish.'\n\n\
        [[event]]\non = 'prompt'\ntext = 'Why did we drop the heron?'\n";
    user.write("tests/case.toml", case);
    user.ok(&["plugin", "test", "bundled:recall", "--record"]);
    assert_has(&user.read("tests/case.toml"), "> We dropped the heron");
}
