//! The conversation. Parsing and redaction are in [`crate::transcript`].

use super::Guest;
use crate::config::Permission;
use crate::sandbox::wit::errors::Error;
use crate::sandbox::wit::transcript::{Entry, Host, HostReader};
use crate::transcript::Reader;
use std::io;
use wasmtime::component::Resource;

/// Readers are limited because each holds buffers that the plugin's `memory-mb` does not count.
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
            return Err(self.too_large(format!("at most {MAX_READERS} readers can be open")));
        }
        let reader = match &self.access.transcript {
            Some(transcript) => transcript.open(cursor.as_deref(), &skip, &self.access.redact),
            None => Err(io::ErrorKind::NotFound.into()),
        };
        let reader = reader.map_err(failure)?;
        self.open_readers += 1;
        // Agents keep their transcripts from other users, and a copy should be no easier to read.
        self.access.vault.keep_private();
        let handle = self.resources.push(reader);
        handle.map_err(|error| Error::TooLarge(error.to_string()))
    }

    fn next(&mut self, reader: Resource<Reader>) -> Result<Vec<Entry>, Error> {
        let reader = self.resources.get_mut(&reader);
        let reader = reader.map_err(|error| Error::Other(error.to_string()))?;
        let convert = |entry: crate::transcript::Entry| Entry {
            id: entry.id,
            kind: entry.kind.into(),
            time: entry.time,
            text: entry.text,
            details: entry.details,
        };
        let entries = reader.next().map_err(failure)?;
        Ok(entries.into_iter().map(convert).collect())
    }

    fn cursor(&mut self, reader: Resource<Reader>) -> String {
        let reader = self.resources.get(&reader);
        reader.map(Reader::cursor).unwrap_or_default()
    }

    fn info(&mut self, reader: Resource<Reader>) -> String {
        let reader = self.resources.get(&reader);
        reader.map(Reader::info).unwrap_or_default()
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
