//! Divides a note into parts that can each be parsed alone. That bounds the parser's memory, and
//! lets a hit in a long conversation be shown without reading all of it.

use memchr::memmem;
use serde::{Deserialize, Serialize};
use std::ops::Range;

const USUAL_BYTES: usize = 16 << 10;
/// A part ends here even within a paragraph or a block of code.
const MAX_BYTES: usize = 256 << 10;

#[derive(Serialize, Deserialize)]
pub struct Part {
    pub bytes: Range<usize>,
    /// How many lines of the note stand above it.
    pub lines_above: usize,
}

/// What a line can open that a part must not end within.
#[derive(Default)]
struct Open<'a> {
    fence: Option<&'a [u8]>,
    obsidian_comment: bool,
    html_comment: bool,
}

/// The parts of the note from `start` on.
pub fn parts(note: &[u8], mut start: usize) -> Vec<Part> {
    let count_lines = |bytes| memchr::memchr_iter(b'\n', bytes).count();
    let (mut parts, mut lines_above) = (Vec::new(), count_lines(&note[..start]));
    let mut open = Open::default();
    while start < note.len() {
        let bytes = start..start + length(&note[start..], &mut open);
        start = bytes.end;
        let lines = count_lines(&note[bytes.clone()]);
        parts.push(Part { bytes, lines_above });
        lines_above += lines;
    }
    parts
}

fn length<'a>(rest: &'a [u8], open: &mut Open<'a>) -> usize {
    if rest.len() <= 2 * USUAL_BYTES {
        return rest.len();
    }
    let (mut length, mut follows_blank) = (0, false);
    for line in rest[..rest.len().min(MAX_BYTES)].split_inclusive(|byte| *byte == b'\n') {
        // A heading is the best place, as what stands under it then stays together.
        let is_due = length
            >= if line[0] == b'#' {
                USUAL_BYTES
            } else {
                2 * USUAL_BYTES
            };
        if is_due && follows_blank && !line[0].is_ascii_whitespace() && open.is_nothing() {
            return length;
        }
        open.follow(line.trim_ascii());
        (length, follows_blank) = (length + line.len(), line.trim_ascii().is_empty());
    }
    let last_space = rest[..length].iter().rposition(u8::is_ascii_whitespace);
    (last_space.filter(|_| length < rest.len())).map_or(length, |at| at + 1)
}

impl<'a> Open<'a> {
    fn is_nothing(&self) -> bool {
        self.fence.is_none() && !self.obsidian_comment && !self.html_comment
    }

    fn follow(&mut self, line: &'a [u8]) {
        let is_mark = |byte: &&u8| matches!(byte, b'`' | b'~') && **byte == line[0];
        let marks = &line[..line.iter().take_while(is_mark).count()];
        match self.fence {
            Some(fence) if marks.starts_with(fence) && marks == line => self.fence = None,
            Some(_) => {}
            None if marks.len() >= 3 && !line[marks.len()..].contains(&b'`') => {
                self.fence = Some(marks);
            }
            None if memchr::memchr2(b'%', b'-', line).is_none() => {}
            None => {
                self.obsidian_comment ^= memmem::find_iter(line, "%%").count() % 2 == 1;
                let (start, end) = (memmem::rfind(line, b"<!--"), memmem::rfind(line, b"-->"));
                self.html_comment = start > end || (self.html_comment && end.is_none());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_cover_the_note_and_keep_code_and_comments_whole() {
        let filler = "# Text\n\n".repeat(5000);
        for (open, close) in [("```", "```"), ("%%", "%%"), ("<!--", "-->")] {
            let note = format!("{open}\n{filler}{close}\n\n{filler}{}", "x".repeat(300_000));
            let parts = parts(note.as_bytes(), 0);
            assert!(note[parts[0].bytes.clone()].ends_with(&format!("{close}\n\n")));
            assert_eq!(parts[1].lines_above, 10_003);
            let texts = parts.iter().map(|part| &note[part.bytes.clone()]);
            assert_eq!(String::from_iter(texts), note);
            assert!(parts.iter().all(|part| part.bytes.len() <= MAX_BYTES));
        }
    }
}
