//! Markdown as a reader sees it: without markup, comments and what is struck out.
//!
//! Only two marks stay, as the text means less without them: `# ` before a heading, and `- ` before
//! an item of a list.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Plain {
    /// Each line ends with a line feed, and none is empty.
    pub text: String,
    /// For each line of `text`, how many lines of the source stand above it.
    pub source_lines: Vec<usize>,
    /// The `#tags` in the text, without that mark.
    pub tags: Vec<String>,
}

#[derive(Default)]
struct Writer {
    plain: Plain,
    /// The line that is being written, and what goes before it if it gets any text.
    line: String,
    prefix: &'static str,
    source_line: usize,
    struck: usize,
    in_code: bool,
    in_comment: bool,
    /// What ends the HTML tag or comment that the last piece of HTML left open.
    html_end: Option<&'static str>,
}

impl Plain {
    pub fn of(markdown: &[u8]) -> Self {
        let source = String::from_utf8_lossy(markdown);
        let source = source.replace("\r\n", "\n").replace('\r', "\n");
        let source = source.trim_start_matches('\u{feff}');
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_WIKILINKS;
        let (mut writer, mut counted) = (Writer::default(), 0);
        for (event, range) in Parser::new_ext(source, options).into_offset_iter() {
            if range.start > counted {
                let passed = &source.as_bytes()[counted..range.start];
                writer.source_line += memchr::memchr_iter(b'\n', passed).count();
                counted = range.start;
            }
            writer.event(event, &source[..range.start], &source[range]);
        }
        writer.end_line();
        writer.plain
    }

    /// How many lines of the source stand above this place in the text.
    pub fn lines_above(&self, place: usize) -> usize {
        let line = memchr::memchr_iter(b'\n', &self.text.as_bytes()[..place]).count();
        self.source_lines.get(line).copied().unwrap_or_default()
    }
}

impl Writer {
    fn event(&mut self, event: Event, before: &str, source: &str) {
        match event {
            Event::Text(code) if self.in_code => self.lines(&code, |it, line| it.add(line)),
            Event::Text(text) => self.prose(&text, before),
            Event::Code(code) => self.add(&code),
            Event::Html(html) | Event::InlineHtml(html) => self.lines(&html, Self::html),
            // A single `~` means "about" more often than it strikes out.
            Event::Start(Tag::Strikethrough) if source.starts_with("~~") => self.struck += 1,
            Event::End(TagEnd::Strikethrough) if source.starts_with("~~") => self.struck -= 1,
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => self.add("~"),
            Event::Start(Tag::Heading { .. }) => self.begin_line("# "),
            Event::Start(Tag::Item) => self.begin_line("- "),
            Event::Start(Tag::TableCell) if !self.line.is_empty() => self.add("; "),
            Event::Start(Tag::CodeBlock(_)) => {
                self.end_line();
                self.in_code = true;
            }
            Event::SoftBreak
            | Event::HardBreak
            | Event::End(
                TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::Item
                | TagEnd::TableHead
                | TagEnd::TableRow
                | TagEnd::CodeBlock
                | TagEnd::HtmlBlock,
            ) => {
                self.end_line();
                self.in_code = false;
            }
            _ => {}
        }
    }

    /// `before` is the source up to the text, which tells whether its first character is escaped.
    fn prose(&mut self, text: &str, before: &str) {
        let (escaped, rest) = match before.ends_with('\\') {
            true => text.split_at_checked(1).unwrap_or(("", text)),
            false => ("", text),
        };
        self.add(escaped);
        for (index, piece) in rest.split("%%").enumerate() {
            self.in_comment ^= index > 0;
            let tags = piece.match_indices('#').filter_map(|(at, _)| {
                let is_in_tag = |c: char| c.is_alphanumeric() || "_-/".contains(c);
                let tag = piece[at + 1..].split(|c| !is_in_tag(c)).next()?;
                let begins_word = at == 0 || piece[..at].ends_with(char::is_whitespace);
                (begins_word && tag.contains(char::is_alphabetic)).then(|| tag.to_owned())
            });
            self.plain.tags.extend(tags.filter(|_| !self.in_comment));
            match piece.contains("==") && !piece.contains(" == ") {
                true => self.add(&piece.replace("==", "")),
                false => self.add(piece),
            }
        }
    }

    fn html(&mut self, mut html: &str) {
        while let Some((before, after)) = html.split_once(self.html_end.unwrap_or("<")) {
            if self.html_end.take().is_none() {
                self.add(before);
                self.add(" ");
                self.html_end = Some(if after.starts_with("!--") { "-->" } else { ">" });
            }
            html = after;
        }
        if self.html_end.is_none() {
            self.add(html);
        }
    }

    /// Hands over a text of several lines one by one.
    fn lines(&mut self, text: &str, add: impl Fn(&mut Self, &str)) {
        let first = self.source_line;
        for line in text.split_inclusive('\n') {
            add(self, line);
            if line.ends_with('\n') {
                self.end_line();
                self.source_line += 1;
            }
        }
        self.source_line = first;
    }

    fn add(&mut self, text: &str) {
        if self.struck > 0 || self.in_comment {
            return;
        }
        if self.line.is_empty() {
            self.plain.source_lines.push(self.source_line);
            self.line.push(' ');
        }
        let is_invisible = |c| matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}');
        for c in text.chars().filter(|c| !is_invisible(*c)) {
            match c.is_whitespace() || c.is_control() {
                true if self.line.ends_with(' ') => {}
                true => self.line.push(' '),
                false => self.line.push(c),
            }
        }
    }

    fn begin_line(&mut self, prefix: &'static str) {
        self.end_line();
        self.prefix = prefix;
    }

    fn end_line(&mut self) {
        match without_obsidian_marks(self.line.trim()) {
            "" if self.line.is_empty() => {}
            "" => drop(self.plain.source_lines.pop()),
            line => self.plain.text.extend([self.prefix, line, "\n"]),
        }
        self.line.clear();
        self.prefix = "";
    }
}

/// The line without a callout's `[!note]-` at its start, and a block's `^id` at its end.
fn without_obsidian_marks(line: &str) -> &str {
    let title = line.strip_prefix("[!").and_then(|it| it.split_once(']'));
    let line = title.map_or(line, |(_, it)| it.trim_start_matches(['-', '+', ' ']));
    let is_id = |id: &str| {
        id.bytes()
            .all(|it| it.is_ascii_alphanumeric() || it == b'-')
    };
    let marked = line.rsplit_once(" ^").filter(|(_, id)| is_id(id));
    marked.map_or(line, |(text, _)| text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn markup_comments_and_struck_text_are_left_out() {
        let plain = Plain::of(
            b"## A **b**<a name=\"x\"></a>\r\n\r\n> [!tip]- See [[c|d]] ==e== #f/g \\#h ^id-1\n\n\
              - ~~old~~ new %% private\n\n  still %% `a  b`\n\n<!-- no\nno -->\n\n\
              ```rust\none\ntwo\n```\n| x | y |\n|-|-|\n| 1 | [z](u) |\n",
        );
        let lines = "# A b\nSee d e #f/g #h\n- new\na b\none\ntwo\nx; y\n1; z\n";
        assert_eq!(plain.text, lines);
        assert_eq!(plain.source_lines, [0, 2, 4, 6, 12, 13, 15, 17]);
        assert_eq!(plain.tags, ["f/g"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_line_has_text_and_its_place_in_the_source(
            source in "([-#>*`~%<!|é\\[\\]\\\\ a\n]|\n\n|```|<!--|-->|~~|%%|\\[\\[|\\]\\]){0,40}",
        ) {
            let plain = Plain::of(source.as_bytes());
            prop_assert_eq!(plain.text.lines().count(), plain.source_lines.len());
            prop_assert!(plain.text.lines().all(|line| !line.trim().is_empty()));
            prop_assert!(plain.source_lines.iter().all(|it| *it < source.lines().count()));
        }
    }
}
