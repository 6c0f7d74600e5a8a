//! Reads one JSON payload, without waiting for the pipe to close.

use anyhow::{Result, anyhow, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::io::{self, BufReader, Read};

const MAX_BYTES: usize = 64 << 20;
/// An agent writes its payload at once; one that stalls must not hold the hook for minutes.
const PATIENCE: Timespec = Timespec {
    tv_sec: 5,
    tv_nsec: 0,
};

/// Standard input, keeping a copy of what is read.
struct Recording(Vec<u8>);

/// `None` if there was nothing.
pub fn read_payload() -> Result<Option<Vec<u8>>> {
    let mut input = Recording(Vec::new());
    let reader = BufReader::with_capacity(1 << 16, &mut input);
    let parsed = IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(reader));
    ensure!(
        input.0.len() <= MAX_BYTES,
        "the payload is larger than 64 MiB"
    );
    match parsed {
        Ok(_) => Ok(Some(input.0)),
        Err(_) if input.0.trim_ascii().is_empty() => Ok(None),
        Err(error) if error.is_syntax() => Err(anyhow!("the payload is not JSON: {error}")),
        Err(_) => Err(anyhow!(
            "the payload is cut off after {} bytes",
            input.0.len()
        )),
    }
}

impl Read for Recording {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let stdin = io::stdin();
        if self.0.len() > MAX_BYTES
            || poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&PATIENCE))? == 0
        {
            return Ok(0);
        }
        let mut count = rustix::io::read(&stdin, &mut *buffer)?;
        if self.0.is_empty() && count > 3 && buffer.starts_with("\u{feff}".as_bytes()) {
            buffer.copy_within(3..count, 0);
            count -= 3;
        }
        self.0.extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}
