//! Finds the item that a model quotes, and strikes it out. Nothing is ever deleted.

use crate::wording;
use cerebrum::Entry;
use notes::{retired, time};
use vaulthook_sdk::Result;

/// A quotation must have this many characters to stand for a longer text.
const SHORTEST_PART: usize = 3;

/// A text in a form that can be compared, without what a session's start puts around a lesson.
fn words(text: &str) -> String {
    let mut text = notes::without_bullet(text).trim_end().trim_end_matches('…');
    text = text.trim_start_matches("[ ] ");
    if let Some((first, rest)) = text.split_once(' ')
        && time::date_in(first).is_some()
    {
        text = rest;
    }
    wording::blocks(&text.replace("<\\/", "</")).join(" ")
}

/// The items that `quoted` means: those with its words, or else those that have them as a part.
/// They are all one text; the error is how many different ones fit.
pub fn meant<'a, T>(
    quoted: &str,
    items: &'a [T],
    text_of: impl Fn(&T) -> &str,
) -> std::result::Result<Vec<&'a T>, usize> {
    let whole = words(quoted);
    let unlabelled = whole.strip_prefix('(').and_then(|it| it.split_once(") "));
    let quoted = [&*whole, unlabelled.map_or(&*whole, |(_, rest)| rest)];
    let mut found = Vec::from_iter(items.iter().map(|item| (words(text_of(item)), item)));
    let is_whole = found.iter().any(|(own, _)| quoted.contains(&&**own));
    found.retain(|(own, _)| match is_whole {
        true => quoted.contains(&&**own),
        false => quoted[1].chars().count() >= SHORTEST_PART && own.contains(quoted[1]),
    });
    found.sort_by(|a, b| a.0.cmp(&b.0));
    match found.chunk_by(|a, b| a.0 == b.0).count() {
        1 if !whole.is_empty() => Ok(found.into_iter().map(|(_, item)| item).collect()),
        count => Err(if whole.is_empty() { 0 } else { count }),
    }
}

/// Words the error of [`meant`]. `kind` is such as "open step".
pub fn unclear(count: usize, argument: &str, kind: &str) -> String {
    match count {
        0 => format!(
            "no {kind} has the words in `{argument}`, so nothing was changed; quote it exactly"
        ),
        _ => format!(
            "`{argument}` fits {count} {kind}s, so nothing was changed; quote more of the one that you mean"
        ),
    }
}

/// Strikes out these entries, which are of the note's visible text and in its order.
pub fn strike(note: &mut String, entries: &[Entry], today: &str) {
    for entry in entries.iter().rev() {
        let end = entry.at + entry.text.len();
        let range = end - entry.undated().len()..end;
        let struck = retired::strike(&note[range.clone()], today);
        note.replace_range(range, &struck);
    }
}

/// Strikes out the list item or paragraph that is quoted. If only a part of one is, the rest stays.
pub fn strike_point(note: &mut String, quoted: &str, today: &str) -> Result {
    let visible = cerebrum::visible(note).into_owned();
    let entries = cerebrum::all_entries(&visible);
    let found = meant(quoted, &entries, |entry| entry.undated());
    let found = found.map_err(|count| unclear(count, "replaces", "point"))?;
    if words(found[0].undated()) == words(quoted) {
        strike(note, &Vec::from_iter(found.into_iter().copied()), today);
        return Ok(());
    }
    let part = notes::without_bullet(quoted).trim_end();
    let at = (found[0].text.find(part)).ok_or_else(|| unclear(0, "replaces", "point"))?;
    let range = found[0].at + at..found[0].at + at + part.len();
    // Only a whole item may have the mark that retires it.
    note.insert_str(range.end, "~~");
    note.insert_str(range.start, "~~");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lesson_is_found_as_a_session_was_told_it() {
        let lessons = ["Use **pnpm**.", "Use pnpm in CI, never `npm`.", "use pnpm"];
        let count = |quoted| meant(quoted, &lessons, |it| it).map(|found| found.len());
        assert_eq!(count("use PNPM"), Ok(2));
        assert_eq!(count("- 2026-05-04 (Decision) Use pnpm in …"), Ok(1));
        assert_eq!(
            [count("pnpm"), count("yarn"), count(" "), count("ci")],
            [Err(2), Err(0), Err(0), Err(0)]
        );
    }

    #[test]
    fn a_carriage_return_alone_ends_a_line() {
        let mut note = "- One\r- Two\r".to_owned();
        strike_point(&mut note, "one", "D").unwrap();
        assert_eq!(note, "- ~~One~~ (retired D)\r- Two\r");
    }

    #[test]
    fn only_what_is_quoted_is_struck_out() {
        let mut note =
            "\u{feff}Runs on Fly. Uses Redis 6.\r\n\r\n- [2026-01-02] Port 80 %% why? %%\r\n"
                .to_owned();
        for quoted in ["Uses Redis 6.", "port 80"] {
            strike_point(&mut note, quoted, "D").unwrap();
        }
        assert_eq!(
            note,
            "\u{feff}Runs on Fly. ~~Uses Redis 6.~~\r\n\r\n- [2026-01-02] ~~Port 80~~ (retired D) %% why? %%\r\n"
        );
    }
}
