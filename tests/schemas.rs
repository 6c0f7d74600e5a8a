//! A keyword in a plugin's schemas is either enforced, or refused to its author by name.

use crate::support::{Rogue, User, all_of, assert_has};
use serde_json::{Value, json};

const ADD: [&str; 4] = ["plugin", "add", "new.wasm", "--yes"];

/// A user who has `new.wasm`, whose settings and whose command `act` both take these properties.
fn offered(properties: Value) -> User {
    let tag = json!({"type": "string", "pattern": "^[a-z]+$", "maxLength": 5});
    let schema = json!({"type": "object", "properties": properties, "$defs": {"tag": tag}});
    let plugin = Rogue::new().with_manifest(json!({
        "name": "tags", "version": "1.0.0", "description": "Tags", "settings": schema,
        "commands": [{"name": "act", "description": "Acts", "arguments": schema}],
    }));
    let user = User::with_config("");
    user.write("new.wasm", plugin.bytes);
    user.write(
        "tests/act.toml",
        "[[event]]\non = 'command'\nname = 'act'\nexpect = {}\n",
    );
    user
}

#[test]
fn references_alternatives_patterns_and_lengths_are_enforced() {
    let user = offered(json!({
        "tags": {"anyOf": [{"type": "array", "items": {"$ref": "#/$defs/tag"}}, {"type": "null"}]},
        "limit": {"anyOf": [{"type": "integer"}, {"type": "null"}], "title": "Limit", "default": 3},
    }));
    user.ok(&["plugin", "test", "new.wasm"]);
    assert!(user.command(&ADD).output().unwrap().stderr.is_empty());
    assert_has(&user.ok(&["run"]), "limit (integer or null, default 3)");
    user.ok(&["run", "act", "tags=bees", "tags=honey", "limit=2"]);
    for (argument, cause) in [
        ("tags=Bees", "must match `^[a-z]+$`"),
        ("tags=beehive", "must have at most 5 characters"),
        ("limit=many", "limit: fits none of its alternatives"),
    ] {
        assert_has(&user.fails(&["run", "act", argument]), cause);
    }
    user.edit(
        "vault/vaulthook.toml",
        "commands",
        "settings.tags = ['Bees']\ncommands",
    );
    assert_has(
        &user.fails(&["run", "act"]),
        "plugins.tags.settings.tags: fits none",
    );
}

#[test]
fn any_other_keyword_fails_the_authors_test_and_the_plugin_still_runs() {
    let user = offered(json!({
        "even": {"type": "integer", "multipleOf": 2},
        "word": {"pattern": "^(?!a)"},
        "loop": {"$ref": "#/properties/loop"},
    }));
    let tested = user.fails(&["plugin", "test", "new.wasm"]);
    assert_has(&tested, "1 of 1 passed");
    let told = [&["plugin", "inspect", "new.wasm"][..], &ADD].map(|args| {
        let output = user.command(args).output().unwrap();
        assert!(output.status.success());
        all_of(&output)
    });
    for said in told.iter().chain([&tested]) {
        assert_has(
            said,
            "the settings, `multipleOf` at #/properties/even is not supported",
        );
        assert_has(said, "the arguments of act, `pattern` at #/properties/word");
        assert_has(said, "`$ref` at #/properties/loop leads back to itself");
    }
    let mut run = user.command(&["run", "act", "even=3", "word=a", "loop=1"]);
    let output = run.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
