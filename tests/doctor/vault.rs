//! The vault's side: routing, approval, grants, and plugins on sample events.

use super::*;
use crate::support::TEMP_VARIABLE;

const CONFIG: &str = "vault/vaulthook.toml";

#[test]
fn it_says_which_vault_a_folder_gets_and_why() {
    let user = healthy();
    assert_eq!(
        message(&user, &[], "vault"),
        "~/project gets ~/vault, your default vault"
    );
    assert_has(
        &message(&user, &["--project", "../vault"], "vault"),
        "which it is in",
    );
    assert_has(
        &message(&user, &["--vault", "../vault"], "vault"),
        "as you named it",
    );
    user.ok(&["vault", "default", "--none"]);
    assert_finds(&user, "note no-vault", "vaulthook vault route");
    user.ok(&["vault", "route", "project", "vault"]);
    assert_has(&message(&user, &[], "vault"), "by your route for ~/project");
    user.ok(&["vault", "ignore", "project"]);
    assert_finds(&user, "note folder-ignored", "vaulthook vault forget");
}

#[test]
fn having_no_vault_or_being_switched_off_is_a_problem() {
    let mut user = healthy();
    assert_only(
        &complaints(&user, &["--vault", "."]),
        "problem no-vault",
        "not one of your vaults",
    );
    user.set_env("VAULTHOOK_OFF", "1");
    assert_finds(&user, "problem switched-off", "unset VAULTHOOK_OFF");
    user.set_env("VAULTHOOK_OFF", "0");
    user.ok(&["vault", "forget", "vault"]);
    assert_finds(&user, "problem no-vault", "vaulthook init");
    user.write(".local/share/vaulthook/vaults.json", "{");
    assert_finds(&user, "problem vault-list-unreadable", "vaults.json");
}

#[test]
fn what_awaits_approval_is_named() {
    let user = healthy();
    user.write("project/vaulthook.toml", "version = 1\n");
    assert_finds(&user, "problem vault-unapproved", "--dismiss");
    user.ok(&["trust", "--dismiss", "--vault", "project"]);
    user.edit(
        CONFIG,
        r#"read = ["prime.md","#,
        r#"read = ["diary/*.md", "prime.md","#,
    );
    assert_finds(
        &user,
        "problem plugin-unapproved",
        "context is skipped until you approve that it may read diary/*.md",
    );
    user.ok(&["trust", "--yes"]);
    assert_calm(&user);
}

#[test]
fn a_broken_or_unmounted_vault_is_found() {
    let user = healthy();
    user.write(CONFIG, "version = 1\nplugns = {}\n");
    assert_finds(&user, "problem vault-broken", "line 2");
    fs::remove_dir_all(user.path("vault")).unwrap();
    assert_finds(&user, "problem vault-missing", "mount or restore it");
    user.ok(&["init", "project", "--no-install"]);
    assert_finds(&user, "note vault-missing", "~/vault has no vaulthook.toml");
}

#[cfg(unix)]
#[test]
fn a_read_only_vault_is_found() {
    use crate::support::EXECUTABLE;
    use std::os::unix::{fs::PermissionsExt, process::CommandExt};

    let user = healthy();
    // No plugin is loaded then, so that it does not matter who owns the cache.
    user.ok(&["trust", "--revoke"]);
    // Not `fs::copy`: a parallel test's child would inherit the open file, and keep it from starting.
    assert!(
        user.program("/bin/cp")
            .args([EXECUTABLE, "."])
            .status()
            .unwrap()
            .success()
    );
    let finds_it = |mode| {
        fs::set_permissions(user.path("vault"), fs::Permissions::from_mode(mode)).unwrap();
        let mut command = user.program(user.path("vaulthook"));
        // Root can write anywhere.
        if rustix::process::geteuid().is_root() {
            for entry in walkdir::WalkDir::new(user.home.parent().unwrap()) {
                std::os::unix::fs::chown(entry.unwrap().path(), Some(65534), None).unwrap();
            }
            command.uid(65534);
        }
        all_of(&command.arg("doctor").output().unwrap()).contains("[vault-read-only]")
    };
    assert!(finds_it(0o555));
    assert!(!finds_it(0o755));
}

#[test]
fn a_setting_outside_the_grants_is_found_with_its_line() {
    let user = healthy();
    let config = user.read(CONFIG);
    for (old, new, part) in [
        (
            r#"path = "sessions/{date}-{title}-{id}.md""#,
            r#"path = "chats/{date}-{title}-{id}.md""#,
            "outside the plugin's `write` grants",
        ),
        (
            r#"note = "prime.md""#,
            r#"note = "me.md""#,
            "`me.md` is outside the plugin's `read` grants",
        ),
        (
            r#"notes = "briefs/**/*.md""#,
            r#"notes = "plans/**/*.md""#,
            "briefing.settings.sections.1.notes",
        ),
        (
            r#"log = "logs/{date}-{slug}.md""#,
            r#"log = "logs/{date}/{slug}.md""#,
            "wiki.settings.log",
        ),
        (
            r#"article = "wiki/{slug}.md""#,
            r#"article = "sessions/{slug}.md""#,
            "`write` grants",
        ),
        (
            r#"note = "prime.md""#,
            r#"note = "/etc/prime.md""#,
            "must be relative",
        ),
    ] {
        user.write(CONFIG, &config);
        user.edit(CONFIG, old, new);
        let line = 1 + config[..config.find(old).unwrap()].matches('\n').count();
        assert_finds(&user, "problem setting-outside-grants", part);
        assert_finds(
            &user,
            "problem setting-outside-grants",
            &format!("line {line}:"),
        );
    }
    user.write(
        CONFIG,
        config.replace(
            "sessions/{date}-{title}-{id}.md",
            "sessions/{project}/{agent}{id}.md",
        ),
    );
    user.edit(CONFIG, "projects/**/", "projects/pro*/");
    assert_calm(&user);
}

#[test]
fn a_plugin_that_cannot_load_is_found() {
    let user = healthy();
    user.edit(CONFIG, "min-entries", "min-entrys");
    assert_finds(
        &user,
        "problem plugin-broken",
        "did you mean `min-entries`?",
    );
    user.ok(&["plugin", "disable", "tracker"]);
    assert_calm(&user);
    assert_has(
        &message(&user, &[], "plugins"),
        "not here: briefing, vault-recall, lookup; disabled: tracker",
    );
}

#[test]
fn sample_events_show_what_settings_alone_do_not() {
    let user = healthy();
    let config = user.read(CONFIG);
    user.edit(CONFIG, r#"allow = ["transcript"]"#, "");
    assert_finds(
        &user,
        "problem access-refused",
        "exporter is refused on a sample turn-end",
    );
    user.write(
        CONFIG,
        config.replace(r#"note = "prime.md""#, r#"note = "prime.md", text = "too""#),
    );
    assert_has(&message(&user, &[], "notice"), "give it exactly one of");
    user.write(CONFIG, config.replace("memory-mb = 512", "memory-mb = 1"));
    assert_finds(
        &user,
        "problem plugin-failed",
        "exporter fails on a sample turn-end",
    );
    user.write(CONFIG, config);
    user.write("vault/prime.md", "Many words. ".repeat(2000));
    assert_finds(&user, "note context-cut", "prime.md");
}

#[test]
fn real_failures_of_the_last_day_are_pointed_out() {
    let user = healthy();
    user.edit(CONFIG, "min-entries", "min-entrys");
    user.session("project").start();
    user.edit(CONFIG, "min-entrys", "min-entries");
    assert_finds(
        &user,
        "note recent-failures",
        "1 run went wrong in the last 24 hours: tracker",
    );
}

#[test]
fn our_own_unusable_folders_are_found() {
    let mut user = healthy();
    user.configure("version = 1\n[plugins.tracker]\nsource = 'bundled:tracker'\n");
    user.write("file", "");
    let file = user.path("file").display().to_string();
    let usable = user.env.clone();
    for (variable, id) in [
        ("XDG_CACHE_HOME", "cache-unusable"),
        ("XDG_STATE_HOME", "state-unusable"),
        (TEMP_VARIABLE, "dry-run-failed"),
    ] {
        user.env = usable.clone();
        user.set_env(variable, &file);
        assert_only(&problems(&user), &format!("problem {id}"), variable);
    }
}
