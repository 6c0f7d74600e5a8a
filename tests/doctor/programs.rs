//! The programs of other hooks: a broken one is found, and a valid one draws no alarm.

use super::*;

fn with_programs() -> User {
    let mut user = healthy();
    for program in [
        "bin/node",
        "bin/python3",
        "bin/jq",
        "bin/uv",
        "bin/env",
        "x",
        "my hooks/x",
        "project/x.sh",
    ] {
        user.executable_file(program, "#!/bin/sh\n");
    }
    user.write("project/script.js", "");
    user.set_env("PATH", user.path("bin").to_str().unwrap());
    user
}

fn set(user: &User, handler: Value) {
    set_hooks(user, PROJECT_FILE, json!({"Stop": [{"hooks": [handler]}]}));
}

fn shell(command: &str) -> Value {
    json!({"type": "command", "command": command})
}

#[test]
fn valid_hooks_draw_no_alarm() {
    let user = with_programs();
    let commands = [
        "$CLAUDE_PROJECT_DIR/x.sh",
        "\"${CLAUDE_PROJECT_DIR}\"/x.sh --flag ./later.txt",
        "${CLAUDE_PROJECT_DIR:-.}/x.sh",
        "~/x",
        "$HOME/x 2>/dev/null || true",
        "~/my\\ hooks/x",
        "\"$HOME/my hooks/x\"",
        "FOO=1 BAR='a b' jq .",
        "env FOO=1 jq",
        "env -i jq",
        "exec jq",
        "PATH=/opt/bin:$PATH elsewhere",
        "node \"$CLAUDE_PROJECT_DIR/script.js\"",
        "node -e 'console.log(1)'",
        "python3 -m some.module",
        "uv run ruff check .",
        "cd \"$CLAUDE_PROJECT_DIR\" && node script.js",
        "cd \"$(git rev-parse --show-toplevel)\" && ./absent.sh",
        "python3 \"$(git rev-parse --show-toplevel)/absent.py\"",
        "echo 'a | absent' >> log.txt; exit 0",
        "jq -r .prompt | { read p; absent \"$p\"; }",
        "jq -r .prompt | while read p; do absent; done",
        "[ -x ~/absent ] && ~/absent",
        "command -v absent >/dev/null && absent",
        "if [ -f absent ]; then absent; fi",
        "absent || jq",
        ". ~/x && absent",
        "(absent &)",
        "$TOOLS/absent",
        "~someone/absent",
        "~/tools-*/absent",
        "# absent",
    ];
    let mut handlers: Vec<_> = commands.map(shell).into();
    handlers.extend([
        json!({"type": "command", "command": "node", "args": ["${CLAUDE_PROJECT_DIR}/script.js", "--other"]}),
        json!({"type": "command", "command": user.path("my hooks/x"), "args": ["a"]}),
        json!({"type": "command", "command": "Get-Date", "shell": "powershell"}),
        json!({"type": "http", "url": "http://localhost/hook"}),
        json!({"type": "prompt", "prompt": "Is it done?"}),
    ]);
    for handler in handlers {
        set(&user, handler);
        assert_calm(&user);
    }
}

#[test]
fn a_missing_program_or_script_is_found() {
    let user = with_programs();
    for (command, part) in [
        ("~/absent.sh", "~/absent.sh, which does not exist"),
        (
            "$CLAUDE_PROJECT_DIR/absent.sh || true",
            "~/project/absent.sh",
        ),
        ("FOO=1 absent --flag", "`absent`, which is not on PATH"),
        ("jq . | absent", "`absent`"),
        ("echo hi | absent", "`absent`"),
        ("node ~/absent.js", "~/absent.js"),
        ("uv run --script $HOME/absent.py", "~/absent.py"),
        ("cd ~ && python3 -u absent.py", "~/absent.py"),
        ("\"~/x\"", "in quotes"),
    ] {
        set(&user, shell(command));
        assert_finds(&user, "problem program-missing", part);
    }
    set(
        &user,
        json!({"type": "command", "command": "$CLAUDE_PROJECT_DIR/x.sh", "args": []}),
    );
    assert_finds(&user, "problem program-missing", "no shell to expand");
}

#[test]
fn a_program_that_cannot_start_is_found() {
    let user = with_programs();
    set(&user, shell("~/hook.sh"));
    user.write("hook.sh", "#!/bin/sh\n");
    assert_finds(&user, "problem program-not-executable", "chmod +x");
    for (script, part) in [
        ("#!/bin/sh\r\n", "Windows line ends"),
        ("#!/gone/python\n", "`/gone/python`"),
        ("#!/usr/bin/env ruby\n", "`ruby`"),
    ] {
        user.executable_file("hook.sh", script);
        assert_finds(&user, "problem program-not-executable", part);
    }
    user.executable_file("hook.sh", "#!/usr/bin/env node\n");
    assert_calm(&user);
}

#[test]
fn a_path_that_depends_on_the_working_folder_is_found() {
    let user = with_programs();
    set(&user, shell("./x.sh"));
    assert_finds(
        &user,
        "note path-relative",
        "write \"$CLAUDE_PROJECT_DIR\"/x.sh",
    );
    set(&user, shell("node script.js"));
    assert_finds(
        &user,
        "note path-relative",
        "\"$CLAUDE_PROJECT_DIR\"/script.js",
    );
    set(&user, shell("node hooks/absent.js"));
    assert_finds(
        &user,
        "problem path-relative",
        "~/project/hooks/absent.js does not exist",
    );
    // In the user's settings, it is meant for every project.
    user.write(PROJECT_FILE, "{}");
    append(&user, USER_FILE, "Stop", group("./x.sh"));
    assert_finds(&user, "problem path-relative", "write the absolute path");
}

#[test]
fn an_unquoted_folder_with_a_space_is_found() {
    let user = with_programs();
    let in_folder = |command| {
        set_hooks(
            &user,
            "my hooks/.claude/settings.json",
            json!({"Stop": [group(command)]}),
        );
        complaints(&user, &["--project", "../my hooks"])
    };
    assert_only(
        &in_folder("$CLAUDE_PROJECT_DIR/x"),
        "problem path-unquoted",
        "with the quotes",
    );
    assert_eq!(in_folder("\"$CLAUDE_PROJECT_DIR\"/x"), [""; 0]);
}
