//! Reads one JSON payload, without waiting for the pipe to close.

use crate::system::input::{is_ready, read};
use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::time::Duration;

const MAX_BYTES: usize = 64 << 20;
/// An agent writes its payload at once; one that stalls must not hold the hook for minutes.
const TIMEOUT: Duration = Duration::from_secs(5);
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The payload's bytes, which may be cut off or not be JSON.
pub fn read_payload() -> Result<Vec<u8>> {
    let mut payload = Vec::new();
    let mut has_more = is_ready(TIMEOUT)?;
    while has_more {
        if payload.len() == payload.capacity() {
            payload.reserve(1 << 16);
        }
        let count = read(&mut payload)?;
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
        has_more =
            count > 0 && (is_ready(pause)? || (is_unfinished(&payload) && is_ready(TIMEOUT)?));
    }
    Ok(payload)
}

fn is_unfinished(json: &[u8]) -> bool {
    let mut parser = serde_json::Deserializer::from_slice(json);
    !json.trim_ascii_end().ends_with(b"}")
        || IgnoredAny::deserialize(&mut parser).is_err_and(|error| error.is_eof())
}
