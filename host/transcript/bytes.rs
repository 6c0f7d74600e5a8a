//! A transcript's bytes, whether it is one file, several in a row, or in memory.

use crate::system::paths::with_slashes;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compressed;
use crate::system::disk;

/// An open transcript, as long as it was when it was opened.
#[derive(Clone)]
pub enum Bytes {
    Files(Arc<[(File, u64)]>),
    Memory(Arc<[u8]>),
}

impl Bytes {
    pub fn open(paths: &[PathBuf]) -> io::Result<Self> {
        let named = |path: &PathBuf| {
            open_file(path).map_err(|error| {
                io::Error::new(error.kind(), format!("{}: {error}", with_slashes(path)))
            })
        };
        let files: io::Result<_> = paths.iter().map(named).collect();
        files.map(Self::Files)
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Files(files) => files.iter().map(|(_, length)| length).sum(),
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }

    /// Puts up to `length` bytes from `offset` at `buffer[at..]`, and returns how many.
    pub fn read(
        &self,
        mut offset: u64,
        length: u64,
        buffer: &mut Vec<u8>,
        at: usize,
    ) -> io::Result<usize> {
        let length = length.min(self.len().saturating_sub(offset)) as usize;
        buffer.resize(buffer.len().max(at + length), 0);
        let mut target = &mut buffer[at..at + length];
        match self {
            _ if length == 0 => {}
            Self::Memory(bytes) => target.copy_from_slice(&bytes[offset as usize..][..length]),
            Self::Files(files) => {
                for (file, size) in files.iter() {
                    let share = size.saturating_sub(offset).min(target.len() as u64);
                    let (part, rest) = target.split_at_mut(share as usize);
                    // A file that shrinks meanwhile is being rewritten, and is an error rather than a gap.
                    disk::read_exact_at(file, part, offset)?;
                    (target, offset) = (rest, offset.saturating_sub(*size));
                }
            }
        }
        Ok(length)
    }

    /// Why a transcript in which no record was found is unreadable. `None` if it has only just begun.
    pub fn fault(&self) -> io::Result<Option<&'static str>> {
        let mut head = Vec::new();
        self.read(0, 1 << 20, &mut head, 0)?;
        let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head);
        Ok(match text.trim_ascii_start() {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..] => {
                Some("it is saved as UTF-16; save it as UTF-8")
            }
            [] => None,
            line @ ([b'{'] | [b'{', b'"', ..]) if !line.contains(&b'\n') => None,
            _ => Some("it holds no record in this agent's format; restore it from a backup"),
        })
    }
}

fn open_file(path: &Path) -> io::Result<(File, u64)> {
    let file = match compressed::is_compressed(path) {
        true => compressed::unpack(path)?,
        false => compressed::regular_file(path)?,
    };
    let length = file.metadata()?.len();
    Ok((file, length))
}
