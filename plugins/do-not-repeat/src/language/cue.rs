//! A cue is what a word, a punctuation mark or a code span does in its sentence.

use Cue::*;
use serde::Deserialize;

/// What a phrase, mark or span does in a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub enum Cue {
    /// Forbids: "never", "avoid".
    Never,
    /// Forbids, contrasts or merely denies, depending on where it stands: "not".
    Not,
    /// Sets two things against each other: "instead of".
    Instead,
    /// Sets two things against each other, but only in advice: "prefer `y` over `x`".
    Over,
    /// A verb whose object is the thing used: "run".
    Use,
    /// A verb of use in its noun form: "running".
    Using,
    /// A verb whose object is a file that changes: "edit".
    Edit,
    /// A verb whose object is a file that goes into git: "commit".
    Commit,
    /// Recommends the rest of its clause: "always".
    Advise,
    /// Turns from the problem to its solution: "fixed by".
    Remedy,
    /// Approves its subject: "is safe".
    Good,
    /// Tells what was done: "tried".
    Did,
    /// Condemns what is next to it: "wrong".
    Wrong,
    /// Casts doubt on what is next to it: "deprecated".
    Poor,
    /// Casts doubt on what follows it: "naive".
    Bare,
    /// Blames its subject: "crashes".
    Fails,
    /// Says how its subject behaves, which may be a complaint: "does not".
    Lacks,
    /// Blames its object: "rejects".
    Rejects,
    /// Comes before the old thing: "replace".
    Replace,
    /// Stands between the old thing and the new: "renamed to".
    Into,
    /// Leaves its object out: "forget".
    Omit,
    /// Comes before what should have been there: "without".
    Without,
    /// Comes before a means or a goal: "with".
    With,
    /// Comes before the setting: "in".
    Place,
    /// Joins a list: "or".
    And,
    /// Begins another clause: "because". So do a dash and an arrow.
    Break,
    /// Begins a clause that is only the setting, and is read as `Break` and `Place`: "if".
    If,
    /// Adds nothing, and is dropped: "the".
    Filler,
    /// Any other word. The table lists a phrase here if it would otherwise be taken for a cue.
    Other,
    Span,
    Comma,
    Colon,
    Open,
    Close,
    /// The end of a sentence.
    Stop,
}

pub fn is_boundary(cue: Cue) -> bool {
    matches!(cue, Stop | Break | Colon | Comma | Open | Close)
}

pub fn is_verb(cue: Cue) -> bool {
    matches!(cue, Use | Using | Edit | Commit)
}
