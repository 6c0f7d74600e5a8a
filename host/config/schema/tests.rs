//! Each keyword is either enforced or named, and no schema can hang or crash the check.

use super::*;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use serde_json::json;

#[test]
fn each_enforced_keyword_accepts_one_value_and_refuses_another() {
    for line in r##"
        {"const": 1} | 1 | 2 | must be 1
        {"minLength": 2} | "ab" | "é" | must have at least 2 characters
        {"maxLength": 1} | "🦀" | "ab" | must have at most 1 character
        {"pattern": "b\\d$"} | "ab1" | "b1a" | must match `b\d$`
        {"exclusiveMinimum": 0} | 0.5 | 0 | must be more than 0
        {"exclusiveMaximum": 1} | 0.5 | 1 | must be less than 1
        {"minItems": 1} | [1] | [] | must have at least 1 item
        {"maxItems": 1} | "long" | [1, 2] | must have at most 1 item
        {"uniqueItems": true} | [1, "1"] | [{"a": 1, "b": 2}, {"b": 2, "a": 1}] | must not repeat an item
        {"minProperties": 1} | {"a": 1} | {} | must have at least 1 key
        {"maxProperties": 0} | {} | {"a": 1} | must have at most 0 keys
        {"prefixItems": [{"const": 1}], "items": false} | [1] | [1, 2] | 1: is not allowed here
        {"not": {"const": 1}} | 2 | 1 | 1 is not allowed here
        {"anyOf": [{"const": 1}, {"const": 2}]} | 2 | 3 | fits none of its alternatives: must be 1; or must be 2
        {"oneOf": [{"minimum": 1}, {"maximum": 2}]} | 3 | 2 | fits more than one of its alternatives
        {"allOf": [{"properties": {"a": true}}, {"required": ["b"]}]} | {"a": 1, "b": 2} | {} | `b` is missing
        {"items": {"$ref": "#"}, "type": "array"} | [[[]]] | [[1]] | 0.0: expected a list, not 1
        {"propertyNames": {"$ref": "#/$defs/a"}, "$defs": {"a": {"const": "a"}}} | {"a": 1} | {"a": 1, "b": 2} | b: must be "a"
    "##.trim().lines() {
        let cells: Vec<_> = line.split(" | ").collect();
        let [schema, good, bad] = [0, 1, 2].map(|cell| serde_json::from_str(cells[cell]).unwrap());
        assert_eq!(unenforced(&schema), [""; 0], "{line}");
        assert!(check(&good, &schema).is_ok(), "{line}");
        assert_eq!(check(&bad, &schema).unwrap_err().to_string(), cells[3]);
    }
}

#[test]
fn what_is_not_enforced_is_named_and_refuses_no_value() {
    for line in r##"
        {"if": true, "title": "t", "x-order": 1} | 1 | `if` at # is not supported
        {"properties": {"a": {"maxlength": 1}}} | {"a": "ab"} | `maxlength` at #/properties/a
        {"maxLength": "1"} | "ab" | `maxLength` at # is not supported, or not with this value
        {"items": [{"const": 1}]} | [2] | at #/items is not a schema
        {"pattern": "(?=a)"} | "b" | `pattern` at # is malformed
        {"pattern": "^\\p{L}$"} | "é" | `pattern` at # is malformed
        {"pattern": "(a{999}){999}"} | "b" | `pattern` at # is malformed or too large
        {"$ref": "other.json"} | 1 | `$ref` at # names no part
        {"$ref": "#/$defs/gone"} | 1 | `$ref` at # names no part
        {"anyOf": [{"$ref": "#"}]} | 1 | `$ref` at #/anyOf/0 leads back
        {"not": {"$ref": "#"}} | 1 | `$ref` at #/not leads back
        {"not": {"multipleOf": 2}} | 1 | `multipleOf` at #/not
        {"oneOf": [{"multipleOf": 2}, {"const": 1}]} | 1 | `multipleOf` at #/oneOf/0
        {"patternProperties": {"^a": true}, "additionalProperties": false} | {"a": 1} | `patternProperties`
    "##.trim().lines() {
        let cells: Vec<_> = line.split(" | ").collect();
        let [schema, value] = [0, 1].map(|cell| serde_json::from_str(cells[cell]).unwrap());
        let named = unenforced(&schema);
        assert!(named.len() == 1 && named[0].contains(cells[2]), "{line}: {named:?}");
        assert!(check(&value, &schema).is_ok(), "{line}");
    }
}

#[test]
fn references_take_neither_exponential_time_nor_the_whole_stack() {
    let chain = |length: usize| {
        let link = |next| json!({"anyOf": vec![json!({"$ref": format!("#/links/{next}")}); 2]});
        let links = (1..=length).map(link).chain([json!({"const": 1})]);
        json!({"$ref": "#/links/0", "links": Vec::from_iter(links)})
    };
    assert!(check(&json!(1), &chain(100)).is_ok() && check(&json!(2), &chain(100)).is_err());
    assert!(check(&json!(1), &chain(5000)).is_err());
}

#[test]
fn a_type_that_several_alternatives_have_is_listed_once() {
    let schema = json!({"anyOf": [{"type": "string"}, {"type": "null"}, {"type": "string"}]});
    assert_eq!(types_within(&schema, &schema), ["string", "null"]);
}

fn values() -> impl Strategy<Value = Value> {
    let plain = json!([null, true, 0, 1, 2.5, "", "a", "ab", "1", "true", "[1]"]);
    select(list(&plain).to_vec()).prop_recursive(2, 8, 3, |inner| {
        let fields = vec((select(&["a", "b"][..]), inner.clone()), 0..3);
        prop_oneof![
            vec(inner, 0..3).prop_map(Value::from),
            fields.prop_map(Value::from_iter)
        ]
    })
}

/// Schemas that are made of these leaves and of the keywords that hold subschemas.
fn schemas(leaves: Value) -> impl Strategy<Value = Value> {
    select(list(&leaves).to_vec()).prop_recursive(3, 12, 3, |inner| {
        let several = (
            select(&["allOf", "anyOf", "oneOf"][..]),
            vec(inner.clone(), 1..4),
        );
        let one = (select(&["not", "items", "additionalProperties"][..]), inner);
        prop_oneof![
            several.prop_map(|(keyword, all)| json!({keyword: all})),
            one.prop_map(|(keyword, schema)| json!({keyword: schema})),
        ]
    })
}

fn sound_schemas() -> impl Strategy<Value = Value> {
    schemas(json!([
        true, false, {"type": "integer"}, {"type": "string"}, {"type": "array"}, {"const": 1},
        {"maxLength": 1}, {"pattern": "^a"}, {"minimum": 1}, {"minItems": 1}, {"required": ["a"]},
    ]))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..Default::default() })]

    #[test]
    fn combined_schemas_follow_from_their_parts(value in values(), a in sound_schemas(), b in sound_schemas()) {
        let fits = |schema: &Value| check(&value, schema).is_ok();
        prop_assert!(unenforced(&a).is_empty());
        prop_assert_eq!(fits(&json!({"allOf": [a, b]})), fits(&a) && fits(&b));
        prop_assert_eq!(fits(&json!({"anyOf": [a, b]})), fits(&a) || fits(&b));
        prop_assert_eq!(fits(&json!({"oneOf": [a, b]})), fits(&a) != fits(&b));
        prop_assert_eq!(fits(&json!({"not": a})), !fits(&a));
        let twice = json!({"$ref": "#/$defs/a", "items": {"$ref": "#/$defs/a"}, "$defs": {"a": a}});
        prop_assert_eq!(fits(&twice), fits(&json!({"allOf": [a], "items": a})));
    }

    #[test]
    fn a_keyword_that_is_passed_over_never_refuses_what_it_would_allow(
        value in values(),
        schema in schemas(json!([{"multipleOf": 1}, {"type": "string"}, {"const": 1}])),
    ) {
        let enforced = schema.to_string().replace(r#"{"multipleOf":1}"#, r#"{"not":{"const":2.5}}"#);
        let is_valid = check(&value, &serde_json::from_str(&enforced).unwrap()).is_ok();
        prop_assert!(!is_valid || check(&value, &schema).is_ok());
    }

    #[test]
    fn cycles_end_and_a_valid_value_is_never_converted(
        value in values(),
        schema in schemas(json!([{"$ref": "#"}, {"$ref": "#/anyOf/0"}, {"type": "integer"}, {"type": "array"}])),
    ) {
        let mut converted = value.clone();
        coerce(&mut converted, &schema);
        prop_assert!(check(&value, &schema).is_err() || converted == value);
    }
}
