//! Tells the MCP server which session calls it. The call names none, but the hook sees it first.

use super::Dirs;
use crate::files;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Default, Serialize, Deserialize)]
pub struct Caller {
    pub agent: String,
    pub session: String,
    pub subagent: Option<String>,
}

/// What both the hook and the MCP server know of a call.
pub struct Call<'a> {
    pub command: &'a str,
    pub arguments: &'a Value,
    /// The project's folder, so that an equal call in another project is another call.
    pub project: &'a Path,
}

pub fn announce(dirs: &Dirs, call: &Call, caller: &Caller) -> Result<()> {
    files::replace_cached(&call.path(dirs), &serde_json::to_vec(caller)?)
}

pub fn claim(dirs: &Dirs, call: &Call) -> Option<Caller> {
    let path = call.path(dirs);
    let caller = files::read_cached(&path)?;
    std::fs::remove_file(path).ok().and(Some(caller))
}

impl Call<'_> {
    fn path(&self, dirs: &Dirs) -> PathBuf {
        let mut arguments = self.arguments.clone();
        arguments.sort_all_objects();
        let parts = [
            self.command,
            &arguments.to_string(),
            &self.project.to_string_lossy(),
        ];
        dirs.state.join("calls").join(files::name_for(&parts))
    }
}
