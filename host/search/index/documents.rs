//! Turns a note into the documents of the index.

use super::schema::{self, Label, Record, day_number};
use crate::search::notes::version_of;
use crate::search::text::{Head, Language, Plain, Word, parts, passages, words};
use crate::transcript::local_date;
use crate::vault::FileInfo;
use jiff::Timestamp;
use rustc_hash::FxBuildHasher;
use std::collections::HashMap;
use tantivy::TantivyDocument;
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

/// Only this much of a note is indexed.
pub const MAX_NOTE_MIB: u64 = 32;
/// This bounds the memory for remembered stems, in a vault full of hashes and numbers.
const MAX_KNOWN_WORDS: usize = 100_000;

/// In the text for [`TermTokenizer`], these stand before a term at the next position, and before
/// one at the same position as the last.
const NEXT: char = '\n';
const SAME: char = '\t';

#[derive(Default)]
pub struct Documents {
    /// For each language, the terms of the words met so far. Stemming is most of the work.
    known: [HashMap<String, String, FxBuildHasher>; Language::COUNT],
}

impl Documents {
    pub fn of(&mut self, file: &FileInfo, mut note: &[u8]) -> Vec<TantivyDocument> {
        let path = file.path.as_str();
        let mut problem = (file.size > MAX_NOTE_MIB << 20)
            .then(|| format!("is searched only in its first {MAX_NOTE_MIB} MiB"));
        // Text in UTF-8 has no zero bytes, and text in UTF-16 has one for each ASCII character.
        let zeros = note.iter().take(256).filter(|byte| **byte == 0).count();
        if zeros > 3 || note.starts_with(b"\xff\xfe") {
            (note, problem) = (b"", Some("is not UTF-8; save it in that encoding".into()));
        }
        let mut head = Head::of(path, note);
        let file_name = file.path.file_name().trim_end_matches(".md");
        let title = words(head.title.as_deref().unwrap_or(file_name));

        let mut documents = vec![TantivyDocument::new()];
        let (mut languages, mut length, mut counted_parts) = (Vec::new(), 0, Vec::new());
        for part in parts(note, head.body_start) {
            let plain = Plain::of(&note[part.bytes.clone()]);
            let passages = passages(&plain.text);
            counted_parts.push((part, passages.len()));
            for passage in passages {
                let words = words(&plain.text[passage]);
                let language = Language::of(&words).or(languages.last().copied());
                languages.push(language.unwrap_or_default());
                length += title.len() + words.len();
                documents.push(self.document(&[&title, &words], language.unwrap_or_default()));
            }
            head.tags.extend(plain.tags);
        }

        let names = [&path[..path.len() - ".md".len()], &head.aliases.join("\n")].join("\n");
        let (names, properties) = (words(&names), words(&head.properties));
        let language = languages.first().copied().or(Language::of(&title));
        documents[0] = self.document(&[&title, &names, &properties], language.unwrap_or_default());
        length += title.len() + names.len() + properties.len();

        let modified = Timestamp::from_millisecond(file.modified_unix_ms as i64);
        let modified = || local_date(modified.unwrap_or_default());
        let begun = (head.begun.or(head.updated)).unwrap_or_else(modified);
        let record = Record {
            path: path.into(),
            title: head.title.clone(),
            begun,
            updated: head.updated.unwrap_or(begun).max(begun),
            project: head.owner.name.clone().or(head.owner.ids.first().cloned()),
            parts: counted_parts,
            problem,
        };
        let (version, count) = (version_of(file), documents.len());
        for (place, document) in documents.iter_mut().enumerate() {
            document.add_u64(schema::PLACE, place as u64);
            document.add_u64(schema::KEY, version);
        }
        let first = &mut documents[0];
        first.add_u64(schema::VERSION, version);
        first.add_u64(schema::DOCUMENTS, count as u64);
        first.add_u64(schema::LENGTH, length as u64);
        describe(first, file, &head, &record);
        documents
    }

    /// A document with these texts. A gap in the positions separates them, so that no phrase runs
    /// from one to the next.
    fn document(&mut self, texts: &[&[Word]], language: Language) -> TantivyDocument {
        let known = &mut self.known[language.index()];
        if known.len() > MAX_KNOWN_WORDS {
            known.clear();
        }
        let mut terms = String::new();
        for words in texts {
            let mut separator = NEXT;
            for word in *words {
                terms.push(separator);
                match known.get(&*word.text) {
                    Some(own) => terms += own,
                    None => {
                        let own = language.terms(&word.text).join(&SAME.to_string());
                        terms += &own;
                        known.insert(word.text.to_string(), own);
                    }
                }
                separator = if word.parts > 0 { SAME } else { NEXT };
            }
            terms.extend([NEXT; 8]);
        }
        let mut document = TantivyDocument::with_capacity(terms.len() + 64);
        document.add_text(schema::TERMS, terms);
        document
    }
}

/// Adds what filters and hits need to know of a note.
fn describe(document: &mut TantivyDocument, file: &FileInfo, head: &Head, record: &Record) {
    let file_names = [file.path.as_str(), file.path.file_name()].map(Label::FileName);
    let titles = head.title.iter().chain(&head.aliases);
    // `#work/urgent` is found under `#work` too.
    let tags = head.tags.iter().flat_map(|tag| {
        let ends = tag.match_indices('/').map(|(at, _)| at).take(8);
        ends.chain([tag.len()]).map(|end| Label::Tag(&tag[..end]))
    });
    let labels = (titles.map(|title| Label::Title(title)).chain(file_names))
        .chain(tags)
        .chain(head.sessions.iter().map(|id| Label::Session(id)))
        .chain([Label::Note])
        .chain(record.problem.as_ref().map(|_| Label::Problem));
    labels.for_each(|label| document.add_text(schema::LABELS, label.text()));
    document.add_text(schema::RECORD, serde_json::json!(record).to_string());
    document.add_text(schema::OWNER, serde_json::json!(head.owner).to_string());
    document.add_text(schema::FOLDER, file.path.folder());
    document.add_u64(schema::BEGUN, day_number(record.begun));
    document.add_u64(schema::UPDATED, day_number(record.updated));
    document.add_u64(schema::MODIFIED_UNIX_MS, file.modified_unix_ms);
}

/// Hands tantivy the terms that [`Documents`] has made.
#[derive(Clone, Default)]
pub struct TermTokenizer(Token);

pub struct Terms<'a> {
    rest: &'a str,
    token: &'a mut Token,
}

impl Tokenizer for TermTokenizer {
    type TokenStream<'a> = Terms<'a>;

    fn token_stream<'a>(&'a mut self, rest: &'a str) -> Terms<'a> {
        self.0.position = 0;
        let token = &mut self.0;
        Terms { rest, token }
    }
}

impl TokenStream for Terms<'_> {
    fn advance(&mut self) -> bool {
        let is_separator = |byte: &u8| [NEXT, SAME].contains(&char::from(*byte));
        let separators = || self.rest.bytes().take_while(is_separator);
        self.token.position += separators().filter(|it| char::from(*it) == NEXT).count();
        let rest = &self.rest[separators().count()..];
        let length = rest.bytes().take_while(|it| !is_separator(it)).count();
        rest[..length].clone_into(&mut self.token.text);
        self.rest = &rest[length..];
        length > 0
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
