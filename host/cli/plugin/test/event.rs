//! One `[[event]]` of a case: the keys that it takes, and the plugin's event that they make.

use super::expectation::Expectation;
use super::values::{check_paths, expanded, text_or, time};
use super::{conversation, played};
use crate::config::Manifest;
use crate::config::schema::{self, Fault};
use crate::event::{CommandCall, Edit, Kind, ToolCall, ToolOutcome, Wait};
use crate::files;
use crate::system::paths::{native, portable};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::path::Path;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Event {
    pub on: String,
    pub now: Option<String>,
    pub session: Option<String>,
    pub agent: Option<String>,
    pub subagent: Option<String>,
    pub transcript: Vec<Value>,
    pub git: Option<Value>,
    pub results: Vec<Value>,
    pub expect: Option<Expectation>,
    /// The keys that depend on `on`.
    #[serde(flatten)]
    details: Map<String, Value>,
}

impl Event {
    pub fn check(event: &Value, manifest: &Manifest) -> Result<(), Fault> {
        let named = json!({"required": ["on"], "properties": {"on": {"enum": Kind::NAMES}}, "additionalProperties": true});
        schema::check(event, &named)?;
        let on = event["on"].as_str().unwrap_or_default();
        if on == Kind::PROGRAM_END {
            return Err(
                Fault::new("give `results` on the event that runs the program").under("on"),
            );
        }
        schema::check_with(event, &schema_for(on), &mut |_, text| time(text).map(drop))?;
        check_paths(&event["expect"]["writes"])
            .map_err(|fault| fault.under("writes").under("expect"))?;

        let has = |key| event.get(key).is_some();
        if Kind::is_about_a_tool(on) && !["tool", "shell-command", "edits"].into_iter().any(has) {
            return Err(Fault::new("give `tool`, `shell-command` or `edits`"));
        }
        let asked = manifest.requests.get("on").and_then(Value::as_array);
        match event["name"].as_str() {
            Some(name) => (manifest.command(name).map(drop)).map_err(|fault| fault.under("name")),
            None if asked.is_some_and(|asked| asked.contains(&event["on"])) => Ok(()),
            None => Err(Fault::new(format!("the manifest's `on` lacks \"{on}\"")).under("on")),
        }
    }

    /// `folder` takes the place of `$CASE`.
    pub fn kind(&self, folder: &str, project: &Path) -> Kind {
        let keys = expanded(&self.details.clone().into(), folder);
        let text = |key: &str, default: &str| text_or(&keys[key], default);
        match self.on.as_str() {
            "session-start" => Kind::SessionStart(text("reason", "startup")),
            "prompt" => Kind::Prompt(text("text", "")),
            "before-tool" => Kind::BeforeTool(tool_call(&keys, project)),
            "after-tool" => Kind::AfterTool(ToolOutcome {
                call: tool_call(&keys, project),
                succeeded: keys["succeeded"].as_bool(),
                output: text("output", ""),
            }),
            "turn-end" => Kind::TurnEnd(text("reason", "completed")),
            "before-compact" => Kind::BeforeCompact,
            "session-end" => Kind::SessionEnd,
            "needs-input" => Kind::NeedsInput(Wait {
                reason: text("reason", "idle"),
                message: text("message", ""),
            }),
            "permission-request" => Kind::PermissionRequest(tool_call(&keys, project)),
            "config-change" => Kind::ConfigChange {
                source: text("source", ""),
                path: text("path", ""),
            },
            "subagent-start" => Kind::SubagentStart(text("type", "")),
            "subagent-end" => Kind::SubagentEnd(text("type", "")),
            _ => Kind::Command(CommandCall {
                name: text("name", ""),
                arguments: keys.get("arguments").map_or("{}".into(), Value::to_string),
            }),
        }
    }
}

fn tool_call(keys: &Value, project: &Path) -> ToolCall {
    let absolute = |from: &Path, path: &Value| match native(&text_or(path, "")) {
        // Joining would give `/b.py` a drive on Windows, and a case must pass on every system.
        path if path.has_root() => files::normalize(&path),
        path => files::normalize(&from.join(path)),
    };
    let cwd = absolute(project, &keys["cwd"]);
    let edits = keys["edits"].as_array().into_iter().flatten();
    let edits = edits.map(|edit| Edit {
        path: portable(&absolute(&cwd, &edit["path"])),
        action: text_or(&edit["action"], "change"),
        removed: text_or(&edit["removed"], ""),
        added: text_or(&edit["added"], ""),
    });
    let shell_command = keys["shell-command"].as_str().map(str::to_owned);
    let usual_name = shell_command.as_ref().map_or("Edit", |_| "Bash");
    ToolCall {
        id: Some("call-1".into()),
        name: text_or(&keys["tool"], usual_name),
        cwd: portable(&cwd),
        input: keys.get("input").map_or("{}".into(), Value::to_string),
        shell_command,
        edits: edits.collect(),
    }
}

fn schema_for(on: &str) -> Value {
    let (text, table) = (json!({"type": "string"}), json!({"type": "object"}));
    let edit = json!({
        "type": "object", "required": ["path"],
        "properties": {"path": text, "action": text, "removed": text, "added": text},
    });
    let mut call = json!({
        "tool": text, "cwd": text, "input": table, "shell-command": text,
        "edits": {"type": "array", "items": edit},
    });
    let (mut keys, required) = match on {
        "session-start" | "turn-end" => (json!({"reason": text}), None),
        "prompt" => (json!({"text": text}), Some("text")),
        "needs-input" => (json!({"reason": text, "message": text}), None),
        "config-change" => (json!({"source": text, "path": text}), None),
        "subagent-start" | "subagent-end" => (json!({"type": text}), Some("subagent")),
        "before-tool" | "permission-request" => (call, None),
        "after-tool" => {
            call["output"] = text.clone();
            call["succeeded"] = json!({"type": "boolean"});
            (call, None)
        }
        "command" => (json!({"name": text, "arguments": table}), Some("name")),
        _ => (json!({}), None),
    };
    for key in ["on", "session", "agent", "subagent"] {
        keys[key] = text.clone();
    }
    keys["now"] = json!({"type": "string", "format": "time"});
    keys["transcript"] = conversation::schema();
    keys["git"] = played::git_schema();
    keys["results"] = played::results_schema();
    keys["expect"] = Expectation::schema();
    json!({"properties": keys, "required": required.as_slice()})
}
