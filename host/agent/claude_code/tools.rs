//! What Claude Code's tools do, in the words of the plugin interface.

use crate::event::ToolCall;
use serde_json::Value;

pub fn read(call: &mut ToolCall, mut input: Value) -> bool {
    fn text<'a>(object: &'a Value, key: &str) -> &'a str {
        object[key].as_str().unwrap_or_default()
    }
    // A file can have megabytes, so its text is moved and not copied.
    let content = input.get_mut("content").map(Value::take);
    let (input, file) = (&input, text(&input, "file_path"));
    match call.name.as_str() {
        "Bash" | "PowerShell" => call.shell_command = Some(text(input, "command").into()),
        // Monitor may watch a socket instead.
        "Monitor" => call.shell_command = input["command"].as_str().map(Into::into),
        "Write" => match content {
            Some(Value::String(content)) => call.add_edit(file, "write", "", content),
            _ => call.add_edit(file, "write", "", ""),
        },
        "NotebookEdit" => {
            let notebook = text(input, "notebook_path");
            call.add_edit(notebook, "change", "", text(input, "new_source"));
        }
        // Only older clients have MultiEdit.
        "Edit" | "MultiEdit" => {
            let several = input["edits"].as_array().map(Vec::as_slice);
            for edit in several.unwrap_or(std::slice::from_ref(input)) {
                let (old, new) = (text(edit, "old_string"), text(edit, "new_string"));
                call.add_edit(file, "change", old, new);
            }
        }
        _ => {}
    }
    true
}
