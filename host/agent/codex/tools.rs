//! What Codex's tools do, in the words of the plugin interface. All edits come as one patch.

use crate::agent::patch;
use crate::event::ToolCall;
use serde_json::Value;

pub fn read(call: &mut ToolCall, input: Value) -> bool {
    let command = input["command"].as_str().unwrap_or_default();
    match call.name.as_str() {
        // Codex announces this again as `apply_patch`, and plugins should see it once.
        "Bash" if is_only_a_patch(command) => return false,
        "Bash" => call.shell_command = Some(command.into()),
        "apply_patch" => patch::read(call, command),
        _ => {}
    }
    true
}

/// Whether the command is `apply_patch <<'EOF'`, a patch, `EOF`, and nothing else.
fn is_only_a_patch(command: &str) -> bool {
    let mut lines = command.trim().lines();
    let program = lines.next().and_then(|it| it.strip_prefix("apply_patch"));
    let opening = program.and_then(|rest| rest.trim_start().strip_prefix("<<"));
    let Some(word) = opening.map(str::trim) else {
        return false;
    };
    let marker = word.trim_matches(['\'', '"']);
    // Without quotes around the marker, a shell would run what the patch substitutes.
    let is_inert = marker != word || !command.contains(['$', '`']);
    let is_plain = (marker.chars()).all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_inert
        && !marker.is_empty()
        && is_plain
        && lines.next() == Some("*** Begin Patch")
        && lines.any(|line| line == marker)
        && lines.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_command_that_does_more_than_patch_is_not_dropped() {
        let patch = "*** Begin Patch\n*** Add File: a\n+$(x)\n*** End Patch";
        assert!(is_only_a_patch(&format!(
            "apply_patch <<'EOF'\n{patch}\nEOF\n"
        )));
        for command in [
            format!("apply_patch <<'EOF'\n{patch}\nEOF\nrm x\nEOF"),
            format!("apply_patch <<'EOF' && rm x\n{patch}\nEOF"),
            format!("rm x; apply_patch <<'EOF'\n{patch}\nEOF"),
            format!("apply_patch <<EOF\n{patch}\nEOF"),
        ] {
            assert!(!is_only_a_patch(&command), "{command}");
        }
    }
}
