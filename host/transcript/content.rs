//! Text inside the JSON that agents store, unescaped only when it is needed.

use crate::system::paths::portable;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// A JSON value that has not been parsed yet.
pub type Raw<'a> = Option<&'a RawValue>;

/// The string, or nothing if it is something else.
pub fn text(raw: Raw) -> String {
    parse(raw).unwrap_or_default()
}

/// The value, if it has the expected shape.
pub fn parse<'a, T: Deserialize<'a>>(raw: Raw<'a>) -> Option<T> {
    serde_json::from_str(raw?.get()).ok()
}

/// A message's content, which is stored as a string or as a list of blocks.
#[derive(Default)]
pub struct Content<'a> {
    pub text: String,
    pub blocks: Vec<Block<'a>>,
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct Block<'a> {
    #[serde(borrow)]
    pub r#type: Cow<'a, str>,
    pub text: Raw<'a>,
    pub thinking: Raw<'a>,
    pub id: Option<String>,
    pub name: Option<String>,
    pub input: Raw<'a>,
    pub tool_use_id: Option<String>,
    pub content: Raw<'a>,
    pub is_error: Option<bool>,
}

impl Content<'_> {
    /// The text of each block that has some.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        let blocks = self.blocks.iter().map(|block| text(block.text));
        let texts = [self.text.clone()].into_iter().chain(blocks);
        texts.filter(|text| !text.is_empty())
    }

    pub fn images(&self) -> usize {
        let is_image = |block: &&Block| block.r#type.ends_with("image");
        self.blocks.iter().filter(is_image).count()
    }

    /// All text, and the number of images.
    pub fn flatten(self) -> (String, usize) {
        if self.blocks.is_empty() {
            return (self.text, 0);
        }
        (self.texts().collect::<Vec<_>>().join("\n\n"), self.images())
    }
}

/// The text and the number of images in a tool's output.
pub fn output(raw: Raw) -> (String, usize) {
    parse::<Content>(raw).unwrap_or_default().flatten()
}

impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    // An untagged enum would copy the whole value first, and could not hold raw values.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Content::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Content<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a string or a list of blocks")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(mut self, text: &str) -> Result<Self, E> {
        self.text = text.into();
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut blocks: A) -> Result<Self, A::Error> {
        while let Some(block) = blocks.next_element()? {
            self.blocks.push(block);
        }
        Ok(self)
    }
}

/// A tool call's arguments.
pub struct Arguments<'a>(Raw<'a>, BTreeMap<String, &'a RawValue>);

/// The arguments that say most about a call, best first.
const MAIN_ARGUMENTS: [&str; 14] = [
    "command",
    "cmd",
    "file_path",
    "notebook_path",
    "pattern",
    "url",
    "query",
    "skill",
    "description",
    "path",
    "prompt",
    "title",
    "note",
    "text",
];

impl<'a> Arguments<'a> {
    pub fn new(raw: Raw<'a>) -> Self {
        Self(raw, parse(raw).unwrap_or_default())
    }

    pub fn get<T: Deserialize<'a>>(&self, name: &str) -> Option<T> {
        parse(self.1.get(name).copied())
    }

    /// The argument that stands for the call, or else all of them.
    pub fn main(&self) -> String {
        let all = || {
            let value = parse::<serde_json::Value>(self.0).filter(|_| !self.1.is_empty());
            value.map(|value| value.to_string())
        };
        let main = MAIN_ARGUMENTS.iter().find_map(|name| {
            let text: String = self.get(name)?;
            Some(match name.ends_with("path") {
                true => portable(text.as_ref()),
                false => text,
            })
        });
        main.or_else(all).unwrap_or_default()
    }
}
