//! Gives a command's arguments the types that its schema asks for, where the meaning is plain.
//! MCP clients send lists and numbers as text and `null` for what is left out; a shell has only text.

use super::schema::{has_type, types};
use serde_json::Value;

/// What cannot be told stays as it is, for the schema's check to name.
pub fn coerce(value: &mut Value, schema: &Value) {
    if !fits(value, schema)
        && let Some(meant) = readings(value).find(|reading| fits(reading, schema))
    {
        *value = meant;
    }
    match value {
        Value::Array(items) => (items.iter_mut()).for_each(|item| coerce(item, &schema["items"])),
        Value::Object(fields) => fields.retain(|key, field| {
            let own = schema["properties"].get(key);
            let own = own.unwrap_or(&schema["additionalProperties"]);
            let is_left_out = means_nothing(field) && !fits(field, own);
            coerce(field, own);
            !is_left_out
        }),
        _ => {}
    }
}

fn fits(value: &Value, schema: &Value) -> bool {
    let wanted = types(schema);
    let is_choice = |choices: &Vec<Value>| {
        let kind = std::mem::discriminant;
        choices.iter().any(|choice| kind(choice) == kind(value))
    };
    match wanted.is_empty() {
        true => schema["enum"].as_array().is_none_or(is_choice),
        false => wanted.iter().any(|name| has_type(value, name)),
    }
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
    // A fraction has lost its spelling: 1.10 and 1.1 are different versions.
    let as_text = (value.is_i64() || value.is_boolean()).then(|| value.to_string().into());
    // Text that starts like a list of texts, and is none, is a mistake rather than one item.
    let is_broken_list = (value
        .as_str()
        .and_then(|text| text.trim().strip_prefix('[')))
    .is_some_and(|rest| rest.trim_start().starts_with(['"', '\'']));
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
            (
                &json!({"type": ["string", "null"]}),
                json!(null),
                json!(null),
            ),
        ] {
            let mut arguments = json!({ "a": sent });
            coerce(&mut arguments, &json!({"properties": {"a": schema}}));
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
