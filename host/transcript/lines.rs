//! Streams a transcript's records in order, decoding a large one on several cores.

use std::io;
use std::sync::mpsc;
use std::{thread, vec};

use memchr::{memchr, memchr_iter};

use super::decode::{Decoder, MAX_LINE};
use super::{Record, bytes::Bytes};

/// A worker decodes this many bytes at a time, which fit a core's cache.
const CHUNK: u64 = 256 << 10;
/// With fewer bytes than this to read, starting threads costs about as much as it saves.
const PARALLEL_FROM: u64 = 2 << 20;
/// This many workers decode faster than any plugin can take the entries.
const MAX_WORKERS: usize = 4;
/// How many decoded chunks a worker keeps ready.
const READ_AHEAD: usize = 8;

/// The records from one offset to the end.
pub struct Records {
    job: Job,
    next_chunk: u64,
    decoded: vec::IntoIter<Record>,
    /// Worker `n` decodes every chunk whose number leaves the remainder `n`.
    workers: Vec<mpsc::Receiver<io::Result<Vec<Record>>>>,
}

impl Records {
    pub fn new(bytes: &Bytes, from: u64, decoder: &Decoder) -> io::Result<Self> {
        let size = bytes.len().saturating_sub(from);
        let job = Job {
            bytes: bytes.clone(),
            decoder: decoder.clone(),
            from,
            chunks: size.div_ceil(CHUNK),
            buffer: Vec::new(),
        };
        let count = match size {
            ..PARALLEL_FROM => 0,
            _ => thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_WORKERS)),
        };
        let spawn = |first| {
            let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
            let mut job = job.clone();
            let mut chunks = (first as u64..job.chunks).step_by(count);
            thread::Builder::new()
                .spawn(move || chunks.all(|chunk| sender.send(job.decode(chunk)).is_ok()))
                .map(|_| receiver)
        };
        Ok(Self {
            workers: (0..count).map(spawn).collect::<io::Result<_>>()?,
            job,
            next_chunk: 0,
            decoded: Vec::new().into_iter(),
        })
    }

    pub fn next(&mut self) -> io::Result<Option<Record>> {
        while self.decoded.len() == 0 && self.next_chunk < self.job.chunks {
            let records = match self.workers.len() {
                0 => self.job.decode(self.next_chunk),
                count => (self.workers[self.next_chunk as usize % count].recv())
                    .map_err(io::Error::other)?,
            };
            self.next_chunk += 1;
            self.decoded = records?.into_iter();
        }
        Ok(self.decoded.next())
    }
}

#[derive(Clone)]
struct Job {
    bytes: Bytes,
    decoder: Decoder,
    from: u64,
    chunks: u64,
    buffer: Vec<u8>,
}

impl Job {
    /// Decodes each line whose preceding line break lies in the chunk, however far it runs on.
    fn decode(&mut self, chunk: u64) -> io::Result<Vec<Record>> {
        let base = self.from + chunk * CHUNK;
        let buffer = &mut self.buffer;
        let mut end = self.bytes.read(base, CHUNK, buffer, 0)?;
        let breaks = memchr_iter(b'\n', &buffer[..end]).map(|at| at + 1);
        let mut starts = Vec::from_iter((chunk == 0).then_some(0));
        starts.extend(breaks);
        let Some(&last) = starts.last() else {
            return Ok(Vec::new());
        };
        while end - last <= MAX_LINE {
            let read = (self.bytes).read(base + end as u64, CHUNK / 16, buffer, end)?;
            let line_break = memchr(b'\n', &buffer[end..end + read]);
            end += line_break.unwrap_or(read);
            if read == 0 || line_break.is_some() {
                break;
            }
        }
        let ends = starts[1..].iter().map(|next| next - 1).chain([end]);
        let mut records = Vec::with_capacity(starts.len());
        for (&start, end) in starts.iter().zip(ends) {
            let is_finished = base + (end as u64) < self.bytes.len();
            let line = &mut buffer[start..end];
            (self.decoder).line(line, base + start as u64, is_finished, &mut records);
        }
        Ok(records)
    }
}
