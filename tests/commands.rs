//! Plugins' commands, from a shell and over MCP.

use crate::support::{Rogue, User, assert_has, assert_lacks};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

/// An MCP client on the server's standard input and output.
struct Client {
    server: Child,
    lines: Lines<BufReader<ChildStdout>>,
    next_id: u32,
}

impl Client {
    fn start(user: &User, folder: &str) -> Self {
        let mut command = user.command(&["mcp"]);
        command
            .current_dir(user.path(folder))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = command.spawn().unwrap();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self {
            server,
            lines,
            next_id: 0,
        };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(
            client.request("initialize", hello)["serverInfo"]["name"],
            "vaulthook"
        );
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    /// The next message whose `key` has this value.
    fn receive(&mut self, key: &str, value: Value) -> Value {
        let mut messages = self
            .lines
            .by_ref()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        messages
            .find(|message| message[key] == value)
            .expect("the server went away")
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.next_id += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.next_id, "method": method, "params": params}),
        );
        self.receive("id", self.next_id.into())["result"].take()
    }

    fn tools(&mut self) -> Vec<String> {
        let listed = self.request("tools/list", json!({}));
        listed["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().into())
            .collect()
    }

    fn call(&mut self, name: &str, arguments: Value) -> Result<String, String> {
        let result = self.request("tools/call", json!({"name": name, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap().into();
        if result["isError"] == true {
            Err(text)
        } else {
            Ok(text)
        }
    }
}

impl Drop for Client {
    /// The server ends when its input does.
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}

fn with_note() -> User {
    let user = User::with_vault("default");
    user.write("vault/wiki/heron.md", "# Heron\n\nIt stands still.\n");
    user
}

#[test]
fn run_lists_the_commands_and_types_their_arguments() {
    let user = with_note();
    assert_has(&user.ok_in("vault", &["run"]), "note (string, required)");
    let listed = user.json(&["run", "--json"]);
    assert_eq!(
        (&listed[0]["name"], &listed[0]["plugin"]),
        (&json!("rules"), &json!("do-not-repeat"))
    );
    assert_has(
        &user.ok_in("vault", &["run", "vault_search", "query=heron", "page=1"]),
        "wiki/heron.md",
    );

    user.ok(&[
        "run",
        "session_log",
        "title=2026",
        "summary=a=b",
        "next_steps=One",
        r#"next_steps=["Two", "Three"]"#,
    ]);
    assert_has(
        &user.read(&user.files("vault/logs")[0]),
        "One\n- [ ] Two\n- [ ] Three",
    );
}

#[test]
fn a_wrong_call_says_what_would_be_right() {
    let user = with_note();
    for (call, advice) in [
        (&["run", "rule"][..], "did you mean `rules`?"),
        (&["run", "rules", "x"], "not NAME=VALUE"),
        (&["run", "session_log", "title=a"], "`summary` is missing"),
        (&["run", "session_log", "titel=a"], "did you mean `title`?"),
        (&["run", "session_log", "title=a", "title=b"], "given twice"),
        (
            &["run", "vault_context", "note=a"],
            "works only inside ~/vault",
        ),
        (
            &[
                "run",
                "vault_search",
                "query=a",
                "page=x",
                "--vault",
                "vault",
            ],
            "expected a whole number",
        ),
    ] {
        assert_has(&user.fails(call), advice);
    }
}

#[test]
fn the_server_keeps_reading_the_vault_to_sessions_inside_it() {
    let user = with_note();
    let get = json!({"note": "heron"});
    assert_has(
        &Client::start(&user, "vault")
            .call("vault_get", get.clone())
            .unwrap(),
        "It stands still.",
    );
    let mut outside = Client::start(&user, "project");
    assert_eq!(
        outside.tools(),
        [
            "rules",
            "unreviewed_rules",
            "review_rule",
            "session_log",
            "wiki_article",
            "record_lesson",
            "retire_lesson",
            "complete_step",
            "update_project_context",
            "save_note",
            "vault_search",
            "vault_get"
        ]
    );
    assert_has(
        &outside.call("vault_context", get).unwrap_err(),
        "works only inside",
    );
}

#[test]
fn the_server_follows_the_config_and_its_approval() {
    let user = with_note();
    let mut client = Client::start(&user, "project");
    assert_lacks(&client.tools().join(" "), "vault_context");
    user.edit(
        "vault/vaulthook.toml",
        "where = \"inside\"\ncommands",
        "commands",
    );
    assert_has(
        &client
            .call("vault_context", json!({"note": "heron"}))
            .unwrap_err(),
        "awaits approval",
    );
    user.ok(&["trust", "--yes"]);
    client.receive("method", "notifications/tools/list_changed".into());
    assert_has(&client.tools().join(" "), "vault_context");

    user.edit("vault/vaulthook.toml", "version = 1", "version = ");
    assert_has(
        &client.call("rules", json!({})).unwrap_err(),
        "vaulthook.toml, line",
    );
    user.edit("vault/vaulthook.toml", "version = ", "version = 1");
    assert_has(
        &client
            .call("vault_context", json!({"note": "heron"}))
            .unwrap(),
        "It stands still.",
    );
}

#[test]
fn the_server_outlives_plugins_that_fail_or_hang() {
    let (user, mut config) = (User::new(), String::new());
    for (name, step) in [
        ("crash", "panic boom"),
        ("spin", "spin"),
        ("fine", "answer alive"),
    ] {
        let rogue = Rogue::new().with_manifest(json!({
            "name": name, "version": "1", "description": "", "settings": {"type": "object"},
            "commands": [{"name": name, "description": ""}],
        }));
        let limit = if name == "spin" {
            "timeout-ms = 200"
        } else {
            ""
        };
        config += &rogue.entry(
            &user,
            "vault",
            name,
            &format!("commands = ['{name}']\n{limit}"),
            &[step],
        );
    }
    user.configure(&config);
    let mut client = Client::start(&user, "project");
    for (name, reason) in [("crash", "boom"), ("spin", "timeout-ms")] {
        assert_has(&client.call(name, json!({})).unwrap_err(), reason);
        assert_eq!(client.call("fine", json!({})).unwrap(), "alive");
    }
}

#[test]
fn a_call_gets_the_session_whose_hook_announced_it() {
    let user = with_note();
    let (other, session) = (user.session("project"), user.session("project"));
    for (session, title) in [(&session, "Ours"), (&other, "Theirs")] {
        session.converse("Hello", "Hi");
        session.before_tool(
            "mcp__vaulthook__session_log",
            json!({"title": title, "summary": "Done."}),
        );
    }
    Client::start(&user, "project")
        .call("session_log", json!({"summary": "Done.", "title": "Ours"}))
        .unwrap();
    let log = user.read(&user.files("vault/logs")[0]);
    assert_has(&log, &session.id[..8]);
    assert_lacks(&log, &other.id[..8]);
}

#[test]
fn lists_and_numbers_may_come_as_text_and_null_is_left_out() {
    let user = with_note();
    let mut client = Client::start(&user, "vault");
    let log = json!({"title": 2026, "summary": "Done.", "next_steps": r#"["One", "Two"]"#, "candidates": null});
    client.call("session_log", log).unwrap();
    assert_has(
        &user.read(&user.files("vault/logs")[0]),
        "- [ ] One\n- [ ] Two",
    );
    let search = json!({"query": "heron", "page": "1", "folder": null});
    assert_has(&client.call("vault_search", search).unwrap(), "heron.md");
    for (arguments, cause) in [
        (json!({"note": "a", "page": "1.5"}), "a whole number"),
        (json!({"note": null}), "`note` is missing"),
    ] {
        assert_has(&client.call("vault_get", arguments).unwrap_err(), cause);
    }
}

#[test]
fn a_command_that_writes_gets_no_secret_and_one_that_reads_gets_its_words() {
    let user = with_note();
    user.edit(
        "vault/vaulthook.toml",
        "redact = []",
        "redact = ['ACME-\\d+']",
    );
    let token = format!("ghp_{}", "Zq7x".repeat(9));
    let mut client = Client::start(&user, "vault");
    let steps = [
        format!("Rotate {token}"),
        "Call <private>Dr Heron</private>".into(),
    ];
    let log = json!({"title": "Deploy ACME-17", "summary": "Set DB_PASSWORD=Xk9mQ2vLp7w there.", "next_steps": steps});
    let lesson = json!({"kind": "learning", "text": format!("CI pushes with {token}.")});
    for (name, arguments) in [("session_log", log), ("record_lesson", lesson)] {
        assert_has(&client.call(name, arguments).unwrap(), "were removed");
    }
    let files = [&user.files("vault/logs")[0], "vault/cerebrum.md"];
    let written = files
        .map(|file| format!("{file}{}", user.read(file)))
        .concat();
    assert_has(&written, "CI pushes with [REDACTED]");
    for secret in ["zq7x", "acme-17", "xk9m", "dr heron"] {
        assert_lacks(&written.to_lowercase(), secret);
    }

    let plain = json!({"kind": "learning", "text": "Herons wait."});
    assert_lacks(&client.call("record_lesson", plain).unwrap(), "removed");
    user.write("vault/wiki/ticket.md", "About ACME-17.\n");
    let found = client.call("vault_search", json!({"query": "ACME-17"}));
    assert_has(&found.unwrap(), "ticket.md");
}

#[test]
fn completions_and_help_name_every_command() {
    let user = User::new();
    for text in [
        user.ok(&["completions", "zsh"]),
        user.ok(&["completions", "bash"]),
        user.ok(&["--help"]),
    ] {
        for command in ["init", "trust", "preview", "plugin", "mcp"] {
            assert_has(&text, command);
        }
    }
}
