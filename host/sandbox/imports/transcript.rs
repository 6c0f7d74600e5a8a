//! The conversation. Parsing and redaction are in [`crate::transcript`].

use super::Guest;
use crate::config::Permission;
use crate::sandbox::wit::errors::Error;
use crate::sandbox::wit::transcript::{Entry, Host, HostReader};
use crate::transcript::Reader;
use std::io;
use wasmtime::component::Resource;

/// Each holds buffers outside the plugin's own memory.
const MAX_READERS: usize = 2;

impl Host for Guest {}

impl HostReader for Guest {
    fn open(
        &mut self,
        cursor: Option<String>,
        skip: Vec<String>,
    ) -> Result<Resource<Reader>, Error> {
        self.require(Permission::Transcript)?;
        if self.open_readers == MAX_READERS {
            return Err(self.refuse(Error::TooLarge(format!(
                "at most {MAX_READERS} readers can be open"
            ))));
        }
        let transcript = self
            .access
            .transcript
            .as_ref()
            .ok_or_else(|| failure(io::ErrorKind::NotFound.into()))?;
        let reader = transcript
            .open(cursor.as_deref(), &skip, &self.access.redact)
            .map_err(failure)?;
        self.open_readers += 1;
        // Agents keep their transcripts from other users, and a copy should be no easier to read.
        self.vault.keep_private();
        self.resources
            .push(reader)
            .map_err(|error| Error::TooLarge(error.to_string()))
    }

    fn next(&mut self, reader: Resource<Reader>) -> Result<Vec<Entry>, Error> {
        let reader = self
            .resources
            .get_mut(&reader)
            .map_err(|error| Error::Other(error.to_string()))?;
        let entries = reader
            .next()
            .map_err(failure)?
            .into_iter()
            .map(|entry| Entry {
                id: entry.id,
                kind: entry.kind.into(),
                time: entry.time,
                text: entry.text,
                details: entry.details,
            });
        Ok(entries.collect())
    }

    fn cursor(&mut self, reader: Resource<Reader>) -> String {
        self.resources
            .get(&reader)
            .map(Reader::cursor)
            .unwrap_or_default()
    }

    fn info(&mut self, reader: Resource<Reader>) -> String {
        self.resources
            .get(&reader)
            .map(Reader::info)
            .unwrap_or_default()
    }

    fn drop(&mut self, reader: Resource<Reader>) -> wasmtime::Result<()> {
        self.resources.delete(reader)?;
        self.open_readers -= 1;
        Ok(())
    }
}

fn failure(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => {
            Error::NotFound("the agent has no transcript of this session".into())
        }
        _ => Error::Other(format!("cannot read the transcript: {error}")),
    }
}
