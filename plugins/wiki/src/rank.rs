//! How well a note fits a query: BM25 over its text, plus weight for its names and tags.

use crate::words::{self, is_unspaced};
use memchr::memmem::{self, Finder};
use notes::fold::fold;

/// A query has at most this many terms, because each costs a pass over every note.
const MAX_TERMS: usize = 32;

/// A term is counted at most this often in a note. More would take time and hardly raise its BM25
/// score.
const MAX_COUNT: usize = 16;

/// Titles, aliases and tags are looked for this far into a note.
const HEAD_BYTES: usize = 2 << 10;

/// A note of this size is neither favoured nor held back for its length.
const USUAL_BYTES: f32 = 4000.0;

pub struct Query {
    terms: Vec<Finder<'static>>,
    phrase: Finder<'static>,
}

/// A note's weight for each term; zero where the term is absent.
pub struct Relevance {
    weights: Vec<f32>,
    has_phrase: bool,
}

impl Query {
    /// Words, and phrases in double quotes.
    pub fn parse(query: &str) -> Result<Self, String> {
        let folded = fold(query);
        let mut terms: Vec<String> = Vec::new();
        for (index, part) in folded.split(['"', '“', '”']).enumerate() {
            if index % 2 == 1 {
                terms.push(part.trim().to_owned());
            } else {
                terms.extend(words::split(part).iter().map(|word| without_marks(word)));
            }
        }
        terms.retain(|term| !term.is_empty());
        terms.sort();
        terms.dedup();
        if !(1..=MAX_TERMS).contains(&terms.len()) {
            return Err(format!("`query` needs 1 to {MAX_TERMS} words"));
        }
        let finder = |text: &str| Finder::new(text).into_owned();
        Ok(Self {
            terms: terms.iter().map(|term| finder(term)).collect(),
            phrase: finder(folded.trim()),
        })
    }

    /// Weighs each term in a note whose `path` and text are already folded. Returns `None` if
    /// neither holds any term.
    pub fn relevance(&self, path: &[u8], note: &[u8]) -> Option<Relevance> {
        let mut fields = None;
        let name = path.rsplit(|byte| *byte == b'/').next().unwrap_or(path);
        let name = name.strip_suffix(b".md").unwrap_or(name);
        let weight = |term: &Finder| {
            let in_text = count(term, note);
            let in_name = count(term, name).min(1.0);
            if in_text == 0.0 {
                return 3.0 * in_name;
            }
            let (names, tags) = fields.get_or_insert_with(|| names_and_tags(note));
            let length = 0.5 + 0.5 * note.len() as f32 / USUAL_BYTES;
            let best = |texts: &[&[u8]]| {
                let counts = texts.iter().map(|text| count(term, text).min(1.0));
                counts.fold(0.0, f32::max)
            };
            2.0 * in_text / (in_text + length) + 3.0 * best(names).max(in_name) + 2.0 * best(tags)
        };
        let weights: Vec<f32> = self.terms.iter().map(weight).collect();
        let found = weights.iter().filter(|weight| **weight > 0.0).count();
        let has_phrase = found > 1 && found == weights.len() && self.phrase.find(note).is_some();
        (found > 0).then_some(Relevance {
            weights,
            has_phrase,
        })
    }

    /// How much each term counts: more, the fewer of the vault's `total` notes have it.
    pub fn rarities(&self, hits: &[&Relevance], total: usize) -> Vec<f32> {
        let rarity = |term| {
            let having = hits.iter().filter(|hit| hit.weights[term] > 0.0).count() as f32;
            ((total as f32 + 1.0) / (having + 0.5)).ln()
        };
        (0..self.terms.len()).map(rarity).collect()
    }

    /// The line of `body` that shows most of the query, from a little before the first term.
    pub fn best_line<'a>(&self, body: &'a str) -> Option<&'a str> {
        let folded = fold(body);
        let starts = |line: &str| -> Vec<usize> {
            let terms = self.terms.iter();
            terms.filter_map(|it| it.find(line.as_bytes())).collect()
        };
        let lines = body.lines().zip(folded.lines().map(starts));
        let (line, starts) = (lines.filter(|(_, starts)| !starts.is_empty()))
            .min_by_key(|(line, starts)| (line.starts_with("# "), usize::MAX - starts.len()))?;
        let mut to_skip = starts.into_iter().min()?.saturating_sub(60);
        if to_skip == 0 {
            return Some(line);
        }
        let rest = line.trim_start_matches(|c: char| {
            to_skip = to_skip.saturating_sub(fold(c.encode_utf8(&mut [0; 4])).len());
            to_skip > 0
        });
        let nearby = rest.bytes().take(20);
        let partial_word = nearby.take_while(u8::is_ascii_alphanumeric).count();
        Some(&rest[partial_word..])
    }
}

impl Relevance {
    pub fn is_complete(&self) -> bool {
        self.weights.iter().all(|weight| *weight > 0.0)
    }

    pub fn score(&self, rarities: &[f32]) -> f32 {
        let terms = self.weights.iter().zip(rarities);
        let sum: f32 = terms.map(|(weight, rarity)| weight * rarity).sum();
        if self.has_phrase { 1.5 * sum } else { sum }
    }
}

/// Returns a word of the query without the punctuation and Markdown around it.
fn without_marks(word: &str) -> String {
    let word = word.trim_start_matches(['#', '(', '[', '`', '\'', '*']);
    word.trim_end_matches(|c| ",.;:?!()]`'*".contains(c)).into()
}

/// Counts the occurrences of `term`. One inside a longer word, as in a Dutch compound, counts for
/// less than one.
fn count(term: &Finder, text: &[u8]) -> f32 {
    let needle = term.needle();
    let is_letter = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let has_edges = || !str::from_utf8(needle).is_ok_and(|term| term.starts_with(is_unspaced));
    let worth = |at: usize| match (is_letter(at.wrapping_sub(1)), is_letter(at + needle.len())) {
        (true, _) if has_edges() => 0.1,
        (_, true) if has_edges() => 0.4,
        _ => 1.0,
    };
    term.find_iter(text).take(MAX_COUNT).map(worth).sum()
}

/// Finds the lines of a folded note that hold its title and aliases, and those that hold its tags.
/// They are not parsed as YAML, which would be too slow when a common word matches every note.
fn names_and_tags(note: &[u8]) -> (Vec<&[u8]>, Vec<&[u8]>) {
    let head = &note[..note.len().min(HEAD_BYTES)];
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head);
    let head = head.trim_ascii_start();
    let end = memmem::find(head, b"\n---").filter(|_| head.starts_with(b"---"));
    let (yaml, body) = end.map_or((&[][..], head), |end| (&head[..end], &head[end + 4..]));
    let (mut names, mut tags) = (Vec::new(), Vec::new());
    let mut key = &[][..];
    for mut line in yaml.split(|byte| *byte == b'\n') {
        if let Some(colon) = memchr::memchr(b':', line).filter(|_| line[0].is_ascii_alphabetic()) {
            (key, line) = line.split_at(colon);
        }
        match key {
            b"title" | b"aliases" | b"alias" => names.push(line),
            b"tags" | b"tag" => tags.push(line),
            _ => {}
        }
    }
    let heading = body.trim_ascii_start().strip_prefix(b"# ");
    names.extend(heading.and_then(|rest| rest.split(|byte| *byte == b'\n').next()));
    (names, tags)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(query: &str, note: &str) -> f32 {
        let fit = Query::parse(query)
            .unwrap()
            .relevance(b"note.md", fold(note).as_bytes());
        fit.map_or(0.0, |fit| fit.score(&[1.0; MAX_TERMS]))
    }

    fn assert_descending(query: &str, notes: &[&str]) {
        let scores: Vec<_> = notes.iter().map(|note| score(query, note)).collect();
        assert!(scores.is_sorted_by(|a, b| a > b), "{scores:?}");
    }

    #[test]
    fn names_count_most_then_tags_then_whole_words() {
        let alias = "\u{feff}---\r\nAliases:\r\n  - Café\r\n---\r\n";
        let tag = "---\ntags: [cafe]\n---\n";
        assert_descending(
            "CAFE?",
            &[alias, tag, "café café", "café", "cafés", "eetcafé", "tea"],
        );
    }

    #[test]
    fn words_together_beat_words_apart() {
        assert_descending("job queue", &["job queue", "queue job", "queue"]);
        assert_descending("数据库连接", &["配置数据库连接池", "连接到数据库", "无关"]);
        assert_eq!(score("\"job queue\"", "queue job"), 0.0);
    }

    #[test]
    fn a_snippet_starts_near_the_word_however_far_into_the_line() {
        let body = format!("# Queue\nnothing\n{}the Queue is here", "één ".repeat(500));
        let line = Query::parse("queue").unwrap().best_line(&body).unwrap();
        assert!(
            line.len() < 120 && line.ends_with("the Queue is here"),
            "{line}"
        );
    }

    #[test]
    fn a_query_without_words_is_refused() {
        assert!(Query::parse(" \"\" ?").is_err());
    }
}
