//! Reads a schema itself: its types, its references, and the keywords that cannot be enforced.

use crate::text::{each_once, one_line};
use regex_lite::{Regex, RegexBuilder};
use serde_json::Value;
use std::collections::{HashSet, VecDeque};

/// Matching runs outside the sandbox, for a time that grows with the size of the compiled pattern.
const MAX_PATTERN_BYTES: usize = 256 << 10;

/// A sentence for each keyword in the schema that values are not checked against.
pub fn unenforced(root: &Value) -> Vec<String> {
    let mut found = Vec::new();
    find_unenforced(root, root, "#", &mut found);
    found
}

/// `at` is the schema's place within `root`, as `$ref` would name it.
fn find_unenforced(root: &Value, schema: &Value, at: &str, found: &mut Vec<String>) {
    let mut report = |subject: &str, fault: &str| {
        let (subject, at) = (one_line(subject, 60), one_line(at, 200));
        found.push(format!("`{subject}` at {at} {fault}"));
    };
    let mut below = Vec::new();
    if !schema.is_object() && !schema.is_boolean() {
        report(&schema.to_string(), "is not a schema");
    }
    for (keyword, rule) in schema.as_object().into_iter().flatten() {
        match (keyword.as_str(), rule) {
            ("properties" | "$defs" | "definitions", Value::Object(all)) => {
                below.extend(all.iter().map(|(key, it)| (format!("{keyword}/{key}"), it)));
            }
            ("allOf" | "anyOf" | "oneOf" | "prefixItems", Value::Array(all)) if !all.is_empty() => {
                let all = all.iter().enumerate();
                below.extend(all.map(|(index, it)| (format!("{keyword}/{index}"), it)));
            }
            ("items" | "additionalProperties" | "propertyNames" | "not", _) => {
                below.push((keyword.clone(), rule));
            }
            ("$ref", _) => {
                match resolve(root, rule).map(|target| reachable(root, [target], true)) {
                    None => report(keyword, "names no part of this schema"),
                    Some(parts) if parts.iter().any(|part| std::ptr::eq(*part, schema)) => {
                        report(keyword, "leads back to itself");
                    }
                    Some(_) => {}
                }
            }
            ("pattern", Value::String(pattern)) if regex(pattern).is_none() => report(
                keyword,
                r"is malformed or too large, or uses look-around, a backreference or \p{…}",
            ),
            _ if is_enforced(keyword, rule) || is_annotation(keyword) => {}
            _ => report(keyword, "is not supported, or not with this value"),
        }
    }
    for (step, schema) in below {
        find_unenforced(root, schema, &format!("{at}/{step}"), found);
    }
}

/// Whether this is a keyword without subschemas that is enforced, with a value of the right kind.
fn is_enforced(keyword: &str, rule: &Value) -> bool {
    match keyword {
        "const" => true,
        "enum" => rule.is_array(),
        "pattern" => rule.is_string(),
        "required" => rule.is_array() && list(rule).iter().all(Value::is_string),
        "type" => rule.is_string() || rule.is_array(),
        "uniqueItems" => rule.is_boolean(),
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => rule.is_number(),
        "minLength" | "maxLength" | "minItems" | "maxItems" => rule.is_number(),
        "minProperties" | "maxProperties" => rule.is_number(),
        _ => false,
    }
}

/// Whether the keyword only describes a value, and so has nothing to enforce.
fn is_annotation(keyword: &str) -> bool {
    let known = "$comment $id $schema contentEncoding contentMediaType default deprecated \
        description discriminator examples format readOnly title writeOnly";
    keyword.starts_with("x-") || known.split(' ').any(|name| name == keyword)
}

pub(super) fn regex(pattern: &str) -> Option<Regex> {
    let mut builder = RegexBuilder::new(pattern);
    builder.size_limit(MAX_PATTERN_BYTES).build().ok()
}

/// What a `$ref` such as `#/$defs/tag` names. Nothing outside the schema is ever fetched.
pub(super) fn resolve<'a>(root: &'a Value, reference: &Value) -> Option<&'a Value> {
    let target = root.pointer(reference.as_str()?.strip_prefix('#')?);
    target.filter(|target| target.is_object() || target.is_boolean())
}

/// These schemas and all others that they ask the same value to fit, each once.
pub(super) fn parts<'a>(
    root: &'a Value,
    schemas: impl IntoIterator<Item = &'a Value>,
) -> Vec<&'a Value> {
    reachable(root, schemas, false)
}

/// The [`parts`] of these schemas. `with_not` adds those that the value is asked not to fit.
fn reachable<'a>(
    root: &'a Value,
    schemas: impl IntoIterator<Item = &'a Value>,
    with_not: bool,
) -> Vec<&'a Value> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut pending = VecDeque::from_iter(schemas);
    while let Some(schema) = pending.pop_front() {
        if seen.insert(std::ptr::from_ref(schema)) {
            found.push(schema);
            pending.extend(resolve(root, &schema["$ref"]));
            for keyword in ["allOf", "anyOf", "oneOf"] {
                pending.extend(list(&schema[keyword]));
            }
            pending.extend(schema.get("not").filter(|_| with_not));
        }
    }
    found
}

/// The names in the schema's `type`.
pub(super) fn types(schema: &Value) -> Vec<&str> {
    let names = schema["type"].as_array();
    let names = names.map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    names.iter().filter_map(Value::as_str).collect()
}

/// The types that a schema within `root` names, itself or through `$ref` and its alternatives.
pub fn types_within<'a>(root: &'a Value, schema: &'a Value) -> Vec<&'a str> {
    each_once(parts(root, [schema]).into_iter().flat_map(types))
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

/// A keyword's list, which is empty if the keyword is absent.
pub(super) fn list(rule: &Value) -> &[Value] {
    rule.as_array().map_or(&[], Vec::as_slice)
}
