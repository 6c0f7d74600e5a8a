//! Sends the hook an agent's payloads, and holds every reply to the agents' rules.

use super::{User, all_of, pipe};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

#[derive(Clone)]
pub struct Session<'a> {
    user: &'a User,
    pub id: String,
    /// "claude-code" or "codex".
    pub agent: &'static str,
    pub opened: PathBuf,
    /// Absent until a test writes it.
    pub transcript: PathBuf,
}

/// Each part is empty if the hook did not send it.
#[derive(Debug, Default, PartialEq)]
pub struct Reply {
    /// What reaches the model.
    pub context: String,
    /// What reaches the user.
    pub notices: String,
    /// "ask", "deny" or, for a prompt, "block".
    pub decision: String,
    pub reason: String,
}

impl<'a> Session<'a> {
    pub(super) fn new(user: &'a User, folder: &str) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(1);
        let id = format!(
            "{:08x}-0000-4000-8000-000000000000",
            COUNT.fetch_add(1, Ordering::Relaxed)
        );
        std::fs::create_dir_all(user.path(folder)).unwrap();
        let transcript = user.path(&format!("transcripts/{id}.jsonl"));
        Self {
            user,
            id,
            agent: "claude-code",
            opened: user.path(folder),
            transcript,
        }
    }

    pub fn start(&self) -> Reply {
        self.send("SessionStart", json!({"source": "startup"}))
    }

    pub fn prompt(&self, text: &str) -> Reply {
        self.send("UserPromptSubmit", json!({"prompt": text}))
    }

    pub fn before_tool(&self, name: &str, input: Value) -> Reply {
        self.send(
            "PreToolUse",
            json!({"tool_name": name, "tool_input": input, "tool_use_id": "call-1"}),
        )
    }

    pub fn before_bash(&self, command: &str) -> Reply {
        self.before_tool("Bash", json!({"command": command}))
    }

    /// `path` is relative to where the session was opened.
    pub fn before_write(&self, path: &str, content: &str) -> Reply {
        self.before_tool(
            "Write",
            json!({"file_path": self.opened.join(path), "content": content}),
        )
    }

    pub fn stop(&self) -> Reply {
        self.send("Stop", json!({}))
    }

    /// Adds a prompt and its answer to the transcript, as Claude Code stores them.
    pub fn converse(&self, prompt: &str, answer: &str) {
        self.record("user", json!(prompt), json!({}));
        self.record(
            "assistant",
            json!([{"type": "text", "text": answer}]),
            json!({}),
        );
    }

    /// Adds one message to the transcript. `fields` are added to its record, or replace the usual ones.
    pub fn record(&self, role: &str, content: Value, fields: Value) {
        let text = std::fs::read_to_string(&self.transcript).unwrap_or_default();
        let count = text.lines().count();
        let mut record = json!({
            "parentUuid": count.checked_sub(1).map(|parent| format!("record-{parent}")),
            "type": role, "message": {"role": role, "content": content}, "uuid": format!("record-{count}"),
            "timestamp": format!("2026-05-04T09:{:02}:{:02}.000Z", count / 60, count % 60),
            "sessionId": self.id, "cwd": self.opened,
        });
        record
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        self.user.write(
            self.transcript.to_str().unwrap(),
            format!("{text}{record}\n"),
        );
    }

    /// Calls one of our tools as an agent does: the hook sees the call, and then the MCP server gets it.
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> String {
        self.before_tool(&format!("mcp__vaulthook__{tool}"), arguments.clone())
            .assert_silent();
        let mut server = self.user.command(&["mcp"]);
        server
            .current_dir(&self.opened)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut server = server.spawn().unwrap();
        let mut input = server.stdin.take().unwrap();
        let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        for message in [
            json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
            json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
            json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}),
        ] {
            writeln!(input, "{message}").unwrap();
        }
        let line = BufReader::new(server.stdout.take().unwrap()).lines().nth(1);
        drop(input);
        server.wait().unwrap();
        let reply: Value = serde_json::from_str(&line.unwrap().unwrap()).unwrap();
        assert_ne!(reply["result"]["isError"], true, "{reply}");
        reply["result"]["content"][0]["text"]
            .as_str()
            .unwrap()
            .into()
    }

    #[track_caller]
    pub fn send(&self, event: &str, fields: Value) -> Reply {
        Reply::parse(
            event,
            &pipe(&mut self.command(), self.payload(event, fields).as_bytes()),
        )
    }

    pub fn payload(&self, event: &str, fields: Value) -> String {
        let mut payload = json!({
            "session_id": self.id, "transcript_path": self.transcript, "cwd": self.opened, "hook_event_name": event,
        });
        payload
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        format!("{payload}\n")
    }

    /// The hook as this session's agent starts it.
    pub fn command(&self) -> Command {
        let mut command = self.user.command(&["hook", "--agent", self.agent]);
        if self.agent == "claude-code" {
            command.env("CLAUDE_PROJECT_DIR", &self.opened);
        }
        command
    }
}

impl Reply {
    #[track_caller]
    pub fn parse(event: &str, output: &Output) -> Self {
        assert_eq!(output.status.code(), Some(0), "{}", all_of(output));
        if output.stdout.is_empty() {
            return Self::default();
        }
        let mut reply: Value = serde_json::from_slice(&output.stdout).expect("one JSON document");
        let mut specific = reply.as_object_mut().unwrap().remove("hookSpecificOutput");
        let take = |object: &mut Value, key| match object.as_object_mut().unwrap().remove(key) {
            Some(value) => value
                .as_str()
                .filter(|text| !text.is_empty())
                .expect("some text")
                .to_owned(),
            None => String::new(),
        };
        let mut parsed = Self {
            context: String::new(),
            notices: take(&mut reply, "systemMessage"),
            decision: take(&mut reply, "decision"),
            reason: take(&mut reply, "reason"),
        };
        assert!(parsed.decision.is_empty() || matches!(event, "UserPromptSubmit" | "Stop"));
        if let Some(specific) = &mut specific {
            assert_eq!(take(specific, "hookEventName"), event);
            assert!(
                ["SessionStart", "UserPromptSubmit", "SubagentStart"].contains(&event)
                    || event.contains("ToolUse")
            );
            parsed.context = take(specific, "additionalContext");
            parsed.decision += &take(specific, "permissionDecision");
            parsed.reason += &take(specific, "permissionDecisionReason");
            assert_eq!(*specific, json!({}), "an unknown field voids the reply");
        }
        assert_eq!(reply, json!({}), "an unknown field voids the reply");
        assert!(["", "ask", "deny", "block"].contains(&parsed.decision.as_str()));
        assert!(parsed.context.encode_utf16().count() <= 10_000);
        parsed
    }

    #[track_caller]
    pub fn assert_silent(&self) {
        assert_eq!(*self, Self::default());
    }
}
