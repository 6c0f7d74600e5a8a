//! The reason with which an agent is sent back to work.

use crate::text::cut;

/// Codex passes on 10,000 bytes of a reason, with its own frame around it. The other agents take
/// more.
const MAX_BYTES: usize = 9_500;
const GAP: &str = "\n[…]\n";

/// Some agents treat the reason as the user's next prompt, in their events and their transcripts.
/// This opening is all that tells the two apart, so it must not change.
const OPENING: &str = "Sent back by a hook, not by the user: ";

/// Cuts out the middle, as a program's output tends to end with its result.
pub fn shortened(reason: String) -> String {
    if reason.len() <= MAX_BYTES {
        return reason;
    }
    let half = (MAX_BYTES - GAP.len()) / 2;
    let end = &reason[reason.ceil_char_boundary(reason.len() - half)..];
    [cut(&reason, half), GAP, end].concat()
}

pub fn as_prompt(reason: &str) -> String {
    format!("{OPENING}{reason}")
}

/// Whether [`as_prompt`] made this prompt.
pub fn is_reason(prompt: &str) -> bool {
    prompt.starts_with(OPENING)
}
