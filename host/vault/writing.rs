//! A plugin's writes, which are only staged, and the limits on them.

use super::{Access, Error, Place, Staged, Vault};

/// Each takes two descriptors while it is committed, and macOS allows a process 256.
const MAX_STAGED_FILES: usize = 100;

impl Vault {
    pub fn write(&mut self, path: &str, text: String) -> Result<(), Error> {
        let place = self.check(path, Access::Write)?;
        self.check_room(&place, text.len())?;
        let mut staged = self.take_staged(&place, false)?;
        staged.content = text.into_bytes();
        self.staged.insert(place.absolute, staged);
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
        let was_staged = self.staged.contains_key(&place.absolute);
        let mut staged = self.take_staged(&place, true)?;
        let size = staged.content.len() as u64;
        let start = offset.unwrap_or(size);
        let result = match start.checked_add(length).filter(|end| *end <= size) {
            None => Err(Error::Other(format!(
                "cannot splice past the end of `{path}`"
            ))),
            Some(end) => {
                (self.check_room(&place, (size - length) as usize + text.len())).map(|()| {
                    drop(
                        staged
                            .content
                            .splice(start as usize..end as usize, text.bytes()),
                    )
                })
            }
        };
        if was_staged || result.is_ok() {
            self.staged.insert(place.absolute, staged);
        }
        result
    }

    /// Makes the files that this run creates readable only by the user.
    pub fn keep_private(&mut self) {
        self.is_private = true;
    }

    pub fn into_writes(self) -> Vec<Staged> {
        let is_private = self.is_private;
        let writes = self.staged.into_values();
        writes
            .map(|write| Staged {
                is_private,
                ..write
            })
            .collect()
    }

    /// The file's pending version, taken out of `staged`, or else a new one.
    fn take_staged(&mut self, place: &Place, with_content: bool) -> Result<Staged, Error> {
        if let Some(staged) = self.staged.remove(&place.absolute) {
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
            base: self.first_seen.get(&place.absolute).copied().flatten(),
        })
    }

    /// Whether this file, at this size, fits beside the other staged ones.
    fn check_room(&self, place: &Place, size: usize) -> Result<(), Error> {
        let others = || {
            self.staged
                .iter()
                .filter(|(path, _)| **path != place.absolute)
        };
        if others().any(|(other, _)| {
            other.starts_with(&place.absolute) || place.absolute.starts_with(other)
        }) {
            return Err(Error::Other(format!(
                "with `{}`, one name would be both a file and a folder",
                place.path
            )));
        }
        if others().count() >= MAX_STAGED_FILES {
            return Err(Error::TooLarge(format!(
                "one run may write at most {MAX_STAGED_FILES} files"
            )));
        }
        if others()
            .map(|(_, other)| other.content.len())
            .sum::<usize>()
            + size
            > self.byte_limit
        {
            return Err(self.too_large(&format!("with `{}`, its writes are", place.path)));
        }
        Ok(())
    }
}
