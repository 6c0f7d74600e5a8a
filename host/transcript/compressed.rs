//! Transcripts that an agent has compressed with Zstandard.

use crate::system::paths::TEMP_VARIABLE;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

/// The unpacked size is limited, because a small file could otherwise fill the disk.
const MAX_SIZE: u64 = 4 << 30;

pub fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "zst")
}

/// Opens a file after checking that it is a regular one, because opening a pipe would wait forever.
pub fn regular_file(path: &Path) -> io::Result<File> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}

/// A transcript's lines, unpacked if they are compressed.
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    let file = regular_file(path)?;
    Ok(match is_compressed(path) {
        true => Box::new(Frames::Between(BufReader::new(file))),
        false => Box::new(file),
    })
}

/// Unpacks into a file without a name, so that memory stays small and nothing is left behind.
pub fn unpack(path: &Path) -> io::Result<File> {
    let mut lines = open(path)?.take(MAX_SIZE + 1);
    // A missing temporary folder must not look like a missing transcript.
    let mut file = tempfile::tempfile().map_err(|error| {
        io::Error::other(format!("cannot unpack it in {TEMP_VARIABLE}: {error}"))
    })?;
    if io::copy(&mut lines, &mut file)? > MAX_SIZE {
        let limit = MAX_SIZE >> 30;
        return Err(io::Error::other(format!(
            "it unpacks to over {limit} GiB; unpack it with `zstd -d` first"
        )));
    }
    Ok(file)
}

/// A file can hold several frames, and the library's decoder stops after one.
enum Frames {
    Between(BufReader<File>),
    Within(Box<StreamingDecoder<BufReader<File>, FrameDecoder>>),
    Ended,
}

impl Read for Frames {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() {
            match std::mem::replace(self, Self::Ended) {
                Self::Ended => break,
                Self::Between(mut file) => {
                    if !file.fill_buf()?.is_empty() {
                        let frame = StreamingDecoder::new(file).map_err(damaged)?;
                        *self = Self::Within(Box::new(frame));
                    }
                }
                Self::Within(mut frame) => match frame.read(buffer).map_err(damaged)? {
                    0 => *self = Self::Between(frame.into_inner()),
                    length => {
                        *self = Self::Within(frame);
                        return Ok(length);
                    }
                },
            }
        }
        Ok(0)
    }
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    let message = format!("its compressed data is damaged ({cause})");
    io::Error::new(io::ErrorKind::InvalidData, message)
}
