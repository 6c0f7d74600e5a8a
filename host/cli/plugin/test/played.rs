//! What an `[[event]]` says in the place of git and of the programs, none of which a test starts.

use super::values::{expanded, text_or};
use crate::dispatch;
use crate::event::Ending;
use crate::programs::git;
use serde_json::{Value, json};

pub fn git_schema() -> Value {
    let statuses = ["added", "modified", "deleted", "untracked", "conflicted"];
    json!({"type": "object", "properties": {
        "branch": {"type": "string"},
        "changes": {"type": "array", "items": {
            "type": "object", "required": ["path"],
            "properties": {"path": {"type": "string"}, "status": {"enum": statuses}, "staged": {"type": "boolean"}},
        }},
    }})
}

pub fn results_schema() -> Value {
    json!({"type": "array", "items": {"type": "object", "properties": {
        "exit-code": {"type": "integer", "minimum": 0, "maximum": 255},
        "status": {"enum": ["exited", "timed-out", "killed", "not-started"]},
        "output": {"type": "string"},
    }}})
}

/// `folder` takes the place of `$CASE`.
pub fn of(git: Option<&Value>, results: &[Value], folder: &str) -> dispatch::Played {
    let change = |change: &Value| git::Change {
        path: text_or(&change["path"], ""),
        status: text_or(&change["status"], "modified"),
        staged: change["staged"] == true,
    };
    let result = |result: &Value| {
        let ending = match result["status"].as_str() {
            Some("timed-out") => Ending::TimedOut,
            Some("killed") => Ending::Killed,
            Some("not-started") => Ending::NotStarted,
            _ => Ending::Exited(result["exit-code"].as_i64().unwrap_or(0) as i32),
        };
        (ending, text_or(&expanded(&result["output"], folder), ""))
    };
    dispatch::Played {
        git: git.map(|git| git::Played {
            branch: git["branch"].as_str().map(Into::into),
            changes: git["changes"]
                .as_array()
                .into_iter()
                .flatten()
                .map(change)
                .collect(),
        }),
        results: results.iter().map(result).collect(),
    }
}
