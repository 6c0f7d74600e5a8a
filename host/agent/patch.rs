//! The format of `apply_patch`, the edit tool that every agent gives to OpenAI's models.

use crate::event::ToolCall;
use crate::system::paths::portable;

/// Each hunk becomes an edit. Unchanged lines count as both removed and added.
pub fn read(call: &mut ToolCall, patch: &str) {
    for line in patch.lines() {
        // A header may have space around it, unless it could be a hunk's unchanged line.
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

/// The files that a patch names, and what it does to each.
pub fn files(patch: &str) -> Vec<(String, &'static str)> {
    let mut edits: Vec<(String, &str)> = Vec::new();
    for (verb, path) in (patch.lines()).filter_map(|it| it.strip_prefix("*** ")?.split_once(": ")) {
        let action = match (verb, edits.last_mut()) {
            ("Add File", _) => "write",
            ("Update File", _) => "change",
            ("Delete File", _) => "delete",
            ("Move to", Some(old)) => {
                old.1 = "delete";
                "write"
            }
            _ => continue,
        };
        edits.push((path.trim().into(), action));
    }
    edits
}

/// The argument that a transcript shows for a call that edits these files.
pub fn argument(edits: &[(String, &str)]) -> String {
    let paths: Vec<_> = edits
        .iter()
        .map(|(path, _)| portable(path.as_ref()))
        .collect();
    paths.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn edits(patch: &str) -> Vec<[String; 4]> {
        let mut call = ToolCall {
            cwd: "/app".into(),
            ..ToolCall::default()
        };
        read(&mut call, patch);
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
            ["/app/a", "delete", "", ""],
            ["/b", "change", "same\nold\n", "same\nnew\n"],
            ["/b", "change", "", "more\n"],
            ["/c", "write", "", "*** Delete File: no\n"],
            ["/app/d", "delete", "", ""],
        ];
        assert_eq!(edits(patch), expected);
        assert_eq!(edits(&patch.replace('\n', "\r\n")), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn an_added_file_arrives_whole(lines in prop::collection::vec("(\\*\\*\\* Add File: |@@)?\\PC{0,12}", 0..8)) {
            let body: String = lines.iter().map(|line| format!("+{line}\n")).collect();
            let content: String = lines.iter().map(|line| format!("{line}\n")).collect();
            let found = edits(&format!("*** Begin Patch\n*** Add File: a\n{body}*** End Patch"));
            prop_assert_eq!(found, [["/app/a", "write", "", &content]]);
        }
    }
}
