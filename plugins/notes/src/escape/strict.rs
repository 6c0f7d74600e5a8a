//! Finds the code, web links and formulas in a message, keeps those, and escapes the rest.

use super::{emphasis::Emphasis, policy::Policy, prose};
use crate::code::{self, ZERO_WIDTH_SPACE, fence_for, first_visible, query_start};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use std::ops::Range;

/// A message's headings move down this many levels, to stay below the note's own.
const HEADING_SHIFT: usize = 3;

/// Adds `text`. Returns the opening lines of the code block or table in which it stops.
pub fn write(out: &mut String, text: &str) -> Range<usize> {
    let start = out.len();
    let Writer { closers, open, .. } = Writer::run(out, text);
    if !closers.is_empty() {
        // In CommonMark an open fence ends with its list item, but not in every parser, so it is
        // closed explicitly. That may change how the rest parses, so the text is written again.
        let (mut closed, mut done) = (String::new(), 0);
        for (at, closer) in closers {
            closed += &text[done..at];
            end_line(&mut closed);
            closed += &closer;
            done = at;
        }
        out.truncate(start);
        Writer::run(out, &(closed + &text[done..]));
    }
    open
}

/// Replaces the marks of HTML and link definitions by commas. The result parses as the text will
/// once those are escaped, and has the same offsets.
fn masked(text: &str) -> String {
    let mut masked = text.to_owned();
    for at in memchr::memchr2_iter(b'<', b']', text.as_bytes()) {
        match text[at..].split_at(1) {
            ("<", rest) if !is_web(rest) => masked.replace_range(at..=at, ","),
            ("]", rest) if rest.starts_with(':') => masked.replace_range(at + 1..at + 2, ","),
            _ => {}
        }
    }
    masked
}

struct Writer<'a> {
    out: &'a mut String,
    text: &'a str,
    /// How much of `text` has been written.
    done: usize,
    quotes: usize,
    lists: usize,
    in_table: bool,
    /// The lines that would close the fences left open in lists, and where.
    closers: Vec<(usize, String)>,
    open: Range<usize>,
}

impl<'a> Writer<'a> {
    fn run(out: &'a mut String, text: &'a str) -> Self {
        let mut writer = Self {
            out,
            text,
            done: 0,
            quotes: 0,
            lists: 0,
            in_table: false,
            closers: Vec::new(),
            open: 0..0,
        };
        let masked = masked(text);
        let options = Options::ENABLE_TABLES | Options::ENABLE_MATH;
        let mut events = Parser::new_ext(&masked, options).into_offset_iter();
        let mut emphasis = Emphasis::default();
        while let Some((event, range)) = events.next() {
            emphasis.see(&event, &text[range.clone()]);
            match event {
                Event::Start(Tag::BlockQuote(_)) => writer.quotes += 1,
                Event::End(TagEnd::BlockQuote(_)) => writer.quotes -= 1,
                Event::Start(Tag::List(_)) => writer.lists += 1,
                Event::End(TagEnd::List(_)) => writer.lists -= 1,
                Event::Start(Tag::Table(_)) => writer.table(range),
                Event::End(TagEnd::Table) => {
                    writer.escape(range.end);
                    writer.in_table = false;
                }
                Event::Start(Tag::Heading { level, .. }) => writer.demote(range, level as usize),
                Event::End(TagEnd::Heading(_)) => writer.underline(range),
                Event::Start(Tag::CodeBlock(kind)) => {
                    let lines = (events.by_ref())
                        .map_while(|(event, line)| matches!(event, Event::Text(_)).then_some(line));
                    let lines: Vec<_> = lines.collect();
                    match kind {
                        CodeBlockKind::Fenced(_) => writer.fenced_code(range, &lines),
                        CodeBlockKind::Indented => writer.indented_code(range, &lines),
                    }
                }
                Event::Code(_) => writer.code_span(range, &mut emphasis),
                Event::InlineMath(_) | Event::DisplayMath(_) => writer.formula(range),
                Event::Start(Tag::Link { link_type, .. } | Tag::Image { link_type, .. }) => {
                    writer.link(range, link_type);
                }
                _ => {}
            }
        }
        writer.escape(text.len());
        writer
    }

    fn escape(&mut self, end: usize) {
        if end > self.done {
            prose::escape(self.out, self.text, self.done..end, self.in_table);
            self.done = end;
        }
    }

    /// Escapes what comes before `range`, and copies the range itself.
    fn keep(&mut self, range: Range<usize>) {
        self.escape(range.start);
        *self.out += &self.text[self.done..range.end];
        self.done = range.end;
    }

    fn line_start(&self, at: usize) -> usize {
        memchr::memrchr(b'\n', &self.text.as_bytes()[..at]).map_or(0, |end| end + 1)
    }

    fn next_line(&self, at: usize) -> usize {
        memchr::memchr(b'\n', &self.text.as_bytes()[at..])
            .map_or(self.text.len(), |end| at + end + 1)
    }

    fn table(&mut self, range: Range<usize>) {
        self.escape(range.start);
        self.in_table = true;
        if range.end == self.text.len() {
            self.open = self.line_start(range.start)..self.next_line(self.next_line(range.start));
        }
    }

    fn demote(&mut self, range: Range<usize>, level: usize) {
        let source = self.text[range.clone()].trim_end_matches('\n');
        if let Some(at) = source.find('#').filter(|_| !source.contains('\n')) {
            self.keep(range.start + at..range.start + at + level);
            *self.out += &"###"[..HEADING_SHIFT.min(6 - level)];
        }
    }

    /// An underlined heading cannot be demoted. It becomes text above a rule, which in a
    /// conversation is what was usually meant.
    fn underline(&mut self, range: Range<usize>) {
        let source = self.text[range.clone()].trim_ascii_end();
        if source.contains('\n') {
            self.escape(range.start + source.trim_end_matches(['=', '-']).len());
            *self.out += "***";
            self.done = range.start + self.text[range].trim_end_matches('\n').len();
        }
    }

    /// Keeps a link to the web. An image there becomes such a link.
    fn link(&mut self, range: Range<usize>, kind: LinkType) {
        let source = &self.text[range.clone()];
        if kind == LinkType::Autolink {
            if is_harmless(&source[1..]) && !source.contains(['[', ']', '$']) {
                self.keep(range);
            }
            return;
        }
        let bracket = range.start + usize::from(source.starts_with('!'));
        let inner = &self.text[bracket + 1..range.end];
        let (label, rest) = inner.split_at(inner.find(['[', ']', '\n']).unwrap_or(0));
        // The bracket that was found must be the one that ends the label.
        let to_web = (rest.strip_prefix("](")).is_some_and(|it| is_web(it) && !it.contains(']'));
        let plain = !label.starts_with(['^', '!']) && !label.ends_with('\\');
        if to_web && plain && !self.text[..bracket].ends_with(['[', '^']) {
            self.escape(range.start);
            if bracket > range.start {
                self.out.push('\\');
            }
            self.keep(range.start..bracket + 1);
        }
    }

    /// Keeps a formula that ends where it should and is harmless when read as prose.
    fn formula(&mut self, range: Range<usize>) {
        let source = &self.text[range.clone()];
        let rest = &self.text[range.end..];
        let bounded = !source.contains('\n')
            || (source.starts_with("$$\n")
                && source.trim_end_matches('$').ends_with('\n')
                && (range.start == 0 || self.text[..range.start].ends_with('\n'))
                && (rest.is_empty() || rest.starts_with('\n')));
        let balanced = source.matches('[').count() == source.matches(']').count()
            && source.rfind('[') <= source.rfind(']');
        if bounded && balanced && is_harmless(source) && !source.contains('#') {
            self.keep(range);
        }
    }

    /// Keeps a code span as code. It is escaped as prose instead if it runs over two lines, which
    /// an editor that goes line by line misses, or if emphasis could end inside it and expose the
    /// rest. A span that touches a bare URL gets a space before it, or the URL would take in its
    /// backtick.
    fn code_span(&mut self, range: Range<usize>, emphasis: &mut Emphasis) {
        let source = &self.text[range.clone()];
        let exposed = emphasis.could_end_in(source) && !is_harmless(source.trim_matches('`'));
        if exposed || source.contains('\n') {
            return;
        }
        let before = &self.text[self.done..range.start];
        let word = before.rsplit([' ', '\n']).next().unwrap_or(before);
        let address_marks = ["://", "mailto:", "www."];
        if address_marks.iter().any(|mark| word.contains(mark)) {
            self.escape(range.start);
            self.out.push(' ');
        }
        let code = source.trim_start_matches('`');
        if let Some(at) = query_start(code) {
            self.keep(range.start..range.end - code.len() + at);
            *self.out += ZERO_WIDTH_SPACE;
        }
        self.keep(range);
    }

    /// Puts a fence around indented code, because parsers disagree on which indented text is code.
    /// In a list a fence would not settle that, so there the code is escaped as prose.
    fn indented_code(&mut self, range: Range<usize>, lines: &[Range<usize>]) {
        if self.lists > 0 {
            return;
        }
        let start = self.line_start(range.start).max(self.done);
        let fence = "> ".repeat(self.quotes) + &fence_for(&self.text[range.clone()]) + "\n";
        self.escape(start);
        *self.out += &fence;
        self.code(start..range.end, lines, None);
        end_line(self.out);
        *self.out += &fence;
    }

    fn fenced_code(&mut self, range: Range<usize>, lines: &[Range<usize>]) {
        let text = self.text;
        let opening = self.line_start(range.start)..self.next_line(range.start);
        let marks = text[range.start..opening.end].trim_ascii_start();
        let info = marks.trim_start_matches(if marks.starts_with('`') { '`' } else { '~' });
        let fence = &marks[..marks.len() - info.len()];
        // Outside a list the fence loses its indentation, or a parser might put it in an earlier
        // list.
        let indent = match self.lists {
            0 => &"> ".repeat(self.quotes),
            _ => &text[opening.start..opening.end - marks.len()],
        };
        self.escape(opening.start);
        self.out.extend([indent, fence, &safe_info(info), "\n"]);
        self.done = opening.end;

        let end = lines.last().map_or(opening.end, |last| last.end);
        if indent.contains('\t') {
            // Parsers disagree on how wide a tab is in a list, so this code is escaped as prose.
            self.escape(end);
        } else {
            self.code(opening.end..end, lines, Some(fence));
        }
        end_line(self.out);

        let closer = code::continuation(indent) + fence;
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
            // Only the first line, or one with a fence's marks, can need a zero-width space.
            if !first && memchr::memchr2(b'`', b'~', self.text[lines.clone()].as_bytes()).is_none()
            {
                continue;
            }
            let mut start = lines.start;
            for line in self.text[lines.clone()].split_inclusive('\n') {
                if let Some(at) = first_visible(line) {
                    // This line did not close the block in CommonMark, but it might in another
                    // parser.
                    let closes = fence.is_some_and(|fence| {
                        line[at..].starts_with(fence)
                            && line[at..].trim_start_matches(['`', '~']).trim().is_empty()
                    });
                    if closes || (first && query_start(line).is_some()) {
                        self.keep(range.start..start + at);
                        *self.out += ZERO_WIDTH_SPACE;
                    }
                    first = false;
                }
                start += line.len();
            }
        }
        self.keep(range);
    }
}

/// Returns the text to write after an opening fence, with `text` put before an unknown language.
fn safe_info(info: &str) -> String {
    // Bars are removed, because they could make the line a table's header.
    let info = prose::escape_line(&Policy::Strict.sanitise_line(&info.replace('|', " ")));
    match code::is_only_shown(&info) {
        true => info,
        false => format!("text {info}"),
    }
}

pub fn end_line(text: &mut String) {
    if !text.ends_with('\n') {
        text.push('\n');
    }
}

fn is_web(address: &str) -> bool {
    (["https://", "http://", "mailto:"].iter()).any(|scheme| address.starts_with(scheme))
}

/// Whether `source` is safe unescaped, whatever a parser takes it for.
fn is_harmless(source: &str) -> bool {
    let active = [
        "`", "[[", "](", "]:", "[^", "[!", "%%", "::", ":\\:", "&#", "~~~", "\\href",
    ];
    !active.iter().any(|it| source.contains(it))
        && !(source.match_indices('<')).any(|(at, _)| prose::opens_tag(&source[at..]))
        && !source.split('&').skip(1).any(prose::is_entity)
}
