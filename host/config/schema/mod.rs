//! Checks JSON against the part of JSON Schema that configs, settings and arguments use.
//!
//! A general validator would add to the hook's start-up, and would not name the nearest valid key.
//! A keyword that is not enforced here never fails a value, and [`unenforced`] names it for the
//! plugin's author.

mod coerce;
mod defaults;
mod keywords;
#[cfg(test)]
mod tests;

pub use coerce::coerce;
pub use defaults::with_defaults;
pub use keywords::{types_within, unenforced};

use crate::text::{count, one_line, suggestion};
use crate::toml;
use keywords::{has_type, list, types};
use regex_lite::Regex;
use serde_json::{Map, Value};
use std::collections::{HashMap, HashSet};
use std::fmt;

/// How many `$ref`s and other subschemas may be open at once, so that the stack cannot overflow.
const MAX_DEPTH: usize = 400;

/// Returns a [`Fault`] with this message unless the condition holds.
macro_rules! require {
    ($holds:expr, $($message:tt)*) => {
        let true = $holds else {
            return Err(Fault::new(format!($($message)*)));
        };
    };
}

/// Judges a string that has a `format`. The error is a sentence about the string.
pub type Formats<'a> = &'a mut dyn FnMut(&str, &str) -> Result<(), String>;

#[derive(Clone, Debug)]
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

    /// An error that starts with the fault's line in the TOML text that was checked.
    pub fn in_toml(&self, text: &str) -> anyhow::Error {
        anyhow::anyhow!("line {}: {self}", toml::line_of(text, &self.path))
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
    let mut checker = Checker {
        root: schema,
        formats,
        patterns: HashMap::new(),
        followed: HashMap::new(),
        is_all_enforced: None,
        depth: 0,
        is_in_part: false,
    };
    checker.check(value, schema)
}

struct Checker<'a, 'f> {
    root: &'a Value,
    formats: Formats<'f>,
    /// A pattern is compiled only once a text has to match it, as most events need none.
    patterns: HashMap<&'a str, Option<Regex>>,
    /// The result for each value and each target of a `$ref`, by their addresses. It ends a cycle,
    /// and keeps alternatives that share a definition from taking exponential time.
    followed: HashMap<[*const Value; 2], Result<(), Fault>>,
    is_all_enforced: Option<bool>,
    depth: usize,
    /// A key that `properties` does not list is most likely a typing error, and so is refused, which
    /// is stricter than JSON Schema. Behind `$ref`, `allOf` and the like it is not, because there
    /// `properties` often lists only some of the keys.
    is_in_part: bool,
}

impl<'a> Checker<'a, '_> {
    fn check(&mut self, value: &Value, schema: &'a Value) -> Result<(), Fault> {
        let Some(keywords) = schema.as_object() else {
            require!(*schema != false, "is not allowed here");
            return Ok(());
        };
        require!(self.depth < MAX_DEPTH, "is nested too deeply");
        check_type_and_choice(value, schema)?;
        self.depth += 1;
        let result = (keywords.iter())
            .try_for_each(|(keyword, rule)| self.check_keyword(value, keyword, rule))
            .and_then(|()| match value {
                Value::Array(items) => self.check_items(items, schema),
                Value::Object(fields) => self.check_fields(fields, schema),
                _ => Ok(()),
            });
        self.depth -= 1;
        result
    }

    /// Checks against a schema that may describe only a part of the value.
    fn check_part(&mut self, value: &Value, schema: &'a Value) -> Result<(), Fault> {
        let outer = std::mem::replace(&mut self.is_in_part, true);
        let result = self.check(value, schema);
        self.is_in_part = outer;
        result
    }

    fn check_keyword(
        &mut self,
        value: &Value,
        keyword: &str,
        rule: &'a Value,
    ) -> Result<(), Fault> {
        match (keyword, value, rule) {
            ("$ref", ..) => self.follow(value, rule)?,
            ("allOf", _, Value::Array(all)) => {
                (all.iter()).try_for_each(|it| self.check_part(value, it))?;
            }
            ("anyOf" | "oneOf", _, Value::Array(choices)) if !choices.is_empty() => {
                let fault = |it| Some(self.check_part(value, it).err()?.to_string());
                let faults: Vec<_> = choices.iter().filter_map(fault).collect();
                let fitting = choices.len() - faults.len();
                let reasons = || one_line(&faults.join("; or "), 400);
                require!(fitting > 0, "fits none of its alternatives: {}", reasons());
                let is_ambiguous = keyword == "oneOf" && fitting > 1 && self.is_all_enforced();
                require!(!is_ambiguous, "fits more than one of its alternatives");
            }
            ("not", ..) if self.check_part(value, rule).is_ok() => {
                let shown = shown(value);
                require!(!self.is_all_enforced(), "{shown} is not allowed here");
            }
            ("const", ..) => {
                require!(value == rule, "must be {}", shown(rule));
            }
            ("format", Value::String(text), Value::String(format)) => {
                (self.formats)(format, text).map_err(Fault::new)?;
            }
            ("pattern", Value::String(text), Value::String(pattern)) => {
                let regex = self.patterns.entry(pattern);
                let regex = regex.or_insert_with(|| keywords::regex(pattern));
                let matches = regex.as_ref().is_none_or(|regex| regex.is_match(text));
                require!(matches, "must match `{}`", one_line(pattern, 200));
            }
            ("uniqueItems", Value::Array(items), Value::Bool(true)) => {
                let distinct: HashSet<_> = items.iter().collect();
                require!(distinct.len() == items.len(), "must not repeat an item");
            }
            _ if let Some(limit) = rule.as_f64() => check_limit(value, keyword, limit)?,
            _ => {}
        }
        Ok(())
    }

    /// A value may fit a subschema only because a keyword in it is passed over. So a fit counts
    /// against the value, in `not` and `oneOf`, only if the whole schema has no such keyword.
    fn is_all_enforced(&mut self) -> bool {
        *(self.is_all_enforced).get_or_insert_with(|| unenforced(self.root).is_empty())
    }

    fn follow(&mut self, value: &Value, reference: &Value) -> Result<(), Fault> {
        let Some(target) = keywords::resolve(self.root, reference) else {
            return Ok(());
        };
        let pair = [value, target].map(std::ptr::from_ref);
        if let Some(known) = self.followed.get(&pair) {
            return known.clone();
        }
        self.followed.insert(pair, Ok(()));
        let result = self.check_part(value, target);
        self.followed.insert(pair, result.clone());
        result
    }

    fn check_items(&mut self, items: &[Value], schema: &'a Value) -> Result<(), Fault> {
        items.iter().enumerate().try_for_each(|(index, item)| {
            let checked = match schema["prefixItems"].get(index) {
                Some(own) => self.check_part(item, own),
                None => self.check(item, &schema["items"]),
            };
            checked.map_err(|fault| fault.under(index))
        })
    }

    fn check_fields(
        &mut self,
        fields: &Map<String, Value>,
        schema: &'a Value,
    ) -> Result<(), Fault> {
        let known = schema["properties"].as_object();
        // `patternProperties` is not enforced, so beside it no key is known to be an additional one.
        let additional = match schema.get("patternProperties") {
            Some(_) => &Value::Bool(true),
            None => &schema["additionalProperties"],
        };
        let is_closed =
            *additional == false || (additional.is_null() && known.is_some() && !self.is_in_part);
        for (key, value) in fields {
            let own = known.and_then(|known| known.get(key));
            if own.is_none() && is_closed {
                let names = known.into_iter().flat_map(Map::keys).map(String::as_str);
                let hint = suggestion(key, names);
                return Err(Fault::new(format!("unknown key; {hint}")).under(key));
            }
            self.check_key(key, &schema["propertyNames"])
                .and_then(|()| self.check(value, own.unwrap_or(additional)))
                .map_err(|fault| fault.under(key))?;
        }
        for key in list(&schema["required"]).iter().filter_map(Value::as_str) {
            require!(fields.contains_key(key), "`{key}` is missing");
        }
        Ok(())
    }

    fn check_key(&mut self, key: &str, schema: &'a Value) -> Result<(), Fault> {
        // Each key becomes a value at the same address, so its results must not be remembered.
        let followed = std::mem::take(&mut self.followed);
        let result = self.check_part(&key.into(), schema);
        self.followed = followed;
        result
    }
}

fn check_type_and_choice(value: &Value, schema: &Value) -> Result<(), Fault> {
    let wanted = types(schema);
    let fits = wanted.is_empty() || wanted.iter().any(|name| has_type(value, name));
    let wanted = || Vec::from_iter(wanted.into_iter().map(in_words)).join(" or ");
    require!(fits, "expected {}, not {}", wanted(), shown(value));
    if let Some(choices) = schema["enum"].as_array().filter(|it| !it.contains(value)) {
        let choices: Vec<_> = choices.iter().map(bare).collect();
        let hint = suggestion(&bare(value), choices.iter().map(String::as_str));
        let shown = shown(value);
        return Err(Fault::new(format!("unknown value {shown}; {hint}")));
    }
    Ok(())
}

/// Checks a keyword that bounds a number, or the size of a text, a list or a table.
fn check_limit(value: &Value, keyword: &str, limit: f64) -> Result<(), Fault> {
    let (size, noun) = match (keyword, value) {
        ("minLength" | "maxLength", Value::String(text)) => (text.chars().count(), "character"),
        ("minItems" | "maxItems", Value::Array(items)) => (items.len(), "item"),
        ("minProperties" | "maxProperties", Value::Object(fields)) => (fields.len(), "key"),
        _ => {
            let (holds, relation) = match (keyword, value.as_f64()) {
                ("minimum", Some(number)) => (number >= limit, "at least"),
                ("maximum", Some(number)) => (number <= limit, "at most"),
                ("exclusiveMinimum", Some(number)) => (number > limit, "more than"),
                ("exclusiveMaximum", Some(number)) => (number < limit, "less than"),
                _ => return Ok(()),
            };
            require!(holds, "must be {relation} {limit}");
            return Ok(());
        }
    };
    let (holds, relation) = match keyword.starts_with("min") {
        true => (size as f64 >= limit, "at least"),
        false => (size as f64 <= limit, "at most"),
    };
    let limit = || count(limit as usize, noun);
    require!(holds, "must have {relation} {}", limit());
    Ok(())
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
    value.as_str().map_or(value.to_string(), str::to_owned)
}

fn shown(value: &Value) -> String {
    one_line(&value.to_string(), 60)
}
