//! What the index holds. A note is a run of documents: first its head, with its names and all that
//! is known about it, and then one for each passage. The passages' text is not stored.

use crate::search::text::{Part, comparable, name_key};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use tantivy::Term;
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions,
};

/// The tokenizer for [`TERMS`].
pub const TOKENIZER: &str = "terms";

pub const TERMS: Field = Field::from_field_id(0);
/// How many documents of its note stand before this one.
pub const PLACE: Field = Field::from_field_id(1);
/// The note's version, by which all its documents are deleted.
pub const KEY: Field = Field::from_field_id(2);

// Only a head has the fields below.
pub const LABELS: Field = Field::from_field_id(3);
pub const RECORD: Field = Field::from_field_id(4);
pub const FOLDER: Field = Field::from_field_id(5);
/// An `Owner`, as JSON.
pub const OWNER: Field = Field::from_field_id(6);
pub const VERSION: Field = Field::from_field_id(7);
pub const DOCUMENTS: Field = Field::from_field_id(8);
/// The number of words in the whole note.
pub const LENGTH: Field = Field::from_field_id(9);
/// These two are numbers from [`day_number`].
pub const BEGUN: Field = Field::from_field_id(10);
pub const UPDATED: Field = Field::from_field_id(11);
pub const MODIFIED_UNIX_MS: Field = Field::from_field_id(12);

/// The fields are added in the order of their numbers.
pub fn schema() -> Schema {
    let mut schema = Schema::builder();
    let text = |indexing| TextOptions::default().set_indexing_options(indexing);
    let terms = TextFieldIndexing::default().set_tokenizer(TOKENIZER);
    let terms = terms.set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let labels = TextFieldIndexing::default().set_tokenizer("raw");
    schema.add_text_field("terms", text(terms));
    schema.add_u64_field("place", FAST);
    schema.add_u64_field("key", INDEXED);
    schema.add_text_field("labels", text(labels.set_fieldnorms(false)));
    schema.add_text_field("record", STORED);
    schema.add_text_field("folder", FAST);
    schema.add_text_field("owner", FAST);
    for name in [
        "version",
        "documents",
        "length",
        "begun",
        "updated",
        "modified",
    ] {
        schema.add_u64_field(name, FAST);
    }
    schema.build()
}

/// What a hit shows of a note, and where in the file its passages are.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub path: String,
    pub title: Option<String>,
    pub begun: Date,
    pub updated: Date,
    pub project: Option<String>,
    /// The note's parts, each with the number of its passages.
    pub parts: Vec<(Part, usize)>,
    /// Why not all of it is indexed. It completes "PATH, which ...".
    pub problem: Option<String>,
}

/// What a note can be looked up by, besides its words.
#[derive(Clone, Copy)]
pub enum Label<'a> {
    /// Every note has this one.
    Note,
    /// Its path, or its file's name.
    FileName(&'a str),
    /// Its title, or an alias.
    Title(&'a str),
    Tag(&'a str),
    Session(&'a str),
    Problem,
}

impl Label<'_> {
    pub fn text(self) -> String {
        match self {
            Self::Note => "*".into(),
            Self::FileName(name) => format!("/{}", name_key(name.trim_end_matches(".md"))),
            Self::Title(title) => format!("={}", name_key(title)),
            Self::Tag(tag) => format!("#{}", comparable(tag.trim().trim_matches(['#', '/']))),
            Self::Session(id) => format!("@{id}"),
            Self::Problem => "!".into(),
        }
    }

    pub fn term(self) -> Term {
        Term::from_field_text(LABELS, &self.text())
    }
}

/// A number that orders dates.
pub fn day_number(date: Date) -> u64 {
    u64::try_from(i64::from(date.year()) * 400 + i64::from(date.day_of_year())).unwrap_or(0)
}
