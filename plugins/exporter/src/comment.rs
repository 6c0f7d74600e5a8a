//! The comment that ends a conversation and holds its progress.
//!
//! The comment changes together with the text above it, so a merge keeps or drops both. The
//! `vaulthook` property is far from that text, and only stands in for a comment that is gone.

use crate::file::{FIRST_READ, File, LONGEST_READ};
use crate::progress::{Digest, Progress};
use crate::transcript::Transcript;
use memchr::memmem;
use std::cmp::Reverse;
use std::ops::Range;
use vaulthook_sdk::Result;

/// The search goes on this many bytes above the expected comment, because a merge that keeps both
/// sides can leave a newer comment there.
const NEAR: u64 = FIRST_READ / 2;

pub struct Comment {
    pub range: Range<u64>,
    pub mark: String,
}

pub fn text(mark: &str) -> String {
    format!("<!-- vaulthook {mark} -->")
}

/// The mark of the comment with which `text` begins, and the comment's length.
fn parse(text: &[u8]) -> Option<(&str, usize)> {
    let rest = notes::escape::own_comment(text)?;
    let end = memmem::find(&rest[..rest.len().min(NEAR as usize)], b"-->")?;
    let mark = str::from_utf8(rest[..end].trim_ascii()).ok()?;
    Some((mark, text.len() - rest.len() + end + "-->".len()))
}

/// The conversation's comments, last first. The search ends near one that has the `expected` mark.
pub fn find(file: &impl File, id: Digest, expected: &str) -> Result<Vec<Comment>> {
    let (mut end, mut length) = (file.size(), FIRST_READ);
    let mut found: Vec<Comment> = Vec::new();
    while end > 0 && !(found.iter()).any(|it| it.mark == expected && it.range.start >= end + NEAR) {
        let start = end.saturating_sub(length);
        // Reads overlap, so that one of them holds the whole comment.
        let bytes = file.read(start..file.size().min(end + FIRST_READ))?;
        for at in memmem::rfind_iter(&bytes, "<!--") {
            let place = start + at as u64;
            if let Some((mark, length)) = parse(&bytes[at..])
                && place < end
                && Progress::id(mark) == Some(id)
            {
                let (range, mark) = (place..place + length as u64, mark.into());
                found.push(Comment { range, mark });
            }
        }
        (end, length) = (start, LONGEST_READ.min(length * 4));
    }
    Ok(found)
}

/// Picks the comment whose progress is furthest. The others stay in the note, so that whichever
/// side of a conflict the user keeps still has a comment.
pub fn furthest(
    comments: &[Comment],
    transcript: &impl Transcript,
) -> Result<Option<(Range<u64>, Progress)>> {
    let read = |it: &Comment| Some((it.range.clone(), Progress::parse(&it.mark)?));
    let mut best: Vec<_> = comments.iter().filter_map(read).collect();
    let turns = |it: &Progress| (it.state.user_turns, it.state.assistant_turns);
    let most = best.iter().map(|(_, it)| turns(it)).max();
    best.retain(|(_, it)| Some(turns(it)) == most);
    if best.len() == 1 {
        return Ok(best.pop());
    }
    // Cursors are opaque, so within one turn the later is the one with fewer entries after it.
    let mut ranked = Vec::new();
    for (range, it) in best {
        let left = transcript.after(&it.cursor)?.len();
        let rank = (Reverse(left), it.pending.is_some(), range.start);
        ranked.push((rank, (range, it)));
    }
    Ok((ranked.into_iter().max_by_key(|(rank, _)| *rank)).map(|(_, comment)| comment))
}
