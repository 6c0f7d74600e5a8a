//! Adds to a tool call what an agent has read from its input.

use crate::event::{Edit, ToolCall};
use crate::files;
use crate::system::paths::{native, portable};

impl ToolCall {
    pub(super) fn add_edit(
        &mut self,
        path: &str,
        action: &str,
        removed: &str,
        added: impl Into<String>,
    ) {
        self.edits.push(Edit {
            path: self.absolute(path),
            action: action.into(),
            removed: removed.into(),
            added: added.into(),
        });
    }

    /// For a shell tool that names the folder to run in. An empty name is the call's own folder.
    pub(super) fn set_command(&mut self, command: &str, folder: &str) {
        self.cwd = self.absolute(folder);
        self.shell_command = Some(command.into());
    }

    fn absolute(&self, path: &str) -> String {
        portable(&files::normalize(&native(&self.cwd).join(native(path))))
    }
}
