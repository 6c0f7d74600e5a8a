//! How far a note has got. It is kept in the note, as one word in two places: the `vaulthook`
//! property and the comment that ends the conversation.

use std::fmt;

/// The version of the note format.
const VERSION: &str = "v1";

/// Stands for a text in the progress and the catalog: 48 bits of its FNV-1a hash.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Digest(u64);

impl Digest {
    pub fn of(text: &str) -> Self {
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325, step);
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
pub enum Last {
    /// Something that neither side said, or nothing.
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

/// The part of the progress that rendering keeps.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Flow {
    pub user_turns: u64,
    pub assistant_turns: u64,
    /// Whether the latest heading is the assistant's.
    pub answering: bool,
    pub last: Last,
    /// The id of the subagent, if that is `last`.
    pub subagent: Digest,
}

/// An answer that is in the note but not yet in the transcript.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pending {
    pub text: Digest,
    /// When it was given, in seconds since 1970.
    pub time: u64,
    /// The length and digest of its Markdown. While that ends the conversation unedited, it
    /// can be moved; after that the length is 0.
    pub length: u64,
    pub markdown: Digest,
}

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Progress {
    /// The conversation's id.
    pub id: Digest,
    pub rank: Rank,
    /// The title that we last gave it; any other in the note is the user's.
    pub title: Digest,
    /// As it is before a pending answer that can be moved.
    pub flow: Flow,
    pub pending: Option<Pending>,
    pub cursor: String,
}

const RANKS: [Rank; 4] = [Rank::Command, Rank::Prompt, Rank::Generated, Rank::Own];
const LASTS: [Last; 6] = [
    Last::Event,
    Last::Prompt,
    Last::Answer,
    Last::Call,
    Last::Work,
    Last::Subagent,
];

impl Progress {
    /// The conversation that `word` is about. Every version begins with these two fields.
    pub fn id(word: &str) -> Option<Digest> {
        Digest::parse(word.strip_prefix('v')?.split('/').nth(1)?)
    }

    /// Whether `word` was written in another version of the format.
    pub fn is_later(word: &str) -> bool {
        Self::id(word).is_some() && word.split('/').next() != Some(VERSION)
    }

    pub fn parse(word: &str) -> Option<Self> {
        let fields: Vec<&str> = word.split('/').collect();
        let [VERSION, id, title, flow, pending, cursor] = fields[..] else {
            return None;
        };
        let [rank, title] = numbers(title)?;
        let [user_turns, assistant_turns, answering, last, subagent] = numbers(flow)?;
        let pending = match pending {
            "" => None,
            _ => Some(numbers(pending)?),
        };
        Some(Self {
            id: Digest::parse(id)?,
            rank: *RANKS.get(rank as usize)?,
            title: Digest(title),
            flow: Flow {
                user_turns,
                assistant_turns,
                answering: answering == 1,
                last: *LASTS.get(last as usize)?,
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
        let (id, title, flow) = (self.id, self.title, self.flow);
        write!(f, "{VERSION}/{id}/{}.{title}/", self.rank as u8)?;
        write!(f, "{:x}.{:x}.", flow.user_turns, flow.assistant_turns)?;
        let (answering, last) = (u8::from(flow.answering), flow.last as u8);
        write!(f, "{answering}.{last}.{}/", flow.subagent)?;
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
        let word = "v1/dc4c860143ef/2.5/a.b.1.3.0/7.8.9.c/x-1.Y_2";
        let progress = Progress::parse(word).unwrap();
        assert_eq!(progress.id, Digest::of("a"));
        assert_eq!(progress.rank, Rank::Generated);
        assert_eq!(progress.flow.user_turns, 10);
        assert_eq!(progress.flow.last, Last::Call);
        assert_eq!(progress.cursor, "x-1.Y_2");
        assert_eq!(progress.to_string(), word);
    }
}
