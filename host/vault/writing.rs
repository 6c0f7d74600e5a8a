//! A plugin's writes, which are only staged, and the limits on them.

use super::{Access, Error, Place, Staged, Vault};
use crate::files::is_within;
use std::path::Path;

/// Each staged file takes two file descriptors during the commit, and macOS allows a process 256.
const MAX_STAGED_FILES: usize = 100;

impl Vault {
    pub fn write(&mut self, path: &str, text: String) -> Result<(), Error> {
        let place = self.check(path, Access::Write)?;
        self.check_room(&place, text.len())?;
        let mut staged = self.take_staged(&place, false)?;
        staged.content = text.into_bytes();
        self.staged.insert(place.key, staged);
        Ok(())
    }

    /// Replaces `length` bytes at `offset`; without an offset, adds to the end.
    pub fn splice(
        &mut self,
        path: &str,
        offset: Option<u64>,
        length: u64,
        text: &str,
    ) -> Result<(), Error> {
        let place = self.check(path, Access::Write)?;
        let was_staged = self.staged.contains_key(&place.key);
        let mut staged = self.take_staged(&place, true)?;
        let size = staged.content.len() as u64;
        let start = offset.unwrap_or(size);
        let result = match start.checked_add(length).filter(|end| *end <= size) {
            None => Err(Error::Other(format!(
                "cannot splice past the end of `{path}`"
            ))),
            Some(_) => self.check_room(&place, (size - length) as usize + text.len()),
        };
        if result.is_ok() {
            let replaced = start as usize..(start + length) as usize;
            staged.content.splice(replaced, text.bytes());
        }
        if was_staged || result.is_ok() {
            self.staged.insert(place.key, staged);
        }
        result
    }

    /// Makes the files that this run creates readable only by the user.
    pub fn keep_private(&mut self) {
        self.is_private = true;
    }

    pub fn into_writes(self) -> Vec<Staged> {
        let mut writes: Vec<_> = self.staged.into_values().collect();
        (writes.iter_mut()).for_each(|write| write.is_private = self.is_private);
        writes
    }

    /// The file's pending version, taken out of `staged`, or else a new one.
    fn take_staged(&mut self, place: &Place, with_content: bool) -> Result<Staged, Error> {
        if let Some(staged) = self.staged.remove(&place.key) {
            return Ok(staged);
        }
        let content = match self.content(place, 0, if with_content { u64::MAX } else { 0 }) {
            Err(Error::NotFound(_)) => Vec::new(),
            other => other?,
        };
        Ok(Staged {
            path: place.path.clone(),
            root: place.root.folder.clone(),
            content,
            is_private: false,
            base: self.first_seen.get(&place.key).copied().flatten(),
        })
    }

    /// Whether this file, at this size, fits beside the other staged ones.
    fn check_room(&self, place: &Place, size: usize) -> Result<(), Error> {
        let (path, own) = (&place.path, &place.key);
        let mut others = self.staged.iter().filter(|(other, _)| *other != own);
        let bytes: usize = others.clone().map(|(_, other)| other.content.len()).sum();
        let count = others.clone().count();
        let is_below = |a: &Path, b: &Path| a.parent().is_some_and(|folder| is_within(folder, b));
        if others.any(|(other, _)| is_below(other, own) || is_below(own, other)) {
            let reason = format!("with `{path}`, one name would be both a file and a folder");
            Err(Error::Other(reason))
        } else if count >= MAX_STAGED_FILES {
            let reason = format!("one run may write at most {MAX_STAGED_FILES} files");
            Err(Error::TooLarge(reason))
        } else if bytes + size > self.byte_limit {
            Err(self.too_large(&format!("with `{path}`, its writes are")))
        } else {
            Ok(())
        }
    }
}
