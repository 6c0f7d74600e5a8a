//! Gives a command's arguments the types that its schema asks for, where the meaning is plain.
//! MCP clients send lists and numbers as text and `null` for what is left out; a shell has only text.

use super::keywords::{has_type, list, parts, types};
use serde_json::Value;
use std::mem::discriminant;

/// A value whose meaning is not plain stays as it is, so that the schema's check can name it.
pub fn coerce(value: &mut Value, schema: &Value) {
    if super::check(value, schema).is_err() {
        convert(value, schema, &parts(schema, [schema]));
    }
}

/// `schemas` are the parts of `root` that may describe this value.
fn convert(value: &mut Value, root: &Value, schemas: &[&Value]) {
    if !fits(value, schemas)
        && let Some(meant) = readings(value).find(|reading| fits(reading, schemas))
    {
        *value = meant;
    }
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                let own = schemas.iter().map(|it| of_item(it, index));
                convert(item, root, &parts(root, own));
            }
        }
        Value::Object(fields) => fields.retain(|key, field| {
            let own = parts(root, schemas.iter().map(|it| of_field(it, key)));
            let is_left_out = means_nothing(field) && !fits(field, &own);
            convert(field, root, &own);
            !is_left_out
        }),
        _ => {}
    }
}

fn of_item(schema: &Value, index: usize) -> &Value {
    schema["prefixItems"].get(index).unwrap_or(&schema["items"])
}

fn of_field<'a>(schema: &'a Value, key: &str) -> &'a Value {
    (schema["properties"].get(key)).unwrap_or(&schema["additionalProperties"])
}

/// Whether the value is of a kind that one of the schemas asks for, or none asks for any.
fn fits(value: &Value, schemas: &[&Value]) -> bool {
    let is_alike = |choice| discriminant(choice) == discriminant(value);
    let verdicts = schemas.iter().filter_map(|schema| {
        let wanted = types(schema);
        let constant = schema.get("const").map(std::slice::from_ref);
        let choices = constant.unwrap_or(list(&schema["enum"]));
        match (wanted.is_empty(), choices.is_empty()) {
            (true, true) => None,
            // Where the alternatives are the word "auto" and a number, "3" is the number.
            (_, false) if schemas.len() > 1 => Some(choices.contains(value)),
            (true, false) => Some(choices.iter().any(is_alike)),
            (false, _) => Some(wanted.iter().any(|name| has_type(value, name))),
        }
    });
    verdicts.reduce(|a, b| a || b).unwrap_or(true)
}

fn means_nothing(value: &Value) -> bool {
    value.is_null() || matches!(value.as_str().map(str::trim), Some("" | "null"))
}

/// What else a value may stand for, the likeliest first.
fn readings(value: &Value) -> impl Iterator<Item = Value> + use<> {
    let parsed = value.as_str().and_then(|text| {
        let truth = || text.trim().to_lowercase().parse().ok().map(Value::Bool);
        serde_json::from_str::<Value>(text).ok().or_else(truth)
    });
    let number = parsed.as_ref().unwrap_or(value).as_f64();
    let whole = number.filter(|number| number.fract() == 0.0 && number.abs() < 2_f64.powi(53));
    // A fraction is not turned into text, as its spelling is lost: 1.10 and 1.1 are different
    // versions.
    let as_text = (value.is_i64() || value.is_boolean()).then(|| value.to_string().into());
    // Text that starts like a list of texts, and is none, is a mistake rather than one item.
    let in_list = value.as_str().and_then(|it| it.trim().strip_prefix('['));
    let is_broken_list = in_list.is_some_and(|rest| rest.trim_start().starts_with(['"', '\'']));
    let as_list = (!is_broken_list && !value.is_null()).then(|| vec![value.clone()].into());
    let whole = whole.map(|number| (number as i64).into());
    [parsed, whole, as_text, as_list].into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_what_is_plain_is_converted() {
        let list = json!({"type": "array", "items": {"type": "string"}});
        let of = |name: &str| json!({ "type": name });
        for (schema, sent, expected) in [
            (&list, json!(r#"["a", "b"]"#), json!(["a", "b"])),
            (&list, json!("a, b"), json!(["a, b"])),
            (&list, json!("[draft] a"), json!(["[draft] a"])),
            (&list, json!("[404]"), json!(["404"])),
            (&list, json!(r#"["a", "b""#), json!(r#"["a", "b""#)),
            (&of("integer"), json!(" 2"), json!(2)),
            (&of("integer"), json!("2.0"), json!(2)),
            (&of("integer"), json!("2.5"), json!("2.5")),
            (&of("boolean"), json!("False"), json!(false)),
            (&of("boolean"), json!("yes"), json!("yes")),
            (&of("object"), json!(r#"{"a": 1}"#), json!({"a": 1})),
            (&of("string"), json!(2024), json!("2024")),
            (&of("string"), json!(1.1), json!(1.1)),
            (&of("string"), json!("[1]"), json!("[1]")),
            (&of("string"), json!("null"), json!("null")),
            (&json!({"enum": [1, 2]}), json!("2"), json!(2)),
            (&json!({"const": 2}), json!("2"), json!(2)),
            (&json!({"$ref": "#/$defs/numbers"}), json!("2"), json!([2])),
            (
                &json!({"prefixItems": [of("boolean"), of("integer")]}),
                json!(["true", "2"]),
                json!([true, 2]),
            ),
            (
                &json!({"anyOf": [of("integer"), of("null")]}),
                json!("2"),
                json!(2),
            ),
            (
                &json!({"anyOf": [of("integer"), of("string")]}),
                json!("2"),
                json!("2"),
            ),
            (
                &json!({"oneOf": [{"enum": ["auto"]}, of("integer")]}),
                json!("2"),
                json!(2),
            ),
            (
                &json!({"type": ["string", "null"]}),
                json!(null),
                json!(null),
            ),
        ] {
            let mut arguments = json!({ "a": sent });
            let numbers = json!({"type": "array", "items": of("integer")});
            coerce(
                &mut arguments,
                &json!({"properties": {"a": schema}, "$defs": {"numbers": numbers}}),
            );
            assert_eq!(arguments, json!({ "a": expected }), "{sent}");
        }
    }

    #[test]
    fn an_empty_value_of_another_type_is_left_out() {
        let schema = json!({"properties": {
            "a": {"type": "string"}, "b": {"type": "array"}, "c": {"type": "integer"}, "d": {"enum": ["x"]},
        }});
        let mut arguments = json!({"a": null, "b": "", "c": "null", "d": null});
        coerce(&mut arguments, &schema);
        assert_eq!(arguments, json!({}));
    }
}
