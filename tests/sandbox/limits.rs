//! Time, memory and volume: a plugin that passes a limit loses only its own work.

use super::Trial;
use crate::support::{Rogue, User, assert_has};
use serde_json::json;

const EVERYTHING: &str =
    "allow = ['context', 'block', 'transcript']\nread = ['notes/**']\nwrite = ['notes/**']";

/// Core modules, as their sections.
const MEMORY_OF_32_MB: &[u8] = &[5, 4, 1, 0, 0x80, 4];
const EMPTY_MEMORY: &[u8] = &[5, 3, 1, 0, 0];
const TABLE_OF_2_MILLION: &[u8] = &[4, 6, 1, 0x70, 0, 0xff, 0xff, 0x7f];
const ENDLESS_START: &[u8] = &[
    1, 4, 1, 0x60, 0, 0, 3, 2, 1, 0, 8, 1, 0, 10, 9, 1, 7, 0, 3, 0x40, 0x0c, 0, 0x0b, 0x0b,
];

#[test]
fn a_plugin_that_fails_in_any_way_leaves_nothing_behind() {
    let trial = Trial::new();
    for (limit, last, cause) in [
        (
            "timeout-ms = 100",
            "spin",
            "it ran past its `timeout-ms` of 100",
        ),
        (
            "timeout-ms = 100",
            "await-change notes/a.md",
            "it ran past its `timeout-ms` of 100",
        ),
        ("", "recurse", "wasm trap: call stack exhausted"),
        (
            "memory-mb = 16",
            "repeat 99 allocate 1",
            "it needs more than its `memory-mb` of 16",
        ),
        (
            "",
            "allocate 2000",
            "it needs more than its `memory-mb` of 256",
        ),
        ("", "panic oops", "it crashed: panicked at"),
        ("", "fail", "it gave up"),
    ] {
        let steps = [
            "write notes/a.md lost",
            "write notes/new/b.md lost",
            "tally vault",
            "context 1 lost",
            "notify lost",
            "deny lost",
            last,
        ];
        let seen = trial.run(&format!("{EVERYTHING}\n{limit}"), &steps);
        seen.assert_harmless(&format!("rogue failed: {cause}"));
    }
    assert_eq!(trial.run("", &["get vault tally"]).results, ["ok"]);
}

#[test]
fn memories_and_tables_count_together() {
    let mut trial = Trial::new();
    for module in [MEMORY_OF_32_MB, TABLE_OF_2_MILLION] {
        trial.rogue = Rogue::new().with_instances(module, 5);
        assert_eq!(trial.run("", &["echo fits"]).results, ["ok fits"]);
        trial
            .run("memory-mb = 64", &[])
            .assert_harmless("more than its `memory-mb` of 64");
    }
}

#[test]
fn a_flood_ends_at_its_limit() {
    let trial = Trial::new();
    let grants = format!("{EVERYTHING}\nmemory-mb = 8");
    for (flood, limit) in [
        ("repeat 9999 write notes/#.md x", "at most 100 files"),
        (
            "repeat 9999 write notes/#.md 1000000*x",
            "its writes are larger than the plugin's `memory-mb` of 8",
        ),
        (
            "repeat 9999 append notes/a.md 1000000*x",
            "its writes are larger than the plugin's `memory-mb` of 8",
        ),
        ("repeat 9999 set vault key# 1000*x", "larger than 1 MiB"),
        ("repeat 9999 context 1 100000*x", "larger than 4 MiB"),
        ("repeat 9999 context 1", "larger than 4 MiB"),
        ("repeat 9999 hold-reader", "at most 2 readers"),
        (
            &format!(
                "repeat 99999 probe notes/{}#",
                "long-name-of-a-folder/".repeat(30)
            ),
            "the files that it looked at",
        ),
    ] {
        let seen = trial.run(&grants, &[flood, "fail"]);
        assert!(
            seen.results[0].starts_with("too-large"),
            "{flood}: {:?}",
            seen.results
        );
        assert_has(&seen.results[0], limit);
        seen.assert_harmless("rogue failed");
    }
}

#[test]
fn a_file_larger_than_the_plugins_memory_can_be_read_only_in_parts() {
    let trial = Trial::new();
    trial
        .user
        .write("vault/notes/large.md", "x".repeat(5 << 20));
    let seen = trial.run(
        "read = ['notes/*']\nmemory-mb = 4",
        &["read notes/large.md", "range notes/large.md"],
    );
    assert_eq!(seen.results[1], format!("ok {}", "x".repeat(64)));
    seen.assert_harmless("`notes/large.md` is larger than the plugin's `memory-mb` of 4");
}

#[test]
fn the_log_and_the_users_screen_take_only_so_much() {
    let trial = Trial::new();
    let seen = trial.run("", &["repeat 500 notify 9999*x", "repeat 500 log 9999*y"]);
    assert_eq!(seen.reply.notices.lines().count(), 11);
    assert_has(&seen.reply.notices, "at most 10 lines");
    assert!(seen.reply.notices.len() < 6000 && seen.results.concat().len() < 26_000);
    assert_eq!(seen.results[0], "(452 earlier lines dropped)");
}

#[test]
fn the_limits_hold_while_a_plugin_is_instantiated_or_asked_for_its_manifest() {
    let user = User::with_config("");
    let taking = |step: &str| Rogue::new().with_manifest(json!([step]));
    let builds = [
        (taking("spin"), "it ran past"),
        (Rogue::wasi().with_manifest(json!(["sleep"])), "it ran past"),
        (Rogue::new().with_instances(ENDLESS_START, 1), "it ran past"),
        (taking("recurse"), "call stack exhausted"),
        (taking("allocate 300"), "it needs more than"),
        (
            Rogue::new().with_instances(EMPTY_MEMORY, 100),
            "memory count too high",
        ),
        (taking("echo 300000*x"), "more than 256 KiB"),
        (taking("panic oops"), "unreachable"),
    ];
    // Together, as three of them wait out the whole limit.
    std::thread::scope(|scope| {
        for (index, (build, cause)) in builds.iter().enumerate() {
            let (user, file) = (&user, format!("{index}.wasm"));
            scope.spawn(move || {
                user.write(&file, &build.bytes);
                let refusal = user.fails(&["plugin", "add", &file, "--yes"]);
                assert_has(&refusal, "its `manifest` function failed");
                assert_has(&refusal, cause);
            });
        }
    });
    assert_eq!(user.files("vault"), ["vault/vaulthook.toml"]);
}

/// macOS does not enforce this limit.
#[cfg(target_os = "linux")]
#[test]
fn plugins_compile_run_and_fail_alone_within_a_gigabyte_of_address_space() {
    use crate::support::{EXECUTABLE, Reply, pipe};

    let mut trial = Trial::new();
    // As on a machine with many cores, and with nothing compiled yet.
    trial.user.set_env("RAYON_NUM_THREADS", "32");
    trial.user.set_env("MALLOC_ARENA_MAX", "256");
    trial.user.env.retain(|(name, _)| name != "XDG_CACHE_HOME");
    for (limit, step, cause) in [
        (
            "memory-mb = 64",
            "repeat 99 allocate 8",
            "it needs more than its `memory-mb` of 64",
        ),
        (
            "memory-mb = 4000",
            "allocate 1500",
            "it cannot get more memory; check `ulimit -v`",
        ),
    ] {
        trial.configure(limit, &[step]);
        let mut limited = trial.user.program("/bin/sh");
        limited.args(["-c", "ulimit -v 1000000 && exec \"$0\" hook", EXECUTABLE]);
        let payload = trial
            .user
            .session("project")
            .payload("UserPromptSubmit", json!({}));
        let reply = Reply::parse("UserPromptSubmit", &pipe(&mut limited, payload.as_bytes()));
        assert_eq!(reply.context, "witnessed");
        assert_has(&reply.notices, cause);
    }
}
