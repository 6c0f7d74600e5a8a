//! What must hold for each of the clients that `harness/offline.py` drives, after a plain
//! `vaulthook init`. The harness stands in for the user's trust in the folder.

use super::{
    RULES, acting, assert_once_and_in_order, client, harness, only_note, reminders, requests,
};
use crate::support::{EXECUTABLE, User, all_of, assert_has, assert_lacks};
use serde_json::{Value, json};

pub struct Client {
    pub id: &'static str,
    /// Its executable, below `node_modules`.
    pub program: &'static str,
}

impl Client {
    /// One run of the client. Returns the requests that are steps of the conversation.
    #[track_caller]
    pub fn converse(&self, user: &User, script: Value, options: &[&str]) -> Vec<String> {
        let out = user.home.parent().unwrap();
        user.write("../script.json", script.to_string());
        let processor = if cfg!(target_arch = "aarch64") {
            "arm64"
        } else {
            "x64"
        };
        let mut command = harness(&format!("{}_harness.py", self.id));
        command
            .arg("--client")
            .arg(client(&self.program.replace("{}", processor)));
        command.arg("--script").arg(out.join("script.json"));
        command
            .args(["--timeout", "240", "--out"])
            .arg(out)
            .args(options);
        let mut requests = requests(&mut command, out);
        requests.retain(|request| request.starts_with(r#"{"kind": "turn""#));
        requests
    }

    /// A user who has had one conversation, so that `init` finds the client.
    pub fn installed(&self) -> User {
        let user = super::user();
        user.write("vault/prime.md", "The code word is HERON-7.\n");
        user.write("vault/cerebrum.md", RULES);
        let script = json!({"prompt": "Before", "turns": [{"text": "Long ago."}]});
        assert_lacks(&self.converse(&user, script, &[])[0], "HERON-7");
        user.ok(&["init", "vault"]);
        user
    }

    /// Also covers `doctor` and `backfill`, as each run of a client takes many seconds.
    pub fn has_the_whole_product(&self) {
        let user = self.installed();
        let log = json!({"title": "Queue retries", "summary": "We gave retries jitter."});
        let turns = json!([
            {"write": "a.py", "content": "eval(x)\n"},
            {"shell": "touch alarm"},
            {"mcp": "session_log", "server": "vaulthook", "args": log},
            {"text": "Alpha."},
        ]);
        let requests = self.converse(&user, json!({"prompt": "Go on", "turns": turns}), &[]);
        assert_eq!(requests.len(), 4, "no hook starts a turn of its own");
        assert_eq!(requests[0].matches("HERON-7").count(), 1);
        // This is in the description of a skill.
        assert_has(&requests[0], "wiki from their logs");
        assert_lacks(&requests[0], "vaulthook is working");
        assert_eq!(reminders(&requests[1], "a customer's input"), 1);
        assert!(user.path("project/a.py").exists());
        assert_eq!(reminders(&requests[2], "It wakes the pager"), 1);
        assert!(!user.path("project/alarm").exists());
        assert_has(&only_note(&user, "vault/sessions"), "Alpha.");

        let second = json!({"prompt": "And again", "turns": [{"text": "Beta."}]});
        let requests = self.converse(&user, second, &["--resume"]);
        assert_has(&requests[0], "HERON-7");
        assert_has(&requests[0], "Go on");
        let note = only_note(&user, "vault/sessions");
        let conversation = note.split_once("## Conversation").unwrap().1;
        assert_once_and_in_order(
            conversation,
            &["\nGo on\n", "Alpha.", "\nAnd again\n", "Beta."],
        );
        assert_has(&note, &format!("agent: {:?}", self.id));
        for injected in [
            "HERON-7",
            "a customer's input",
            "hook_context",
            "vaulthook is working",
        ] {
            assert_lacks(&note, injected);
        }
        let name = user.files("vault/sessions").remove(0);
        let name = name.rsplit('/').next().unwrap().trim_end_matches(".md");
        assert_has(&only_note(&user, "vault/logs"), name);

        let doctor = user.ok_in("project", &["doctor"]);
        assert_lacks(&doctor, "  note ");
        let report = user.json(&["backfill", "--json"]);
        assert_eq!(
            (&report["exported"], &report["unchanged"]),
            (&json!(1), &json!(1)),
            "{report}"
        );
    }

    /// `compact` and `exit` are the client's slash commands. To compact, it asks the model for this
    /// many `summaries`.
    pub fn keeps_its_context_after_a_compaction(&self, compact: &str, summaries: u32, exit: &str) {
        let user = self.installed();
        let script = json!({
            "keys": ["One", {"turns": 1}, "Two", {"turns": 2}, compact, {"summaries": summaries}, "Three", {"turns": 3}, exit],
            "turns": [{"text": "Alpha."}, {"text": "Beta.", "tokens": 20000}, {"text": "Gamma."}],
        });
        let requests = self.converse(&user, script, &[]);
        let last = requests.last().unwrap();
        assert_has(last, "Mock summary of the conversation.");
        assert_eq!(last.matches("HERON-7").count(), 1);
        assert_has(&user.read("../stdout.txt"), "vaulthook is working");
        let note = only_note(&user, "vault/sessions");
        assert_once_and_in_order(&note, &["Alpha.", "Beta.", "compacted", "Gamma."]);
        assert_lacks(&note, "HERON-7");
    }

    /// In the terminal interface, where the user must see why the turn goes on.
    pub fn is_checked_and_sent_back_once(&self, exit: &str) {
        let user = self.installed();
        acting::add_failing_checks(&user);
        let script = json!({
            "keys": ["Go", {"turns": 3}, {"sleep": 2}, exit],
            "turns": [{"write": "a.py", "content": "x\n"}, {"text": "Alpha."}, {"text": "Beta."}],
        });
        acting::assert_checked(&user, &self.converse(&user, script, &[]));
        // A client draws only the cells that change, so a line over an earlier one can lack a
        // letter or a space here. Each of these pieces is only in the line for the user.
        let drawn = String::from_iter(user.read("../stdout.txt").split_whitespace());
        let pieces = ["checkssent", "agentback", "towork(round", "ofatmost3"];
        assert!(pieces.iter().any(|it| drawn.contains(it)), "{drawn}");
    }

    /// `task` are the arguments of the client's tool `task`, for a subagent of this type.
    pub fn tells_a_subagent(&self, task: Value, kind: &str) {
        let user = self.installed();
        acting::add_watcher(&user);
        let turns = json!([{"tool": "task", "args": task}, {"text": "Done."}, {"text": "Alpha."}]);
        let requests = self.converse(&user, json!({"turns": turns}), &[]);
        acting::assert_subagent_was_told(&user, &requests[1], kind);
    }

    /// The model runs a command, for which the client draws `dialog`, and then calls `question`.
    /// The user answers both with Enter.
    pub fn waits_twice(&self, config: Value, dialog: &str, question: Value, exit: &str) -> User {
        let user = self.installed();
        acting::add_watcher(&user);
        let (pause, enter) = (json!({"sleep": 1}), json!({"press": "\r"}));
        let script = json!({
            "keys": ["Go", {"wait": dialog}, pause, enter, {"wait": "Which one?"}, pause, enter, {"turns": 3}, exit],
            "turns": [{"shell": "touch x"}, question, {"text": "Alpha."}],
            "config": config,
        });
        self.converse(&user, script, &["--ask"]);
        user
    }

    pub fn works_on_when_vaulthook_is_gone(&self) {
        let user = super::user();
        user.place_program(EXECUTABLE, "bin/vaulthook");
        let mut init = user.program(user.path("bin/vaulthook"));
        let output = init
            .args(["init", "vault", "--agent", self.id])
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", all_of(&output));
        std::fs::remove_file(user.path("bin/vaulthook")).unwrap();
        let turns = json!([{"shell": "touch ran"}, {"text": "Alpha."}]);
        assert_eq!(self.converse(&user, json!({"turns": turns}), &[]).len(), 2);
        assert!(user.path("project/ran").exists());
    }
}
