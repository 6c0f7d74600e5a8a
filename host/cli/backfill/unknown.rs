//! Tells a file that rightly holds no conversation from one that cannot be read.

use crate::transcript::json_lines;
use anyhow::{Result, ensure};
use serde_json::Value;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

/// Fails, with the cause, unless the file is empty or one of the agents' side files.
pub fn check(path: &Path) -> Result<()> {
    let mut file = BufReader::new(File::open(path)?);
    ensure!(
        !matches!(
            file.fill_buf()?,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{' | b'[', 0, ..]
        ),
        "it is UTF-16; save it as UTF-8"
    );
    let first: Value = json_lines(path)?.next().transpose()?.unwrap_or_default();
    if !first["payload"]["source"]["subagent"].is_null() {
        return Ok(());
    }
    for line in file.split(b'\n') {
        let mut line = line?;
        crate::json::mend_surrogates(&mut line);
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_start_matches('\u{feff}').trim();
        ensure!(
            line.is_empty() || serde_json::from_str(line).is_ok_and(|it| is_aside(&it)),
            "it is damaged, or in a format that this vaulthook does not know"
        );
    }
    Ok(())
}

/// Whether the record is a subagent's, or Claude Code's bookkeeping: that names its session, or
/// is of one of two older types.
fn is_aside(record: &Value) -> bool {
    let is_bookkeeping = match record["type"].as_str() {
        Some("summary" | "file-history-snapshot") => true,
        Some(_) => record["sessionId"].is_string() && record["message"].is_null(),
        None => false,
    };
    is_bookkeeping || record["isSidechain"] == true
}
