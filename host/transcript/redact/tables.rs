//! Secrets in rows: tables, SQL's `INSERT`, and the data of a Kubernetes `Secret`.

use super::code::is_expression;
use super::hit::{Found, Hit};
use super::names::{Certainty, Name};
use super::pattern::Pattern;
use super::shapes::{is_secret, is_sentence};
use super::strings::quoted;
use super::text::{
    after, before, block, first_line, indent, is_dotted, last_line, next_lines, skip_blanks,
    span_of,
};

/// The secrets under a heading of a table in Markdown, in CSV or from a database's client.
/// `None` if the name is not such a heading.
pub fn column<'a>(text: &'a str, name: Name<'a>) -> Option<Found<'a>> {
    let (earlier, rest) = (before(text, name.text), after(text, name.text));
    let lead = last_line(earlier);
    let separator = match rest.chars().find(|c| !" *`\"".contains(*c))? {
        '\r' | '\n' => lead.chars().rfind(|&c| is_separator(c))?,
        next => is_separator(next).then_some(next)?,
    };
    let mut rows = next_lines(rest)?;
    let heading = first_line(&text[earlier.len() - lead.len()..]);
    if matches!(separator, '|' | '│') {
        is_rule(first_line(rows)).then_some(())?;
        rows = next_lines(rows)?;
    } else {
        let is_label = |cell: &str| {
            !cell.is_empty()
                && !cell.starts_with(' ')
                && cell.chars().all(|c| is_dotted(c) || " \"".contains(c))
        };
        let above = last_line(earlier[..earlier.len() - lead.len()].trim_end_matches(['\r', '\n']));
        (heading.split(separator).all(is_label) && !above.contains(separator)).then_some(())?;
    }
    let [place, count] = [lead, heading].map(|cells| cells.matches(separator).count());
    let mut found = Found {
        is_cut_short: true,
        ..Found::default()
    };
    for row in rows.lines() {
        let surplus = row.matches(separator).count().checked_sub(count);
        let Some(surplus) = surplus.filter(|_| !is_rule(row)) else {
            found.is_cut_short = after(text, row).is_empty();
            break;
        };
        // If the row has more separators than the heading, they are taken to be part of the secret.
        let mut cells = row.split(separator).skip(place);
        let first = cells.next()?;
        let last = cells.take(surplus).last().unwrap_or(first);
        let cell = &row[span_of(row, first).start..span_of(row, last).end];
        found.secrets.extend(secret_in(cell, name));
    }
    Some(found)
}

/// The strings that an `INSERT` puts in a column. `None` if the name is not in its list of columns.
pub fn inserted<'a>(text: &'a str, name: Name<'a>) -> Option<Found<'a>> {
    static ROWS: Pattern = Pattern::starting(r#"["`\]]?\s*(?:,[\w\s,"`\]\[]*)?\)\s*values\s*\("#);
    static CELL: Pattern =
        Pattern::starting(r"(?:'(?:[^'\\]|\\.|'')*'|\([^()]*\)|[^,()'])*(?:,|\)(?:\s*,\s*\()?)");
    let mut rest = ROWS.skip(after(text, name.text))?;
    let (_, earlier_columns) = before(text, name.text).rsplit_once('(')?;
    let place = earlier_columns.matches(',').count();
    let (mut found, mut column) = (Found::default(), 0);
    while let Some(cell) = CELL.regex().find(rest).map(|cell| cell.as_str()) {
        let value = quoted(cell.trim_start()).filter(|_| column == place);
        let secret = value.filter(|value| is_secret(value, name.certainty));
        found.secrets.extend(secret);
        if cell.ends_with(')') {
            return Some(found);
        }
        column = if cell.ends_with('(') { 0 } else { column + 1 };
        rest = after(rest, cell);
    }
    found.is_cut_short = !found.secrets.is_empty();
    Some(found)
}

fn is_separator(c: char) -> bool {
    matches!(c, '|' | '│' | ',' | ';' | '\t')
}

fn is_rule(line: &str) -> bool {
    (line.contains("--") || line.contains('─')) && line.chars().all(|c| "|-+: ─┼├┤".contains(c))
}

fn secret_in<'a>(cell: &'a str, name: Name) -> Option<&'a str> {
    let cell = cell.trim();
    let inside = quoted(cell).filter(|inside| inside.len() + 2 == cell.len());
    let value = inside.unwrap_or(cell);
    let is_description = is_sentence(value) || is_expression(value, false);
    (is_secret(value, name.certainty) && !is_description).then_some(value)
}

/// Every value under `data:` or `stringData:`, whatever its name.
pub fn kubernetes_secret(hit: Hit) -> Found {
    let lead = last_line(hit.before);
    let is_field = matches!(skip_blanks(lead), "" | "string")
        && indent(lead) <= 4
        && first_line(hit.after).trim().is_empty();
    let Some(rest) = next_lines(hit.after).filter(|_| is_field) else {
        return Found::default();
    };
    let data = block(rest, indent(lead));
    // `kubectl` prints the kind after the data.
    let document = hit.before.rsplit("\n---").next().unwrap_or_default();
    let below = after(rest, data).trim_start();
    let is_secret_kind = lead.ends_with("string")
        || document.lines().any(|line| line.trim() == "kind: Secret")
        || first_line(below) == "kind: Secret";
    let mut found = Found {
        is_cut_short: below.len() < "kind: Secret".len(),
        ..Found::default()
    };
    let depth = indent(last_line(before(rest, data))) + last_line(before(rest, data)).trim().len();
    for line in data.lines().filter(|_| is_secret_kind) {
        let value = match indent(line) > depth {
            true => line.trim(),
            false => line.split_once(": ").map_or(&line[..0], |it| it.1.trim()),
        };
        let value = quoted(value).unwrap_or(value);
        (found.secrets).extend(is_secret(value, Certainty::Sure).then_some(value));
    }
    found
}
