//! Between TOML, which users write, and JSON, which schemas and plugins speak.

use anyhow::{Context, Result};
use serde_json::Value as Json;
use toml_edit::{Document, DocumentMut, Item, Table, TableLike, Value};

pub fn to_json(item: &Item) -> Json {
    match item {
        Item::None => Json::Null,
        Item::Value(value) => value_to_json(value),
        Item::Table(table) => table_to_json(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| table_to_json(table)).collect(),
    }
}

fn table_to_json(table: &dyn TableLike) -> Json {
    table
        .iter()
        .map(|(key, item)| (key, to_json(item)))
        .collect()
}

fn value_to_json(value: &Value) -> Json {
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
    1 + text
        .bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count()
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
