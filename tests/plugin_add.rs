//! `plugin add`, and managing what was added.

use crate::support::{Rogue, User, all_of, assert_has, assert_lacks, link};
use serde_json::{Value, json};
use std::fs;

const CONFIG: &str = "vault/vaulthook.toml";
const FILE: &str = "vault/.vaulthook/plugins/diary.wasm";
const ADD: [&str; 4] = ["plugin", "add", "new.wasm", "--yes"];

/// A plugin named `diary`, with these changes to its manifest.
fn diary(changes: Value) -> Rogue {
    let mut manifest = json!({
        "name": "diary", "version": "1.0.0", "description": "Keeps a diary",
        "on": ["prompt"], "allow": ["context"], "read": ["daily/*.md"], "write": ["daily/*.md"],
        "settings": {"type": "object", "properties": {"steps": {"type": "array", "description": "What to do"}}},
        "commands": [{"name": "today", "description": "Shows today"}],
    });
    manifest
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    Rogue::new().with_manifest(manifest)
}

fn first_build() -> Rogue {
    diary(json!({}))
}

fn second_build() -> Rogue {
    diary(json!({"version": "2.0.0", "allow": ["context", "transcript"], "timeout-ms": 9000}))
}

fn offered(config: &str, plugin: &Rogue) -> User {
    let user = User::with_config(config);
    user.write("new.wasm", &plugin.bytes);
    user
}

/// With the first build added, and set to say `dear diary`.
fn installed() -> User {
    let user = offered("", &first_build());
    user.ok(&ADD);
    user.edit(
        CONFIG,
        "on = [",
        "settings = { steps = ['context 1 dear diary'] } # mine\non = [",
    );
    user
}

#[track_caller]
fn context(user: &User) -> String {
    let reply = user.session("project").prompt("Hello");
    assert_eq!(reply.notices, "");
    reply.context
}

#[test]
fn it_says_in_plain_words_what_is_asked_and_then_pins_and_approves_just_that() {
    let user = offered("# Mine\nversion = 1\n", &first_build());
    assert_eq!(
        user.ok(&ADD),
        "\
diary 1.0.0: \"Keeps a diary\"

In ~/vault it asks to:
  - run in every project that uses this vault, not only inside the vault
  - see every prompt that you type, secrets included
  - tell the model things, which it may act on
  - read daily/*.md
  - create and overwrite daily/*.md
  - offer you and the model the commands today

Added diary. Its entry is in ~/vault/vaulthook.toml.
"
    );
    assert_eq!(
        user.read(CONFIG),
        format!(
            r#"# Mine
version = 1

[plugins.diary]
source = "diary.wasm"
version = "1.0.0"
sha256 = "{}"
on = ["prompt"]
allow = ["context"]
read = ["daily/*.md"]
write = ["daily/*.md"]
commands = ["today"]
"#,
            first_build().sha256()
        )
    );
    fs::remove_file(user.path("new.wasm")).unwrap();
    user.ok(&["run", "today"]);
}

#[test]
fn without_a_yes_nothing_changes() {
    let user = offered("", &first_build());
    let refusal = user.fails(&ADD[..3]);
    assert_has(&refusal, "it asks to:");
    assert_has(
        &refusal,
        "there is no terminal to ask on, so nothing was changed; add --yes",
    );
    assert_has(
        &user.answering("n\n", &ADD[..3]),
        "Add it? [y/N] vaulthook: nothing was changed",
    );
    assert_eq!((user.files("vault").len(), user.read(CONFIG).len()), (1, 0));
    assert_has(&user.answering("y\n", &ADD[..3]), "Added diary");
}

#[test]
fn it_warns_of_writing_what_another_plugin_injects_or_enforces() {
    let warns = |mounts: &str, allow: &str, read: &str| {
        let config = format!(
            "{mounts}\n[plugins.other]\nsource = 'bundled:context'\nallow = [{allow}]\nread = ['{read}']"
        );
        let warning =
            format!("! It can write {read}, and so change what other tells the model or enforces.");
        offered(&config, &first_build()).ok(&ADD).contains(&warning)
    };
    assert!(warns("", "'context'", "**/today.md"));
    assert!(warns("", "'block'", "@project/daily/rules.md"));
    assert!(warns(
        "mounts.days = 'daily'",
        "'context'",
        "@days/today.md"
    ));
    assert!(warns("mounts.home = '~'", "'context'", "@home/**/today.md"));
    assert!(!warns(
        "mounts.days = '~/daily'",
        "'context'",
        "@days/today.md"
    ));
    assert!(!warns("", "'context'", "prime.md"));
    assert!(!warns("", "", "daily/*.md"));
}

#[test]
fn a_newer_build_shows_what_it_adds_and_keeps_the_users_choices() {
    let user = installed();
    user.edit(CONFIG, "[plugins.diary]", "# My diary\n[plugins.diary]");
    user.edit(CONFIG, "write = [\"daily/*.md\"]", "write = [] # not yet");
    user.edit(
        CONFIG,
        "allow = [\"context\"]",
        "allow = [\"context\"] # why not",
    );
    let before = user.read(CONFIG);
    user.write("new.wasm", second_build().bytes);
    assert_has(
        &user.ok(&ADD),
        "it asks to:\n  - read the whole conversation, with secrets removed\n  - take up to 9000 ms for one event\nIn all, it may:\n",
    );
    let expected = before
        .replace(&first_build().sha256(), &second_build().sha256())
        .replace("1.0.0", "2.0.0")
        .replace("[\"context\"]", "[\"context\", \"transcript\"]");
    assert_eq!(user.read(CONFIG), expected + "timeout-ms = 9000\n");
    assert_eq!(context(&user), "dear diary");
    assert_has(&user.ok(&ADD), "both are version 2.0.0.\nIn all, it may:\n");
}

#[test]
fn adding_approves_no_other_change_to_the_config_unseen() {
    let user = installed();
    user.edit(CONFIG, "read = [", "read = ['**', ");
    user.edit(
        CONFIG,
        "[plugins.diary]",
        "[plugins.stowaway]\nsource = 'bundled:exporter'\n[plugins.diary]",
    );
    assert_has(&user.ok(&ADD), "  - read **\n");
    let list = user.json(&["plugin", "list", "--json"]);
    assert_eq!(
        (&list[0]["approved"], &list[1]["approved"]),
        (&json!(false), &json!(true))
    );
}

#[test]
fn other_entries_of_the_same_file_move_to_the_new_build_and_the_user_is_told() {
    let user = installed();
    let twin = format!(
        "[plugins.twin]\nsource = 'diary.wasm'\nsha256 = '{}'\nread = ['private/**']\n",
        first_build().sha256()
    );
    user.configure(&(twin + &user.read(CONFIG)));
    user.write("new.wasm", second_build().bytes);
    let shown = user.ok(&ADD);
    assert_has(
        &shown,
        "twin uses the same file, so the new build may also:\n",
    );
    assert_has(&shown, "  - read private/**\n");
    assert_lacks(&user.ok(&["plugin", "list"]), "awaits");
    user.ok(&["plugin", "remove", "diary"]);
    assert!(user.path(FILE).exists());
}

#[test]
fn a_config_keeps_its_line_ends_its_mark_and_every_comment_where_it_was() {
    let config = "\u{feff}# Head\r\n\r\n[plugins.a] # first\r\nsource = 'bundled:tracker'\r\n# enabled = false\r\n";
    let user = offered(config, &first_build());
    user.ok(&ADD);
    let added = user.read(CONFIG);
    assert!(
        added.starts_with(&format!("{config}\r\n[plugins.diary]\r\n")),
        "{added:?}"
    );
    assert_lacks(&added.replace("\r\n", ""), "\n");
    user.ok(&["plugin", "remove", "diary"]);
    assert_eq!(user.read(CONFIG), config);
}

#[test]
fn removing_an_entry_takes_its_own_comment_and_no_other() {
    let entry = |name| format!("# About {name}\n[plugins.{name}]\nsource = 'bundled:tracker'\n");
    let user = User::with_config(&format!(
        "# Head\n\n{}\n{}# enabled = false\n\n{}\n{}",
        entry("a"),
        entry("b"),
        entry("c"),
        entry("d")
    ));
    user.ok(&["plugin", "remove", "a"]);
    user.ok(&["plugin", "remove", "c"]);
    assert_eq!(
        user.read(CONFIG),
        format!(
            "# Head\n\n{}# enabled = false\n\n{}",
            entry("b"),
            entry("d")
        )
    );
}

#[test]
fn a_file_that_cannot_run_here_is_refused_with_the_reason() {
    let user = User::with_config("");
    let whole = Rogue::new().bytes;
    let renamed = |old, new| Rogue::new().with_renamed(old, new).bytes;
    for (bytes, reason) in [
        (Vec::new(), "it is not a WebAssembly file"),
        (b"#!/bin/sh\n".into(), "it is not a WebAssembly file"),
        (
            b"\0asm\x01\0\0\0".into(),
            "it is a core module, not a component; link it with wasm-component-ld, or run `wasm-tools component new",
        ),
        (
            whole[..whole.len() / 2].into(),
            "it is not a valid component",
        ),
        (whole[..8].into(), "it is no vaulthook plugin"),
        (
            renamed("vaulthook:plugin/state", "elsewhere:plugin/state"),
            "it imports `elsewhere:plugin/state@1.1.0`, which vaulthook does not provide",
        ),
        (
            renamed("vaulthook:plugin/state", "wasi:http/outgoing-one"),
            "plugins have no network",
        ),
        (
            renamed("vaulthook:plugin/state", "vaulthook:plugin/stars"),
            "it needs a newer vaulthook",
        ),
        (
            renamed("/state@1.1.0", "/state@2.0.0"),
            "it needs a newer vaulthook",
        ),
        (
            Rogue::new().with_manifest("name: diary").bytes,
            "its manifest is wrong: it is not JSON",
        ),
        (
            diary(json!({"requires": "99.1", "new-key": 1})).bytes,
            "it needs vaulthook 99.1",
        ),
        (
            diary(json!({"name": "../diary"})).bytes,
            "name: `../diary` must be",
        ),
        (
            diary(json!({"on": ["promt"]})).bytes,
            "did you mean `prompt`?",
        ),
        (
            diary(json!({"write": ["../*"]})).bytes,
            "`../*` has a part that is",
        ),
        (
            diary(json!({"read": ["@home/**"]})).bytes,
            "it needs the mount `@home`",
        ),
    ] {
        user.write("new.wasm", bytes);
        assert_has(&user.fails(&ADD), reason);
    }
    fs::File::create(user.path("new.wasm"))
        .unwrap()
        .set_len(65 << 20)
        .unwrap();
    assert_has(&user.fails(&ADD), "larger than 64 MiB");
    for (file, reason) in [
        ("absent.wasm", "cannot read absent.wasm"),
        ("project", "is not a file"),
        ("bundled:wikki", "did you mean `wiki`?"),
    ] {
        assert_has(&user.fails(&["plugin", "add", file, "--yes"]), reason);
    }
    assert_eq!((user.files("vault").len(), user.read(CONFIG).len()), (1, 0));
}

#[test]
fn a_plugin_built_for_a_later_minor_interface_runs_if_it_uses_nothing_new() {
    let user = offered("", &first_build().with_renamed("@1.1.0", "@1.7.0"));
    user.ok(&ADD);
    user.ok(&["run", "today"]);
}

#[test]
fn a_name_that_is_taken_or_unusable_is_refused() {
    let user = offered(
        "[plugins.diary]\nsource = 'bundled:tracker'\n",
        &first_build(),
    );
    assert_has(&user.fails(&ADD), "choose a different name with --name");
    let named = |name| [&ADD[..], &["--name", name]].concat();
    assert_has(
        &user.fails(&named("../up")),
        "`../up` must be at most 48 letters",
    );
    assert_has(
        &user.fails(&named("VaultHook")),
        "would pass for vaulthook itself",
    );
    assert_has(&user.ok(&named("journal")), "Added journal");
    assert_eq!(
        user.files("vault"),
        ["vault/.vaulthook/plugins/journal.wasm", CONFIG]
    );
}

#[test]
fn it_adds_nothing_to_a_vault_that_is_not_approved() {
    let user = offered("", &first_build());
    user.write("clone/vaulthook.toml", "");
    assert_has(
        &user.fails(&[&ADD[..], &["--vault", "clone"]].concat()),
        "run `vaulthook trust --vault",
    );
}

#[test]
fn an_upgrade_that_cannot_be_saved_leaves_the_old_build_working() {
    for blocked in [CONFIG, FILE] {
        let user = installed();
        user.make_read_only(blocked);
        user.write("new.wasm", second_build().bytes);
        assert_has(&user.fails(&ADD), "it is read-only");
        assert_eq!(context(&user), "dear diary");
    }
}

#[test]
fn a_link_in_the_plugin_folder_does_not_lead_the_file_elsewhere() {
    let user = offered("", &first_build());
    user.write(".profile", "mine");
    fs::create_dir_all(user.path(FILE).parent().unwrap()).unwrap();
    link(user.path(".profile"), user.path(FILE));
    assert_has(&user.fails(&ADD), "diary.wasm is a link");
    assert_eq!((&*user.read(".profile"), &*user.read(CONFIG)), ("mine", ""));
}

#[test]
fn a_setting_that_it_still_needs_is_named_as_the_next_step() {
    let user = offered(
        "",
        &diary(json!({"settings": {"type": "object", "required": ["folder"]}})),
    );
    let output = user.command(&ADD).output().unwrap();
    assert!(output.status.success());
    assert_has(
        &all_of(&output),
        "plugins.diary.settings: `folder` is missing",
    );
}

#[test]
fn a_plugin_is_listed_switched_and_removed() {
    let user = installed();
    assert_eq!(
        user.ok(&["plugin", "list"]),
        "Vault ~/vault\nNAME   STATUS   SOURCE      RUNS ON\ndiary  enabled  diary.wasm  prompt, commands\n"
    );
    assert_eq!(
        user.ok(&["plugin", "disable", "diary"]),
        "diary in ~/vault: disabled\n"
    );
    assert_eq!(context(&user), "");
    assert_has(
        &user.fails(&["run", "today"]),
        "vaulthook plugin enable diary",
    );
    assert_eq!(
        user.ok(&["plugin", "enable", "diary"]),
        "diary in ~/vault: enabled\n"
    );
    assert_eq!(context(&user), "dear diary");
    for verb in ["enable", "disable", "inspect", "remove"] {
        assert_has(
            &user.fails(&["plugin", verb, "dairy"]),
            "did you mean `diary`?",
        );
    }

    let config = user.read(CONFIG);
    user.write("vault/daily/today.md", "kept");
    user.ok(&["plugin", "remove", "diary"]);
    assert_eq!(user.files("vault"), ["vault/daily/today.md", CONFIG]);
    // Its approval went with it.
    user.write(CONFIG, config);
    assert_has(
        &user.ok(&["plugin", "enable", "diary"]),
        "awaits `vaulthook trust`",
    );
}

#[test]
fn inspect_shows_a_files_requests_and_an_entrys_grants() {
    let user = installed();
    user.edit(CONFIG, "write = [\"daily/*.md\"]", "");
    let (file, entry) = (
        user.ok(&["plugin", "inspect", "new.wasm"]),
        user.ok(&["plugin", "inspect", "diary"]),
    );
    for shown in [&file, &entry] {
        assert_has(shown, "  - read daily/*.md\n");
        assert_has(
            shown,
            "Settings:\n    steps (array): What to do\n\nCommand today: Shows today\n",
        );
    }
    assert_has(&file, "create and overwrite");
    assert_lacks(&entry, "create and overwrite");
    assert_eq!(
        user.json(&["plugin", "inspect", "new.wasm", "--json"])["sha256"],
        first_build().sha256()
    );
}

#[test]
fn a_manifest_cannot_write_its_own_lines_into_the_question() {
    let forged = "x\n  - nothing else\x1b[8m";
    let user = offered(
        "",
        &diary(
            json!({"description": forged, "version": forged, "on": ["before-tool"], "tools": [forged]}),
        ),
    );
    for shown in [user.ok(&["plugin", "inspect", "new.wasm"]), user.ok(&ADD)] {
        assert!(
            !shown.contains("\n  - nothing else") && !shown.contains('\x1b'),
            "{shown}"
        );
    }
}
