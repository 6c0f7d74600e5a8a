//! The part of a note that a heading, a block's id or a line's number points to. Each error
//! completes a sentence that begins with the note's path.

use crate::edit;
use notes::cut::brief;
use notes::outline;

/// A note that is opened at a line begins with the heading above it, if that is this near.
const LINES_ABOVE: usize = 10;

/// Returns every section of that name. If there is none, the error lists the note's headings.
pub fn section(note: &str, name: &str) -> Result<String, String> {
    let sections = edit::sections(note);
    let named = outline::named(&sections, name);
    let text: String = named.map(|it| &note[it.start..it.content.end]).collect();
    let titles: Vec<_> = sections.iter().map(|it| it.title.as_str()).collect();
    if titles.is_empty() {
        return Err("has no headings; leave `heading` out".into());
    }
    if text.is_empty() {
        let (name, titles) = (brief(name, 100), brief(&titles.join("; "), 1000));
        return Err(format!("has no heading {name:?}; it has: {titles}"));
    }
    Ok(text)
}

/// The paragraph or list item that ends with `id`, which begins with `^`. An id on a line of its own
/// stands for the block above it.
pub fn block(note: &str, id: &str) -> Result<String, String> {
    let lines = Vec::from_iter(note.lines());
    let has_id = |line: &&str| line.split_whitespace().next_back() == Some(id);
    let last = (lines.iter().position(has_id)).ok_or(format!("has no block {}", brief(id, 100)))?;
    let is_blank = |line: &&str| line.trim().is_empty();
    let text = lines[..=last]
        .iter()
        .rposition(|it| !is_blank(it) && it.trim() != id);
    let text = text.unwrap_or(last);
    let first = match notes::is_list_item(lines[last]) {
        true => last,
        false => (lines[..text].iter().rposition(is_blank)).map_or(0, |blank| blank + 1),
    };
    Ok(lines[first..=last].join("\n"))
}

/// The note from this line on, which is counted from 1.
pub fn from_line(note: &str, line: usize) -> Result<String, String> {
    let lines = Vec::from_iter(note.split_inclusive('\n'));
    if line > lines.len().max(1) {
        return Err(format!("has only {} lines", lines.len()));
    }
    let mut above = (line.saturating_sub(LINES_ABOVE)..line.min(lines.len())).rev();
    let heading = above.find(|at| lines[*at].starts_with('#'));
    let first = heading.unwrap_or(line.saturating_sub(1));
    Ok(format!(
        "(from line {})\n{}",
        first + 1,
        lines[first..].concat()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_heading_is_answered_with_the_right_ones() {
        let note = "---\na: b\n---\n## One\n1\n## Two\n2\n";
        assert_eq!(section(note, "## two").unwrap(), "## Two\n2\n");
        assert_eq!(
            section(note, "x").unwrap_err(),
            "has no heading \"x\"; it has: One; Two"
        );
    }
}
