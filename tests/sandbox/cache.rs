//! The compile cache holds native code. Whatever happens to it costs time and nothing else.

use crate::support::{
    Rogue, User, all_of, assert_has, assert_lacks, eventually, hold_lock, version_of,
};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const CACHE: &str = ".cache/vaulthook";

/// With a cache of its own, which `trust` has filled.
fn user() -> User {
    let mut user = User::new();
    user.env.retain(|(name, _)| name != "XDG_CACHE_HOME");
    user.vault_of(
        "vault",
        &[(
            "rogue",
            "on = ['prompt']\nallow = ['context']",
            &["context 1 works"],
        )],
    );
    user
}

fn entry(user: &User, extension: &str) -> PathBuf {
    let mut found = user.files(CACHE);
    found.retain(|path| path.ends_with(extension));
    assert_eq!(found.len(), 1, "{found:?}");
    user.path(&found[0])
}

#[track_caller]
fn notices_of_a_prompt(user: &User) -> String {
    let reply = user.session("project").prompt("Hello");
    assert_eq!(reply.context, "works", "{reply:?}");
    reply.notices
}

#[test]
fn compiled_code_is_private_outside_the_vault_and_not_made_twice() {
    let user = user();
    let before = version_of(&entry(&user, ".cwasm"));
    assert_eq!(notices_of_a_prompt(&user), "");
    assert_eq!(version_of(&entry(&user, ".cwasm")), before);
    #[cfg(unix)]
    for path in [entry(&user, ".cwasm"), user.path(CACHE)] {
        crate::support::assert_closed_to_others(&path);
    }
    assert_eq!(
        user.files("vault"),
        [
            "vault/.vaulthook/plugins/rogue.wasm",
            "vault/vaulthook.toml"
        ]
    );
}

#[test]
fn a_damaged_entry_is_compiled_again() {
    let user = user();
    let code = entry(&user, ".cwasm");
    let intact = fs::read(&code).unwrap();
    let overwrite = |code: &Path| {
        let mut bytes = intact.clone();
        bytes[intact.len() / 8..intact.len() / 2].fill(0xcc);
        fs::write(code, bytes).unwrap();
    };
    let cut_off_unnoticed = |code: &Path| {
        let file = File::options().write(true).open(code).unwrap();
        let modified = file.metadata().unwrap().modified().unwrap();
        file.set_len(5000)
            .and_then(|()| file.set_modified(modified))
            .unwrap();
    };
    let spoil_manifest = |code: &Path| fs::write(code.with_extension("json"), "{").unwrap();
    for damage in [
        &overwrite as &dyn Fn(&Path),
        &cut_off_unnoticed,
        &spoil_manifest,
    ] {
        damage(&code);
        assert_eq!(notices_of_a_prompt(&user), "");
        assert!(fs::read(&code).unwrap() == intact);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_slow_and_says_so_once() {
    let user = user();
    // Unlike permission bits, a file in the folder's place stops root too.
    fs::remove_dir_all(user.path(CACHE)).unwrap();
    user.write(CACHE, "");
    let session = user.session("project");
    let (first, second) = (session.prompt("One"), session.prompt("Two"));
    assert_has(&first.notices, "~/.cache/vaulthook is unusable");
    assert_eq!(
        (&*first.context, &*second.context, &*second.notices),
        ("works", "works", "")
    );
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs user namespaces"]
fn a_cache_on_a_disk_that_runs_no_programs_is_still_used() {
    use crate::support::{EXECUTABLE, Reply, pipe};
    use serde_json::json;
    use std::os::unix::fs::MetadataExt;
    let user = user();
    let (session, before) = (user.session("project"), entry(&user, ".cwasm").metadata());
    let script = r#"mount --bind "$1" "$1" && mount -o remount,bind,noexec "$1" && exec "$0" hook"#;
    let mut hook = user.program("/usr/bin/unshare");
    hook.env("PATH", "/usr/bin:/bin");
    hook.args(["-Urm", "sh", "-c", script, EXECUTABLE, CACHE]);
    let payload = session.payload("UserPromptSubmit", json!({"prompt": "Hello"}));
    let reply = Reply::parse("UserPromptSubmit", &pipe(&mut hook, payload.as_bytes()));
    assert_eq!((&*reply.context, &*reply.notices), ("works", ""));
    let after = entry(&user, ".cwasm").metadata();
    assert_eq!(after.unwrap().ino(), before.unwrap().ino());
}

#[test]
fn a_plugin_that_takes_long_to_compile_is_named_and_runs_once_that_is_done() {
    let mut user = User::new();
    user.env.retain(|(name, _)| name != "XDG_CACHE_HOME");
    // A custom section of 8 MiB makes it as large as a plugin that brings an interpreter.
    let mut rogue = Rogue::new();
    rogue.bytes.extend([0, 0x80, 0x80, 0x80, 4]);
    rogue.bytes.resize(rogue.bytes.len() + (8 << 20), 0);
    let keys = "on = ['prompt']\nallow = ['context']";
    user.configure(&rogue.entry(&user, "vault", "rogue", keys, &["context 1 works"]));
    let code = entry(&user, ".cwasm");
    fs::remove_file(&code).unwrap();
    let slow_compiler = hold_lock(code.with_extension("lock"));
    let session = user.session("project");
    assert_has(&session.prompt("One").notices, "still being compiled");
    drop(slow_compiler);
    assert!((0..300).any(|_| session.prompt("Again").context == "works"));
    assert!(code.exists());
}

#[cfg(unix)]
#[test]
fn nothing_is_loaded_from_a_cache_that_others_can_write() {
    use std::{fs::Permissions, os::unix::fs::PermissionsExt};

    let user = user();
    fs::set_permissions(user.path(CACHE), Permissions::from_mode(0o777)).unwrap();
    assert_has(
        &notices_of_a_prompt(&user),
        "others can write to it; run `chmod 700`",
    );
}

#[test]
fn parallel_hooks_fill_an_empty_cache_without_tripping_each_other() {
    let user = user();
    fs::remove_dir_all(user.path(CACHE)).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(notices_of_a_prompt(&user), ""));
        }
    });
    assert!(entry(&user, ".cwasm").is_file());
    assert!(!user.files(CACHE).iter().any(|path| path.contains("/.tmp")));
}

/// A vault with a bundled plugin for a session's start and one for a tool call, as an upgrade leaves it.
fn upgraded_user() -> User {
    let mut user = User::new();
    user.env.retain(|(name, _)| name != "XDG_CACHE_HOME");
    user.write("vault/prime.md", "HERON\n");
    user.configure(
        "[plugins.context]\nsource = 'bundled:context'\non = ['session-start']\nallow = ['context']\n\
         read = ['prime.md']\nsettings.sections = [{ title = 'Me', note = 'prime.md' }]\n\
         [plugins.checks]\nsource = 'bundled:checks'\non = ['after-tool']\n",
    );
    fs::remove_dir_all(user.path(CACHE)).unwrap();
    user
}

#[test]
fn after_an_upgrade_a_session_starts_at_once_and_gets_its_context_with_the_first_prompt() {
    let user = upgraded_user();
    let session = user.session("project");
    let start = session.start();
    assert_eq!(start.context, "");
    assert_has(&start.notices, "gets its context with your first prompt");
    assert_has(&session.prompt("One").context, "HERON");
    session.prompt("Two").assert_silent();

    // The plugin that no event has needed yet is compiled too.
    let is_compiled = |file: &&String| file.ends_with(".cwasm");
    eventually(|| user.files(CACHE).iter().filter(is_compiled).count() >= 2);
    let next = user.session("project").start();
    assert_eq!((&*next.notices, next.context.contains("HERON")), ("", true));
}

#[test]
fn compiling_several_plugins_is_announced_where_no_spinner_can_show() {
    let user = upgraded_user();
    let trust = || {
        all_of(
            &user
                .command(&["trust", "--yes", "--vault", "vault"])
                .output()
                .unwrap(),
        )
    };
    assert_has(&trust(), "compiling 2 plugins");
    assert_lacks(&trust(), "compiling");
}
