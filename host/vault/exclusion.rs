//! A pattern that leaves files out: a `!` in a grant, or an ignored folder.
//!
//! It errs on the side of leaving out. Unlike a [`Glob`](super::Glob) it takes in all that is below
//! what it matches, its wildcards match dot-names, and letter case does not count.

use super::glob::{spellings_overlap, wildcard_matches};
use crate::text::folded;

pub struct Exclusion {
    parts: Vec<String>,
}

impl Exclusion {
    pub fn new(pattern: &str) -> Self {
        let mut parts = names(pattern);
        // A `**` at the end adds nothing, since all that is below a match is left out anyway.
        parts.pop_if(|last| last == "**");
        Self { parts }
    }

    /// How many folders above the path the nearest match is; 0 if the path itself matches.
    pub fn steps_above(&self, path: &str) -> Option<usize> {
        let path = folded(path);
        let names = Vec::from_iter(path.split('/').filter(|name| !name.is_empty()));
        // matched[n]: whether the parts so far can stand for the first n names.
        let mut matched: Vec<_> = (0..=names.len()).map(|count| count == 0).collect();
        for part in &self.parts {
            if part == "**" {
                let first = matched.iter().position(|is_matched| *is_matched)?;
                matched[first..].fill(true);
            } else {
                // `covers` passes a pattern as the path, and a `*` does not cover its `**`.
                for (index, name) in names.iter().enumerate().rev() {
                    matched[index + 1] =
                        matched[index] && *name != "**" && wildcard_matches(part, name);
                }
                matched[0] = false;
            }
        }
        matched.iter().rev().position(|is_matched| *is_matched)
    }

    /// Whether it surely leaves out all that the other does.
    pub fn covers(&self, other: &Self) -> bool {
        self.steps_above(&other.parts.join("/")).is_some()
    }

    /// Whether it may leave out something that this glob matches. In doubt the answer is yes.
    pub fn may_meet(&self, glob: &str) -> bool {
        (self.parts.iter().zip(names(glob)))
            .take_while(|(ours, theirs)| *ours != "**" && theirs != "**")
            .all(|(ours, theirs)| spellings_overlap(ours, &theirs))
    }
}

fn names(path: &str) -> Vec<String> {
    let names = path.split('/').filter(|name| !name.is_empty());
    names.map(folded).collect()
}
