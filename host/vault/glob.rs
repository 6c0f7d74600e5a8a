//! The patterns of grants and listings.
//!
//! They are our own because approval must know whether one pattern stays within another,
//! and because no wildcard may match a dot-name. Both are decidable for `*` and `**`.

use super::braces::expand_braces;
use super::path::VaultPath;
use crate::system::paths::portable;
use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug, PartialEq)]
pub struct Glob {
    text: VaultPath,
    parts: Vec<String>,
}

/// The parts of a glob that can come next, as bits; the bit after the last means a match.
#[derive(Clone, Copy)]
pub struct Progress(u64);

impl Glob {
    /// One pattern, in which braces are ordinary characters. The error completes "the pattern ...".
    pub fn new(text: &str) -> Result<Self, &'static str> {
        if text.ends_with('/') {
            return Err("names a folder; add `**` for all that is in it");
        }
        let text = VaultPath::new(text)?;
        let (mount, rest) = text.split();
        if mount.is_some_and(|mount| mount.contains('*')) {
            return Err("has a wildcard in its mount");
        }
        let parts = rest.split('/').map(|part| composed(part).into()).collect();
        Ok(Self { text, parts })
    }

    /// The globs that a pattern stands for, which may have `{a,b}`.
    pub fn expand(pattern: &str) -> Result<Vec<Self>, &'static str> {
        let texts = expand_braces(pattern)?;
        texts.iter().map(|text| Self::new(text)).collect()
    }

    pub fn mount(&self) -> Option<&str> {
        self.text.split().0
    }

    /// The pattern without its mount.
    pub fn below_mount(&self) -> &str {
        self.text.split().1
    }

    /// The last part, which stands for a file's name.
    pub fn file_name(&self) -> &str {
        self.text.file_name()
    }

    /// The same pattern from the top of the disk, if its mount or the vault is this folder.
    pub fn below(&self, folder: &Path) -> Option<Self> {
        let absolute = folder.join(self.below_mount());
        // A glob is relative, so the top of the disk needs some name.
        Self::new(&format!("disk{}", portable(&absolute))).ok()
    }

    pub fn matches(&self, path: &VaultPath) -> bool {
        let (mount, rest) = path.split();
        let step = |progress, name| self.step(progress, name);
        mount == self.mount() && self.accepts(rest.split('/').fold(self.start(), step))
    }

    pub fn start(&self) -> Progress {
        self.skip_empty_folders(1)
    }

    /// The progress after one more folder or file name.
    pub fn step(&self, progress: Progress, name: &str) -> Progress {
        let name = composed(name);
        self.advance(progress, |part| name_matches(part, &name))
    }

    pub fn accepts(&self, progress: Progress) -> bool {
        progress.0 >> self.parts.len() & 1 == 1
    }

    /// Whether a path that goes on from here can still match.
    pub fn continues(&self, progress: Progress) -> bool {
        self.next_parts(progress).next().is_some()
    }

    /// The one name that can come next, if there is just one, so that the folder need not be listed.
    /// A name that is not ASCII does not count, as the disk may hold it in another Unicode form.
    pub fn only_next(&self, progress: Progress) -> Option<&str> {
        let mut next = self.next_parts(progress);
        let (_, part) = next.next()?;
        (next.next().is_none() && part.is_ascii() && !part.contains('*')).then_some(part)
    }

    /// Whether the next name is spelled out, rather than left to a wildcard.
    pub fn spells_next(&self, progress: Progress) -> bool {
        (self.next_parts(progress)).all(|(_, part)| !part.contains('*'))
    }

    /// Whether every path that `other` matches is surely matched by this one too.
    pub fn covers(&self, other: &Self) -> bool {
        // Matching `other` as if it were a path works, as only a `*` can match a `*`.
        let step = |progress, theirs: &String| {
            self.advance(progress, |ours| match theirs.as_str() {
                "**" => ours == "**",
                _ => name_matches(ours, theirs),
            })
        };
        self.mount() == other.mount() && self.accepts(other.parts.iter().fold(self.start(), step))
    }

    /// Whether some path may match both.
    pub fn overlaps(&self, other: &Self) -> bool {
        // reach[i]: how far `other` can be after names that bring this glob to part i.
        let mut reach = vec![0; self.parts.len() + 1];
        reach[0] = other.start().0;
        for (index, part) in self.parts.iter().enumerate() {
            let fits = |theirs: &str| names_overlap(part, theirs);
            let step = |from| other.advance(Progress(from), fits).0;
            if part == "**" {
                for _ in &other.parts {
                    reach[index] |= step(reach[index]);
                }
            }
            let may_be_empty = part == "**" && index + 1 < self.parts.len();
            let here = reach[index];
            reach[index + 1] = if may_be_empty { here } else { step(here) };
        }
        self.mount() == other.mount() && other.accepts(Progress(reach[self.parts.len()]))
    }

    fn next_parts(&self, progress: Progress) -> impl Iterator<Item = (usize, &str)> {
        let parts = self.parts.iter().map(String::as_str).enumerate();
        parts.filter(move |(index, _)| progress.0 >> index & 1 == 1)
    }

    fn advance(&self, progress: Progress, fits: impl Fn(&str) -> bool) -> Progress {
        let fitting = self.next_parts(progress).filter(|(_, part)| fits(part));
        let moves = fitting.map(|(index, part)| if part == "**" { 0b11 } else { 0b10 } << index);
        self.skip_empty_folders(moves.fold(0, |all, next: u64| all | next))
    }

    /// `**` can stand for no folder at all, but at the end it must stand for a file.
    fn skip_empty_folders(&self, mut bits: u64) -> Progress {
        for (index, part) in self.parts[..self.parts.len() - 1].iter().enumerate() {
            if part == "**" {
                bits |= (bits >> index & 1) << (index + 1);
            }
        }
        Progress(bits)
    }
}

/// Whether `text` fits a pattern in which `*` stands for any characters.
pub fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let Some((head, pattern)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, tail) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let between = (text.strip_prefix(head)).and_then(|text| text.strip_suffix(tail));
    let mut pieces = middle.split('*').filter(|piece| !piece.is_empty());
    let after = |rest, piece| Some(str::split_once(rest, piece)?.1);
    between.is_some_and(|between| pieces.try_fold(between, after).is_some())
}

fn name_matches(part: &str, name: &str) -> bool {
    part.starts_with('.') == name.starts_with('.') && wildcard_matches(part, name)
}

fn names_overlap(a: &str, b: &str) -> bool {
    a.starts_with('.') == b.starts_with('.') && spellings_overlap(a, b)
}

/// Whether some text may fit both patterns, in which `*` stands for any characters.
pub(super) fn spellings_overlap(a: &str, b: &str) -> bool {
    fn ends(part: &str) -> Option<(&str, &str)> {
        Some((part.split_once('*')?.0, part.rsplit_once('*')?.1))
    }
    match (ends(a), ends(b)) {
        (None, _) => wildcard_matches(b, a),
        (_, None) => wildcard_matches(a, b),
        (Some((a_head, a_tail)), Some((b_head, b_tail))) => {
            (a_head.starts_with(b_head) || b_head.starts_with(a_head))
                && (a_tail.ends_with(b_tail) || b_tail.ends_with(a_tail))
        }
    }
}

/// Something in the pattern that other tools read as a wildcard, and that we would take literally.
pub fn foreign_syntax(pattern: &str) -> Option<&'static str> {
    pattern.split('/').find_map(|part| {
        let encloses = |open, close| (part.split_once(open)).is_some_and(|it| it.1.contains(close));
        let opens_group = ["!(", "+(", "@("].iter().any(|open| part.starts_with(open));
        let found = [
            (part.contains('?'), "`?`"),
            (encloses('[', ']'), "`[…]`"),
            (encloses('{', '}'), "`{…}` without a comma"),
            (opens_group || part.contains('|'), "`(a|b)`"),
            (
                part.contains("**") && part.trim_start_matches('!') != "**",
                "`**` within a name",
            ),
        ];
        (found.into_iter()).find_map(|(is_there, syntax)| is_there.then_some(syntax))
    })
}

/// macOS programs store `é` as two characters; people type it as one.
fn composed(name: &str) -> Cow<'_, str> {
    match name.is_ascii() {
        true => name.into(),
        false => name.nfc().collect(),
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}
