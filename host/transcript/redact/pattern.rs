//! The regular expressions of the built-in rules.
//!
//! They use `regex-lite`, and each is compiled when it is first needed. `regex` matches faster, but
//! compiling them with it would take as long as the rest of an export.

use std::sync::OnceLock;

use regex_lite::{Regex, RegexBuilder};

/// What patterns may abbreviate. An abbreviation may use those below it.
#[rustfmt::skip]
const ABBREVIATIONS: [(&str, &str); 9] = [
    // A line's start, with indentation, a bullet, a line number, a file's name or `export`.
    ("{start}", r"(?:^|\\n)(?:[\w/-]*\.[\w./-]+[:-])?[^a-z({\[,=?&$@]*(?:(?:export|env|arg|set) +|\$env:)?"),
    ("{name}", r#"[^\s"'`=:,;(){}<>|&?$@]+"#),
    ("{assign}", r"[ \t]*(?:=>|:=|<-|(?:\?\??|\|\|)?=|[:：＝])[ \t]*"),
    // A line's end, perhaps escaped, and the next line's number and indentation.
    ("{newline}", r"[ \t]*(?:\r?\n|(?:\\r)?\\n)\s*(?:\d+[→\t]|[+>] )?[ \t]*"),
    ("{end}", r"[ \t]*(?:[\r\n]|$)"),
    // As few of a command's arguments as possible, and the blanks before the next.
    ("{arguments}", r"(?:[^\n|;&]|\\\r?\n)*?[ \t]"),
    ("{attributes}", r#"(?:\s+[\w:-]+=(?:{string}|[^\s<>"']+))*"#),
    ("{string}", r#"{quote}[^"'\n]*{quote}"#),
    ("{quote}", r#"(?:\\*["'`])"#),
];

/// A regular expression that ignores the case of ASCII letters.
pub struct Pattern {
    source: [&'static str; 3],
    compiled: OnceLock<Regex>,
}

impl Pattern {
    /// A pattern for the start of a text.
    pub const fn starting(source: &'static str) -> Self {
        Self::new(["^(?:", source, ")"])
    }

    /// A pattern for the end of a text.
    pub const fn ending(source: &'static str) -> Self {
        Self::new(["(?:", source, ")$"])
    }

    const fn new(source: [&'static str; 3]) -> Self {
        let compiled = OnceLock::new();
        Self { source, compiled }
    }

    pub fn matches(&self, text: &str) -> bool {
        self.source[1].is_empty() || self.regex().is_match(text)
    }

    /// The text from the place of the pattern's `§`, or else from the end of its match.
    pub fn skip<'a>(&self, text: &'a str) -> Option<&'a str> {
        let end = self.regex().find(text)?.end();
        let mark = || Some(self.regex().captures(text)?.name("mark")?.start());
        let mark = self.source[1].contains('§').then(mark).flatten();
        Some(&text[mark.unwrap_or(end)..])
    }

    pub fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let source = self.source.concat().replace('§', "(?<mark>)");
            let expand = |source: String, (short, long): &(&str, &str)| source.replace(short, long);
            RegexBuilder::new(&ABBREVIATIONS.iter().fold(source, expand))
                .case_insensitive(true)
                .build()
                .expect("a test compiles every built-in pattern")
        })
    }
}
