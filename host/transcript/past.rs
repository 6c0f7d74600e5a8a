//! A conversation that is found on disk rather than announced by a hook.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::de::DeserializeOwned;

use super::decode::MAX_LINE;
use super::{Transcript, compressed};

pub struct Past {
    pub id: String,
    /// Where it was opened, if it had a folder.
    pub opened: Option<PathBuf>,
    /// When it was last added to, if that is known.
    pub changed: Option<Timestamp>,
    pub transcript: Transcript,
}

impl Past {
    pub fn in_file(id: String, opened: PathBuf, transcript: Transcript, path: &Path) -> Self {
        let modified = path.metadata().and_then(|metadata| metadata.modified());
        Self {
            id,
            opened: Some(opened).filter(|folder| folder.is_absolute()),
            changed: modified.ok().and_then(|time| time.try_into().ok()),
            transcript,
        }
    }
}

/// The lines of a file that have the shape `T`, within its first 64 MiB.
pub fn json_lines<T: DeserializeOwned>(
    path: &Path,
) -> io::Result<impl Iterator<Item = io::Result<T>> + use<T>> {
    let lines = BufReader::new(compressed::open(path)?.take(MAX_LINE as u64)).split(b'\n');
    let parse = |line| serde_json::from_str(&crate::json::text(line)).ok();
    Ok(lines.filter_map(move |line| line.map(parse).transpose()))
}
