//! Files. The checks are in [`crate::vault`]; this only translates.

use super::Guest;
use crate::sandbox::wit::errors::Error;
use crate::sandbox::wit::vault::{File, Host};
use crate::system::paths::portable;
use crate::vault::{self, FileInfo, Seen, Vault};

impl Guest {
    fn in_vault<T>(
        &mut self,
        call: impl FnOnce(&mut Vault) -> Result<T, vault::Error>,
    ) -> Result<T, Error> {
        call(&mut self.access.vault).map_err(|error| {
            self.refuse(match error {
                vault::Error::Denied(reason) => Error::Denied(reason),
                vault::Error::NotFound(reason) => Error::NotFound(reason),
                vault::Error::TooLarge(reason) => Error::TooLarge(reason),
                vault::Error::Other(reason) => Error::Other(reason),
            })
        })
    }

    fn list(&mut self, glob: &str, seen: Option<&mut Seen>) -> Result<Vec<File>, Error> {
        // Plugins put the project's name into their patterns, and older ones know nothing of braces.
        // A repository named `{a,b}` would so be handed the notes of the projects `a` and `b`.
        let expands = |text: &str| !vault::expand_braces(text).is_ok_and(|all| all == [text]);
        if expands(&self.project_name) && expands(glob) {
            let reason = "`find` takes no `{a,b}` in a project whose own name has such braces";
            return Err(self.refuse(Error::Denied(reason.into())));
        }
        let listing = self.in_vault(|vault| vault.find_unseen(glob, seen))?;
        for reason in &listing.unreadable {
            self.access.trace.refuse(reason);
        }
        Ok(listing.files.into_iter().map(File::from).collect())
    }
}

impl Host for Guest {
    fn locate(&mut self, path: String) -> Result<String, Error> {
        let absolute = self.in_vault(|vault| vault.locate(&path))?;
        Ok(portable(&absolute))
    }

    fn path_of(&mut self, absolute: String) -> Option<String> {
        let real = self.access.checkouts.real(&absolute)?;
        let path = self.access.vault.path_of(&real, vault::Access::Read)?;
        Some(path.to_string())
    }

    fn find(&mut self, glob: String) -> Result<Vec<File>, Error> {
        self.list(&glob, None)
    }

    fn find_changed(
        &mut self,
        glob: String,
        cursor: Option<String>,
    ) -> Result<(Vec<File>, String), Error> {
        let mut seen = Seen::new(&cursor.unwrap_or_default(), self.access.cursor_key);
        let files = self.list(&glob, Some(&mut seen))?;
        Ok((files, seen.into_cursor()))
    }

    fn stat(&mut self, path: String) -> Result<File, Error> {
        self.in_vault(|vault| vault.stat(&path)).map(File::from)
    }

    fn read(&mut self, path: String) -> Result<String, Error> {
        let bytes = self.in_vault(|vault| vault.read(&path, 0, u64::MAX))?;
        String::from_utf8(bytes)
            .map_err(|_| Error::Other(format!("`{path}` is not UTF-8; save it as UTF-8")))
    }

    fn read_range(&mut self, path: String, offset: u64, length: u32) -> Result<Vec<u8>, Error> {
        self.in_vault(|vault| vault.read(&path, offset, length.into()))
    }

    fn write(&mut self, path: String, text: String) -> Result<(), Error> {
        self.in_vault(|vault| vault.write(&path, text))
    }

    fn append(&mut self, path: String, text: String) -> Result<(), Error> {
        self.in_vault(|vault| vault.splice(&path, None, 0, &text))
    }

    fn splice(
        &mut self,
        path: String,
        offset: u64,
        length: u64,
        text: String,
    ) -> Result<(), Error> {
        self.in_vault(|vault| vault.splice(&path, Some(offset), length, &text))
    }
}

impl From<FileInfo> for File {
    fn from(file: FileInfo) -> Self {
        Self {
            path: file.path.to_string(),
            size: file.size,
            modified_unix_ms: file.modified_unix_ms,
        }
    }
}
