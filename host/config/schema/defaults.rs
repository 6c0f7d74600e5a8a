//! Gives the settings that the user left out the `default` of their schema.

use super::check;
use super::keywords::resolve;
use serde_json::Value;

/// A `default` that its own schema refuses is passed over. Release 0.1.0 only showed defaults, so a
/// plugin of that time may have one that is just a remark, such as "none" for a number.
pub fn with_defaults(settings: &Value, schema: &Value) -> Value {
    let mut filled = settings.clone();
    fill(&mut filled, schema, schema);
    filled
}

fn fill(value: &mut Value, schema: &Value, root: &Value) {
    let schema = resolve(root, &schema["$ref"]).unwrap_or(schema);
    match value {
        Value::Array(items) => {
            (items.iter_mut()).for_each(|item| fill(item, &schema["items"], root))
        }
        Value::Object(fields) => {
            for (key, own) in schema["properties"].as_object().into_iter().flatten() {
                let target = resolve(root, &own["$ref"]).unwrap_or(own);
                let default = own.get("default").or(target.get("default"));
                match (fields.get_mut(key), default) {
                    (Some(field), _) => fill(field, own, root),
                    (None, Some(default)) if check(default, target).is_ok() => {
                        fields.insert(key.clone(), default.clone());
                    }
                    (None, _) => {}
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_what_is_left_out_gets_a_default_and_only_one_that_fits() {
        let schema = json!({
            "$defs": {"rule": {"properties": {"level": {"default": "warn"}}}},
            "properties": {
                "given": {"type": "integer", "default": 1},
                "absent": {"type": "integer", "default": 2},
                "remark": {"type": "integer", "default": "none"},
                "rules": {"items": {"$ref": "#/$defs/rule"}},
                "table": {"properties": {"inner": {"default": true}}},
            },
        });
        assert_eq!(
            with_defaults(
                &json!({"given": 0, "rules": [{}, {"level": "deny"}]}),
                &schema
            ),
            json!({"given": 0, "rules": [{"level": "warn"}, {"level": "deny"}], "absent": 2})
        );
    }
}
