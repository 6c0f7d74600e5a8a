//! What one event of a session leaves for a later one, as small files with a name each.
//! If one cannot be written, the later event goes without it.

use super::Dirs;
use crate::files;
use std::fs;
use std::path::PathBuf;

pub struct Pending<'a> {
    pub dirs: &'a Dirs,
    pub agent: &'a str,
    pub session: &'a str,
}

impl Pending<'_> {
    pub fn put(&self, name: &str, text: &str) {
        let _ = files::replace_cached(&self.path(name), text.as_bytes());
    }

    pub fn get(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.path(name)).ok()
    }

    /// Of parallel callers, only the one that removes the file gets its text.
    pub fn take(&self, name: &str) -> Option<String> {
        self.get(name)
            .filter(|_| fs::remove_file(self.path(name)).is_ok())
    }

    /// Sets a mark, and returns false if it was set already.
    pub fn mark(&self, name: &str) -> bool {
        let _ = files::create_private(&self.dirs.state.join("pending"));
        let created = fs::File::create_new(self.path(name));
        !created.is_err_and(|error| error.kind() == std::io::ErrorKind::AlreadyExists)
    }

    fn path(&self, name: &str) -> PathBuf {
        let name = files::name_for(&[self.agent, self.session, name]);
        self.dirs.state.join("pending").join(name)
    }
}
