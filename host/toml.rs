//! Between TOML, which users write, and JSON, which schemas and plugins speak.

use anyhow::{Context, Result, anyhow};
use serde_json::Value as Json;
use toml_edit::{Array, Document, DocumentMut, Item, RawString, Table, TableLike, Value};

/// A TOML text as JSON. The error starts with the line of the mistake.
pub fn parse(text: &str) -> Result<Json> {
    let document = Document::parse(text).map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        anyhow!("line {line}: {}", error.message())
    })?;
    Ok(to_json(document.as_item()))
}

pub fn to_json(item: &Item) -> Json {
    match item {
        Item::None => Json::Null,
        Item::Value(value) => value_to_json(value),
        Item::Table(table) => table_to_json(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| table_to_json(table)).collect(),
    }
}

fn table_to_json(table: &dyn TableLike) -> Json {
    Json::from_iter(table.iter().map(|(key, item)| (key, to_json(item))))
}

pub fn value_to_json(value: &Value) -> Json {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(number) => (*number.value()).into(),
        Value::Float(number) => (*number.value()).into(),
        Value::Boolean(truth) => (*truth.value()).into(),
        Value::Datetime(time) => time.value().to_string().into(),
        Value::Array(items) => items.iter().map(value_to_json).collect(),
        Value::InlineTable(table) => table_to_json(table),
    }
}

/// The line of the deepest part of `path` that the text has.
pub fn line_of(text: &str, path: &[String]) -> usize {
    let Ok(document) = Document::parse(text) else {
        return 1;
    };
    let (mut item, mut offset) = (document.as_item(), 0);
    for step in path {
        let key = item.as_table_like().and_then(|table| table.key(step));
        let by_index = || item.get(step.parse::<usize>().ok()?);
        let Some(next) = item.get(step).or_else(by_index) else {
            break;
        };
        let span = key.and_then(toml_edit::Key::span).or_else(|| next.span());
        (item, offset) = (next, span.map_or(offset, |span| span.start));
    }
    line_at(text, offset)
}

pub fn line_at(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count()
}

/// Changes a TOML text, keeping its comments, its line ends and its byte-order mark.
pub fn edit(text: &str, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<String> {
    let body = text.trim_start_matches('\u{feff}');
    let mut document: DocumentMut = body.parse()?;
    let before = document.to_string();
    change(&mut document)?;
    let mut after = document.to_string();
    if after == before {
        return Ok(text.into());
    }
    if text.contains("\r\n") {
        after = after.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    Ok(text[..text.len() - body.len()].to_owned() + &after)
}

/// The table of tables under a top-level key, made if need be, without a header of its own.
pub fn table<'a>(document: &'a mut DocumentMut, key: &str) -> Result<&'a mut dyn TableLike> {
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let item = document.entry(key).or_insert(implicit.into());
    item.as_table_like_mut()
        .with_context(|| format!("its `{key}` is not a table"))
}

/// The table under a key of another, made with dotted keys if need be.
pub fn inner_table<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_dotted(true);
        parent.insert(key, table.into());
    }
    let table = parent.get_mut(key).and_then(Item::as_table_like_mut);
    table.with_context(|| format!("`{key}` is not a table"))
}

/// Adds an item to a list, on a line of its own. A comment after the last item stays with that.
pub fn push_on_own_line(list: &mut Array, item: Value) {
    let mut before = list.trailing().as_str().unwrap_or_default().to_owned();
    if let Some(last) = list.iter_mut().last() {
        let after = last.decor().suffix().and_then(RawString::as_str);
        before.insert_str(0, after.unwrap_or_default());
        last.decor_mut().set_suffix("");
    }
    list.push_formatted(item.decorated(format!("{}\n  ", before.trim_end()), ""));
    list.set_trailing_comma(true);
    list.set_trailing("\n");
}

/// Sets or removes a key. A comment on its line stays.
pub fn set(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match (table.get_mut(key).and_then(Item::as_value_mut), value) {
        (Some(old), Some(new)) if value_to_json(old) == value_to_json(&new) => {}
        (Some(old), Some(new)) => replace(old, new),
        (None, Some(new)) => drop(table.insert(key, new.into())),
        (_, None) => drop(table.remove(key)),
    }
}

/// Replaces a value. The comments and spaces around it stay.
pub fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

/// Adds an empty `[key.name]` at the very end, so that the comments there stay with what is above.
pub fn add_table(document: &mut DocumentMut, key: &str, name: &str) -> Result<()> {
    let mut new = Table::new();
    new.set_position(Some(isize::MAX));
    let comments = document.trailing().as_str().unwrap_or_default().trim_end();
    if !comments.is_empty() && document.get(key).is_none_or(Item::is_table) {
        new.decor_mut().set_prefix(format!("{comments}\n\n"));
        document.set_trailing("");
    }
    table(document, key)?.insert(name, new.into());
    Ok(())
}

/// Removes `[key.name]` and its own comment.
pub fn remove_table(document: &mut DocumentMut, key: &str, name: &str) -> Result<()> {
    let Some(Item::Table(removed)) = table(document, key)?.remove(name) else {
        return Ok(());
    };
    let (kept, _) = split_text_above(&removed);
    match table_after(document, &removed) {
        Some(next) => {
            let both = kept + text_above(next);
            next.decor_mut().set_prefix(both);
        }
        None => document.set_trailing(kept + document.trailing().as_str().unwrap_or_default()),
    }
    Ok(())
}

pub fn text_above(table: &Table) -> &str {
    let prefix = table.decor().prefix();
    prefix.and_then(RawString::as_str).unwrap_or_default()
}

/// The text above a table's last blank line, which is about something else, and the table's own comment.
pub fn split_text_above(table: &Table) -> (String, String) {
    let lines = Vec::from_iter(text_above(table).split_inclusive('\n'));
    let is_blank = |line: &&str| line.ends_with('\n') && line.trim().is_empty();
    let (other, own) = lines.split_at(lines.iter().rposition(is_blank).unwrap_or(0));
    (other.concat(), own.concat().trim().into())
}

/// The first table in the file whose header follows that of `earlier`.
fn table_after<'a>(within: &'a mut Table, earlier: &Table) -> Option<&'a mut Table> {
    let tables = within
        .iter_mut()
        .filter_map(|(_, item)| item.as_table_mut());
    let later = tables.filter_map(|table| {
        match !table.is_implicit() && table.position() > earlier.position() {
            true => Some(table),
            false => table_after(table, earlier),
        }
    });
    later.min_by_key(|table| table.position())
}
