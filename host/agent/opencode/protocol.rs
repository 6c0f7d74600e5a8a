//! What the shim sends to the hook, and what it gets back.

use super::{EVENTS, database, transcript};
use crate::agent::{HookEvent, Incoming, Payload, notification, patch, resume};
use crate::event::{Kind, ToolCall, ToolOutcome};
use crate::reply::{Reply, Verdict};
use crate::transcript::Outcome;
use anyhow::{Result, ensure};
use serde_json::{Map, Value};

pub fn decode(payload: &Payload) -> Result<Option<Incoming>> {
    let Some(event) = payload.event(EVENTS)? else {
        return Ok(None);
    };
    let kind = match event.name {
        "session.start" => Kind::SessionStart(payload.text("source")),
        "prompt" => Kind::Prompt(payload.text("prompt")),
        "tool.before" => Kind::BeforeTool(tool_call(payload)?),
        "tool.after" => {
            let error: Option<String> = payload.get("error")?;
            // A call that was refused never ran.
            if error
                .as_deref()
                .is_some_and(|it| transcript::outcome_of(it) == Outcome::Refused)
            {
                return Ok(None);
            }
            Kind::AfterTool(ToolOutcome {
                call: tool_call(payload)?,
                succeeded: Some(
                    error.is_none() && payload.json("exit_code").is_none_or(|code| code == "0"),
                ),
                output: error.unwrap_or_else(|| payload.text("output")),
            })
        }
        "session.idle" => Kind::TurnEnd(payload.text("ending")),
        "session.compacting" => Kind::BeforeCompact,
        "question.asked" => notification::needs_input("question", payload.text("message"))?,
        "permission.asked" => Kind::PermissionRequest(tool_call(payload)?),
        "subagent.start" => Kind::SubagentStart(payload.text("agent_type")),
        "subagent.end" => Kind::SubagentEnd(payload.text("agent_type")),
        _ => Kind::SessionEnd,
    };
    let mut incoming = payload.incoming(event, kind)?;
    let id = &incoming.session_id;
    incoming.transcript = Some(database::conversation(
        id.clone(),
        payload.get("transcript_path")?,
    ));
    // A fork starts like a new session. OpenCode has no file for each session, so the id takes the
    // place of a path.
    incoming.continued_in = (event.kind == "session-start").then(|| id.into());
    Ok(Some(incoming))
}

fn tool_call(payload: &Payload) -> Result<ToolCall> {
    let (mut call, input) = payload.tool_call("vaulthook_")?;
    let text = |key| input[key].as_str().unwrap_or_default();
    match call.name.as_str() {
        "bash" => call.set_command(text("command"), text("workdir")),
        "write" => call.add_edit(text("filePath"), "write", "", text("content")),
        "edit" => call.add_edit(
            text("filePath"),
            "change",
            text("oldString"),
            text("newString"),
        ),
        "apply_patch" => patch::read(&mut call, text("patchText")),
        _ => {}
    }
    Ok(call)
}

pub fn encode(reply: &Reply) -> Option<String> {
    let mut output = Map::new();
    if !reply.notices.is_empty() {
        output.insert("notices".into(), reply.notices.clone().into());
    }
    if let Some(Verdict::Deny(reason) | Verdict::Ask(reason)) = &reply.verdict {
        output.insert("deny".into(), reason.as_str().into());
    } else if let Some(reason) = &reply.resume {
        output.insert("resume".into(), resume::as_prompt(reason).into());
    } else if !reply.context.is_empty() {
        output.insert("context".into(), reply.context_text().into());
    }
    (!output.is_empty()).then(|| Value::from(output).to_string())
}

pub fn check_reply(event: &HookEvent, output: &str) -> Result<()> {
    for key in serde_json::from_str::<Map<_, _>>(output)?.keys() {
        let is_taken = matches!(
            (key.as_str(), event.kind),
            ("notices", _)
                | ("deny", "prompt" | "before-tool")
                | ("resume", "turn-end")
                | (
                    "context",
                    "session-start" | "prompt" | "after-tool" | "subagent-start"
                )
        );
        ensure!(is_taken, "our plugin in OpenCode does not take its `{key}`");
    }
    Ok(())
}
