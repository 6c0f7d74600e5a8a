//! Reads one JSON payload, without waiting for the pipe to close.

use anyhow::{Result, ensure};
use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, poll};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::io;
use std::time::Duration;

const MAX_BYTES: usize = 64 << 20;
/// An agent writes its payload at once; one that stalls must not hold the hook for minutes.
const PATIENCE: Duration = Duration::from_secs(5);
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// All that there is, which may be cut off or no JSON at all.
pub fn read_payload() -> Result<Vec<u8>> {
    let mut payload = Vec::new();
    let mut goes_on = has_more(PATIENCE)?;
    while goes_on {
        if payload.len() == payload.capacity() {
            payload.reserve(1 << 16);
        }
        let count = rustix::io::retry_on_intr(|| {
            rustix::io::read(io::stdin(), spare_capacity(&mut payload))
        })?;
        ensure!(
            payload.len() <= MAX_BYTES,
            "the payload is larger than 64 MiB"
        );
        if payload.starts_with(BYTE_ORDER_MARK) {
            payload.drain(..BYTE_ORDER_MARK.len());
        }
        // Looking for the payload's end takes about a nanosecond a byte. Doing that only after
        // a pause of the same length keeps the whole linear.
        let pause = Duration::from_nanos(payload.len() as u64);
        goes_on =
            count > 0 && (has_more(pause)? || (is_unfinished(&payload) && has_more(PATIENCE)?));
    }
    Ok(payload)
}

fn has_more(wait: Duration) -> Result<bool> {
    let (stdin, wait) = (io::stdin(), wait.try_into()?);
    let ready =
        rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&wait)))?;
    Ok(ready > 0)
}

fn is_unfinished(json: &[u8]) -> bool {
    let mut parser = serde_json::Deserializer::from_slice(json);
    !json.trim_ascii_end().ends_with(b"}")
        || IgnoredAny::deserialize(&mut parser).is_err_and(|error| error.is_eof())
}
