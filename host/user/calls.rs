//! What the hook and the MCP server leave for each other about one call. The call names no session,
//! but the hook sees it first; the server cannot reach the user, but the hook sees its result.

use super::Dirs;
use crate::files;
use anyhow::Result;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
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
    take(&call.path(dirs))
}

pub fn leave_notices(dirs: &Dirs, call: &Call, notices: &[String]) -> Result<()> {
    let path = call.path(dirs).with_extension("notices");
    match notices {
        [] => Ok(()),
        _ => files::replace_cached(&path, &serde_json::to_vec(notices)?),
    }
}

pub fn take_notices(dirs: &Dirs, call: &Call) -> Vec<String> {
    take(&call.path(dirs).with_extension("notices")).unwrap_or_default()
}

fn take<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let value = files::read_cached(path)?;
    std::fs::remove_file(path).ok().and(Some(value))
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
