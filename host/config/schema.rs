//! Checks JSON against the part of JSON Schema that configs, settings and arguments use.
//!
//! A general validator would add to the hook's start-up, and would not name the nearest
//! valid key.

use crate::text::{one_line, suggestion};
use serde_json::{Map, Value};
use std::fmt;

/// Judges a string that has a `format`. The error is a sentence about the string.
pub type Formats<'a> = &'a mut dyn FnMut(&str, &str) -> Result<(), String>;

#[derive(Debug)]
pub struct Fault {
    /// The keys and list positions that lead to it.
    pub path: Vec<String>,
    pub message: String,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            path: Vec::new(),
            message: message.into(),
        }
    }

    pub fn under(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", one_line(&self.path.join("."), 200))?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

pub fn check(value: &Value, schema: &Value) -> Result<(), Fault> {
    check_with(value, schema, &mut |_, _| Ok(()))
}

pub fn check_with(value: &Value, schema: &Value, formats: Formats) -> Result<(), Fault> {
    let wanted = types(schema);
    if !wanted.is_empty() && !wanted.iter().any(|name| has_type(value, name)) {
        let wanted: Vec<_> = wanted.into_iter().map(in_words).collect();
        return Err(Fault::new(format!(
            "expected {}, not {}",
            wanted.join(" or "),
            shown(value)
        )));
    }
    if let Some(choices) = schema["enum"]
        .as_array()
        .filter(|choices| !choices.contains(value))
    {
        let choices: Vec<_> = choices.iter().map(bare).collect();
        let hint = suggestion(&bare(value), choices.iter().map(String::as_str));
        return Err(Fault::new(format!(
            "unknown value {}; {hint}",
            shown(value)
        )));
    }
    match value {
        Value::Number(number) => check_range(number.as_f64().unwrap_or(0.0), schema),
        Value::String(text) => match schema["format"].as_str() {
            Some(format) => formats(format, text).map_err(Fault::new),
            None => Ok(()),
        },
        Value::Array(items) => items.iter().enumerate().try_for_each(|(index, item)| {
            check_with(item, &schema["items"], formats).map_err(|fault| fault.under(index))
        }),
        Value::Object(fields) => check_fields(fields, schema, formats),
        _ => Ok(()),
    }
}

/// The names in the schema's `type`.
pub fn types(schema: &Value) -> Vec<&str> {
    let names = schema["type"]
        .as_array()
        .map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    names.iter().filter_map(Value::as_str).collect()
}

fn check_fields(
    fields: &Map<String, Value>,
    schema: &Value,
    formats: Formats,
) -> Result<(), Fault> {
    let known = schema["properties"].as_object();
    let others = &schema["additionalProperties"];
    // Stricter than JSON Schema: where keys are listed, another one is most likely a typing error.
    let is_closed = *others == false || (others.is_null() && known.is_some());
    for (key, value) in fields {
        let own = known.and_then(|known| known.get(key));
        if own.is_none() && is_closed {
            let hint = suggestion(
                key,
                known.into_iter().flat_map(Map::keys).map(String::as_str),
            );
            return Err(Fault::new(format!("unknown key; {hint}")).under(key));
        }
        check_with(&key.as_str().into(), &schema["propertyNames"], formats)
            .and_then(|()| check_with(value, own.unwrap_or(others), formats))
            .map_err(|fault| fault.under(key))?;
    }
    let mut required = schema["required"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    match required.find(|key| !fields.contains_key(*key)) {
        Some(key) => Err(Fault::new(format!("`{key}` is missing"))),
        None => Ok(()),
    }
}

fn check_range(number: f64, schema: &Value) -> Result<(), Fault> {
    match (schema["minimum"].as_f64(), schema["maximum"].as_f64()) {
        (Some(least), _) if number < least => Err(Fault::new(format!("must be at least {least}"))),
        (_, Some(most)) if number > most => Err(Fault::new(format!("must be at most {most}"))),
        _ => Ok(()),
    }
}

pub(super) fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

fn in_words(type_name: &str) -> &str {
    match type_name {
        "array" => "a list",
        "boolean" => "true or false",
        "integer" => "a whole number",
        "number" => "a number",
        "object" => "a table of keys",
        "string" => "text",
        other => other,
    }
}

fn bare(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn shown(value: &Value) -> String {
    one_line(&value.to_string(), 60)
}
