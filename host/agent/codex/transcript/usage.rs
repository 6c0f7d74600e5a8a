//! The tokens that Codex reports after each response.

use crate::transcript::content::{self, Raw};
use crate::transcript::{Record, Tokens};
use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
struct Info<'a> {
    #[serde(borrow)]
    total_token_usage: &'a RawValue,
    last_token_usage: Usage,
    model_context_window: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Usage {
    input_tokens: u64,
    cached_input_tokens: u64,
    cache_write_input_tokens: u64,
    output_tokens: u64,
    total_tokens: u64,
}

/// Reads the `info` of a `token_count` event.
pub fn add(info: Raw, record: &mut Record) {
    let Some(info) = content::parse::<Info>(info) else {
        return;
    };
    let last = info.last_token_usage;
    let tokens = Tokens {
        input: last.input_tokens,
        output: last.output_tokens,
        cache_read: last.cached_input_tokens,
        cache_write: last.cache_write_input_tokens,
    };
    // After a compaction there is only a total, which is an estimate of what is left.
    record.facts.context_tokens = Some(last.total_tokens);
    record.facts.context_window = info.model_context_window;
    // The event is repeated when the rate limits change. The running total tells responses apart.
    let response = info.total_token_usage.get();
    record.report_usage(tokens.without_cached_input(), Some(response));
}
