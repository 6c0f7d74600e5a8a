//! Records how much of the transcript a note holds. The record is one word, called the mark, which
//! is kept twice: in the `vaulthook` property and in the comment that ends the conversation.

use std::fmt;

/// The version of the note format.
const VERSION: &str = "v1";

/// Stands for a text in the progress and the catalog: 48 bits of its FNV-1a hash.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Digest(u64);

impl Digest {
    pub fn of(text: &str) -> Self {
        let hash = notes::hash(text);
        Self((hash ^ (hash >> 48)) & 0xffff_ffff_ffff)
    }

    fn parse(hex: &str) -> Option<Self> {
        u64::from_str_radix(hex, 16).ok().map(Self)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:x}", self.0)
    }
}

/// Where a title came from. A title gives way to one of the same rank or higher.
#[derive(Debug, Default, Clone, Copy, PartialEq, PartialOrd)]
pub enum Rank {
    #[default]
    Command,
    Prompt,
    Generated,
    Own,
}

/// What the conversation ends with, which decides how the next entry joins it.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum LastBlock {
    /// A callout for something that neither side said, such as a compaction. An empty conversation
    /// counts as this too.
    #[default]
    Event,
    Prompt,
    Answer,
    /// A list of tool calls.
    Call,
    /// A callout with thinking or a result.
    Work,
    /// A subagent's callout.
    Subagent,
}

/// What the renderer must remember from one export to the next.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct RenderState {
    pub user_turns: u64,
    pub assistant_turns: u64,
    /// Whether the latest heading is the assistant's.
    pub answering: bool,
    pub last: LastBlock,
    /// The id of the subagent, if that is `last`.
    pub subagent: Digest,
}

/// An answer that is in the note but not yet in the transcript.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pending {
    pub text: Digest,
    /// When it was given, in seconds since 1970.
    pub time: u64,
    /// The length and digest of the answer's Markdown. The next export can move that text while it
    /// ends the conversation unedited; once it does not, the length is 0.
    pub length: u64,
    pub markdown: Digest,
}

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Progress {
    /// The conversation's id.
    pub id: Digest,
    pub rank: Rank,
    /// The title that the exporter last wrote. If the note has another, the user chose it.
    pub title: Digest,
    /// The state before a movable pending answer was written, since the next export takes that
    /// back.
    pub state: RenderState,
    pub pending: Option<Pending>,
    pub cursor: String,
}

const RANKS: [Rank; 4] = [Rank::Command, Rank::Prompt, Rank::Generated, Rank::Own];
const LAST_BLOCKS: [LastBlock; 6] = [
    LastBlock::Event,
    LastBlock::Prompt,
    LastBlock::Answer,
    LastBlock::Call,
    LastBlock::Work,
    LastBlock::Subagent,
];

impl Progress {
    /// The conversation that `mark` is about. Every version begins with these two fields.
    pub fn id(mark: &str) -> Option<Digest> {
        Digest::parse(mark.strip_prefix('v')?.split('/').nth(1)?)
    }

    /// Whether `mark` was written in another version of the format.
    pub fn is_later(mark: &str) -> bool {
        Self::id(mark).is_some() && mark.split('/').next() != Some(VERSION)
    }

    pub fn parse(mark: &str) -> Option<Self> {
        let fields: Vec<&str> = mark.split('/').collect();
        let [VERSION, id, title, state, pending, cursor] = fields[..] else {
            return None;
        };
        let [rank, title] = numbers(title)?;
        let [user_turns, assistant_turns, answering, last, subagent] = numbers(state)?;
        let pending = match pending {
            "" => None,
            _ => Some(numbers(pending)?),
        };
        Some(Self {
            id: Digest::parse(id)?,
            rank: *RANKS.get(rank as usize)?,
            title: Digest(title),
            state: RenderState {
                user_turns,
                assistant_turns,
                answering: answering == 1,
                last: *LAST_BLOCKS.get(last as usize)?,
                subagent: Digest(subagent),
            },
            pending: pending.map(|[text, time, length, markdown]| Pending {
                text: Digest(text),
                time,
                length,
                markdown: Digest(markdown),
            }),
            cursor: cursor.into(),
        })
    }
}

fn numbers<const N: usize>(field: &str) -> Option<[u64; N]> {
    let numbers = field.split('.').map(|hex| Some(Digest::parse(hex)?.0));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (id, title, state) = (self.id, self.title, self.state);
        write!(f, "{VERSION}/{id}/{}.{title}/", self.rank as u8)?;
        write!(f, "{:x}.{:x}.", state.user_turns, state.assistant_turns)?;
        let (answering, last) = (u8::from(state.answering), state.last as u8);
        write!(f, "{answering}.{last}.{}/", state.subagent)?;
        if let Some(it) = self.pending {
            let (time, length) = (it.time, it.length);
            write!(f, "{}.{time:x}.{length:x}.{}", it.text, it.markdown)?;
        }
        write!(f, "/{}", self.cursor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_stays_readable() {
        let mark = "v1/dc4c860143ef/2.5/a.b.1.3.0/7.8.9.c/x-1.Y_2";
        let progress = Progress::parse(mark).unwrap();
        assert_eq!(progress.id, Digest::of("a"));
        assert_eq!(progress.rank, Rank::Generated);
        assert_eq!(progress.state.user_turns, 10);
        assert_eq!(progress.state.last, LastBlock::Call);
        assert_eq!(progress.cursor, "x-1.Y_2");
        assert_eq!(progress.to_string(), mark);
    }
}
