//! What Codex's tools do, in the words of the plugin interface. All edits come as one patch.

use crate::event::ToolCall;
use serde_json::Value;

pub fn read(call: &mut ToolCall, input: &Value) -> bool {
    let command = input["command"].as_str().unwrap_or_default();
    match call.name.as_str() {
        // Codex announces this again as `apply_patch`, and plugins should see it once.
        "Bash" if is_only_a_patch(command) => return false,
        "Bash" => call.shell_command = Some(command.into()),
        "apply_patch" => read_patch(call, command),
        _ => {}
    }
    true
}

/// Whether the command is `apply_patch <<'EOF'`, a patch, `EOF`, and nothing else.
fn is_only_a_patch(command: &str) -> bool {
    let mut lines = command.trim().lines();
    let opening = lines.next().and_then(|line| {
        line.strip_prefix("apply_patch")?
            .trim_start()
            .strip_prefix("<<")
    });
    let Some(word) = opening.map(str::trim) else {
        return false;
    };
    let marker = word.trim_matches(['\'', '"']);
    // Without quotes around the marker, a shell would run what the patch substitutes.
    let is_inert = marker != word || !command.contains(['$', '`']);
    is_inert
        && !marker.is_empty()
        && marker
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '_')
        && lines.next() == Some("*** Begin Patch")
        && lines.any(|line| line == marker)
        && lines.next().is_none()
}

/// Each hunk becomes an edit. Unchanged lines count as both removed and added.
fn read_patch(call: &mut ToolCall, patch: &str) {
    for line in patch.lines() {
        // Codex takes a header with space around it, unless it could be a hunk's unchanged line.
        let in_hunk = call
            .edits
            .last()
            .is_some_and(|edit| edit.action == "change" && !edit.removed.is_empty());
        let header = if in_hunk {
            line.trim_end()
        } else {
            line.trim()
        };
        if let Some((verb, path)) = header
            .strip_prefix("*** ")
            .and_then(|header| header.split_once(": "))
        {
            match verb {
                "Add File" => call.add_edit(path, "write", "", ""),
                "Delete File" => call.add_edit(path, "delete", "", ""),
                "Update File" => call.add_edit(path, "change", "", ""),
                "Move to" => {
                    if let Some(old) = call.edits.last_mut() {
                        old.action = "delete".into();
                    }
                    call.add_edit(path, "change", "", "");
                }
                _ => {}
            }
            continue;
        }
        let Some(edit) = call.edits.last_mut() else {
            continue;
        };
        let (mark, text) = line
            .split_at_checked(1)
            .unwrap_or((if line.is_empty() { " " } else { "" }, ""));
        if matches!(mark, " " | "-") && edit.action == "change" {
            edit.removed.extend([text, "\n"]);
        }
        if mark == "+" || (mark == " " && edit.action == "change") {
            edit.added.extend([text, "\n"]);
        }
        if line.starts_with("@@") && !(edit.added.is_empty() && edit.removed.is_empty()) {
            let path = edit.path.clone();
            call.add_edit(&path, "change", "", "");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn edits(patch: &str) -> Vec<[String; 4]> {
        let mut call = ToolCall {
            id: None,
            name: "apply_patch".into(),
            cwd: "/p".into(),
            input: String::new(),
            shell_command: None,
            edits: Vec::new(),
        };
        assert!(read(&mut call, &serde_json::json!({ "command": patch })));
        call.edits
            .into_iter()
            .map(|edit| [edit.path, edit.action, edit.removed, edit.added])
            .collect()
    }

    #[test]
    fn a_patch_is_an_edit_for_each_hunk_and_file() {
        let patch = "*** Begin Patch\n*** Update File: a\n*** Move to: ../b\n@@ fn x\n same\n-old\n+new\n@@\n+more\n\
                     *** Add File: /c\n+*** Delete File: no\n*** Delete File: d\n*** End Patch\n";
        let expected = [
            ["/p/a", "delete", "", ""],
            ["/b", "change", "same\nold\n", "same\nnew\n"],
            ["/b", "change", "", "more\n"],
            ["/c", "write", "", "*** Delete File: no\n"],
            ["/p/d", "delete", "", ""],
        ];
        assert_eq!(edits(patch), expected);
        assert_eq!(edits(&patch.replace('\n', "\r\n")), expected);
    }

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

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn an_added_file_arrives_whole(lines in prop::collection::vec("(\\*\\*\\* Add File: |@@)?\\PC{0,12}", 0..8)) {
            let body: String = lines.iter().map(|line| format!("+{line}\n")).collect();
            let content: String = lines.iter().map(|line| format!("{line}\n")).collect();
            let found = edits(&format!("*** Begin Patch\n*** Add File: a\n{body}*** End Patch"));
            prop_assert_eq!(found, [["/p/a", "write", "", &content]]);
        }
    }
}
