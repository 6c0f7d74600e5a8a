//! The two policies, and the step that they share: sanitising what Obsidian's plugins act on even
//! inside code, where Markdown has no escapes.

use crate::code::{self, ZERO_WIDTH_SPACE};
use crate::{Controls, clean, one_line, printable};
use std::borrow::Cow;

/// How much of a text's Markdown keeps its effect. Under either policy the text cannot leave its
/// section, hide what follows, load an image, or run a script in Templater or Dataview.
#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    /// For text that a note only quotes, such as a conversation. Its links to notes, tags, fields
    /// and callouts are shown as they were typed, so that they do not change the vault.
    Strict,
    /// For text that was written for the note, such as an article. Its links, tags, fields and
    /// callouts keep working.
    Lenient,
}

impl Policy {
    /// Replaces control characters, and puts a zero-width space into what a plugin would act on.
    pub fn sanitise(self, text: &str) -> Cow<'_, str> {
        let (text, mark) = match self {
            Self::Strict => (printable(text, Controls::Show), b':'),
            Self::Lenient => (
                label_fences(printable(&clean(text), Controls::Remove).trim()).into(),
                b'$',
            ),
        };
        let (mut sanitised, mut done) = (String::new(), 0);
        for at in memchr::memchr2_iter(b'<', mark, text.as_bytes()) {
            let (before, rest) = (&text[..at], &text.as_bytes()[at..]);
            let active = match rest {
                // Templater also reads the rendered page, where a backslash is gone.
                [b'<', b'%', ..] | [b'<', b'\\', b'%', ..] => true,
                // Dataview takes `key:: value` for a field, and `$=` for the start of a script.
                [b':', b':'] | [b':', b':', b' ' | b'\t', ..] => {
                    !before.ends_with(char::is_whitespace)
                }
                [b'$', b'=', ..] => !before.ends_with(char::is_alphanumeric),
                _ => self == Self::Strict && own_comment(rest).is_some(),
            };
            if active {
                sanitised.extend([&text[done..=at], ZERO_WIDTH_SPACE]);
                done = at + 1 + usize::from(self == Self::Lenient && rest[1] == b'\\');
            }
        }
        match done {
            0 => text,
            _ => (sanitised + &text[done..]).into(),
        }
    }

    /// Joins any text into one line, and sanitises that.
    pub fn sanitise_line(self, text: &str) -> String {
        let controls = match self {
            Self::Strict => Controls::Show,
            Self::Lenient => Controls::Space,
        };
        self.sanitise(&one_line(&printable(text, controls))).into()
    }
}

/// Returns what follows `<!-- vaulthook`, however that is spaced, if `text` begins with it. The
/// exporter keeps its progress in such a comment, so a conversation must not be able to forge one.
pub fn own_comment(text: &[u8]) -> Option<&[u8]> {
    (text.strip_prefix(b"<!--")?.trim_ascii_start()).strip_prefix(b"vaulthook")
}

/// Marks a code block as `text` if its language is unknown. This goes line by line instead of
/// parsing, because Obsidian sees fences where CommonMark does not, such as in a footnote.
fn label_fences(text: &str) -> String {
    let label = |line: &str| {
        let at = ["```", "~~~"].iter().filter_map(|it| line.find(it)).min()?;
        let info = line[at..].trim_start_matches(['`', '~']);
        let has_words_before = line[..at]
            .rsplit("]:")
            .next()?
            .contains(char::is_alphabetic);
        let fence = line.strip_suffix(info)?;
        (!has_words_before && !code::is_only_shown(info)).then(|| format!("{fence}text {info}"))
    };
    let lines = text.split_inclusive('\n');
    lines
        .map(|line| label(line).unwrap_or(line.into()))
        .collect()
}
