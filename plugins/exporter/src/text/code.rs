//! Writes code so that every parser agrees on where it ends, and no plugin runs it.

use super::emphasis::Emphasis;
use super::markdown::{Writer, is_inert};
use super::{BREAK, fence_for, first_visible, is_query, words};
use std::ops::Range;

impl Writer<'_> {
    /// A span stays escaped prose if it is wrapped, which an editor that goes line by line
    /// misses, or if emphasis could end inside it and expose the rest. One that touches a bare
    /// address is moved off, or that would swallow its first backtick.
    pub fn code_span(&mut self, range: Range<usize>, emphasis: &mut Emphasis) {
        let source = &self.text[range.clone()];
        let exposed = emphasis.could_end_in(source) && !is_inert(source.trim_matches('`'));
        if exposed || source.contains('\n') {
            return;
        }
        let before = &self.text[self.done..range.start];
        let word = before.rsplit([' ', '\n']).next().unwrap_or(before);
        let is_address = ["://", "mailto:", "www."]
            .iter()
            .any(|it| word.contains(it));
        if is_address {
            self.escape(range.start);
            self.out.push(' ');
        }
        let code = source.trim_start_matches('`');
        if let Some(at) = first_visible(code).filter(|at| is_query(&code[*at..])) {
            self.keep(range.start..range.end - code.len() + at);
            *self.out += BREAK;
        }
        self.keep(range);
    }

    /// Parsers disagree on which indented text is code. It gets a fence, or in a list, where
    /// that would not settle it, is escaped as prose.
    pub fn indented_code(&mut self, range: Range<usize>, lines: &[Range<usize>]) {
        if self.lists > 0 {
            return;
        }
        let start = self.line_start(range.start).max(self.done);
        let fence = "> ".repeat(self.quotes) + &fence_for(&self.text[range.clone()]) + "\n";
        self.escape(start);
        *self.out += &fence;
        self.code(start..range.end, lines, None);
        self.end_line();
        *self.out += &fence;
    }

    pub fn fenced_code(&mut self, range: Range<usize>, lines: &[Range<usize>]) {
        let text = self.text;
        let opening = self.line_start(range.start)..self.next_line(range.start);
        let marks = text[range.start..opening.end].trim_ascii_start();
        let info = marks.trim_start_matches(if marks.starts_with('`') { '`' } else { '~' });
        let fence = &marks[..marks.len() - info.len()];
        // Indented, the fence might be taken for part of a list that has ended.
        let indent = match self.lists {
            0 => &"> ".repeat(self.quotes),
            _ => &text[opening.start..opening.end - marks.len()],
        };
        self.escape(opening.start);
        self.out.extend([indent, fence, &harmless(info), "\n"]);
        self.done = opening.end;

        let end = lines.last().map_or(opening.end, |last| last.end);
        if indent.contains('\t') {
            // Nor do they agree on how wide a tab is in a list.
            self.escape(end);
        } else {
            self.code(opening.end..end, lines, Some(fence));
        }
        self.end_line();

        let closer = indent.replace('>', "> ").replace(">  ", "> ");
        let closer = closer.replace(|c| !matches!(c, '>' | '\t'), " ") + fence;
        if text[end..range.end.max(end)].contains(fence) {
            *self.out += &closer;
            self.done = range.end;
            return;
        }
        if range.end == text.len() {
            self.open = opening;
        }
        match self.lists {
            0 => self.out.extend([&closer, "\n"]),
            _ => self.closers.push((range.end, closer + "\n")),
        }
    }

    /// Copies `range`, in which `lines` are the code itself.
    fn code(&mut self, range: Range<usize>, lines: &[Range<usize>], fence: Option<&str>) {
        let mut first = true;
        for lines in lines {
            // Only the first line, and one with a fence's marks, can need a break.
            if !first && memchr::memchr2(b'`', b'~', self.text[lines.clone()].as_bytes()).is_none()
            {
                continue;
            }
            let mut start = lines.start;
            for line in self.text[lines.clone()].split_inclusive('\n') {
                if let Some(at) = first_visible(line) {
                    // It did not close the block here, but another parser might let it.
                    let closes = fence.is_some_and(|fence| {
                        line[at..].starts_with(fence)
                            && line[at..].trim_start_matches(['`', '~']).trim().is_empty()
                    });
                    if closes || (first && is_query(&line[at..])) {
                        self.keep(range.start..start + at);
                        *self.out += BREAK;
                    }
                    first = false;
                }
                start += line.len();
            }
        }
        self.keep(range);
    }

    fn end_line(&mut self) {
        self.out.extend((!self.out.ends_with('\n')).then_some('\n'));
    }
}

/// What follows an opening fence, with `text` for its language unless that is known.
fn harmless(info: &str) -> String {
    // With a bar, the line could be a table's header.
    let info = words(&info.replace('|', " "));
    match notes::code::is_only_shown(&info) {
        true => info,
        false => format!("text {info}"),
    }
}
