//! The first index, a search, and a prompt with recall.

use crate::bench::{Bench, TRANSCRIPT, assert_prints};
use crate::inputs::{self, Writer};
use crate::race::race;
use crate::vaults::full_vault;
use serde_json::json;
use std::cell::Cell;
use std::fs::{self, File};
use std::process::Command;

const DECISION: &str = "We dropped Redis for the worker queue, as it loses jobs on a restart.";
const QUESTION: &str = "Why did we not use Redis for the worker queue?";

pub fn run(scale: usize) {
    let (bench, notes) = (full_vault(scale, Writer::with_rare_words()), 10_000 * scale);
    let conversation = Writer::new().conversation(0, &inputs::moment(0, notes));
    bench.write("vault/sessions/redis.md", &(conversation + DECISION));
    bench.event("Stop", "bench", "project", json!({}));
    let (seconds, megabytes) = bench.usage(&["search", "heron"]);
    let files = walkdir::WalkDir::new(bench.path(".cache/vaulthook/search"));
    let sizes = files
        .into_iter()
        .map(|it| it.unwrap().metadata().unwrap().len());
    let (case, size) = (
        format!("The first index, {notes} notes"),
        sizes.sum::<u64>(),
    );
    println!(
        "{case:<52} {seconds:>7.1} s of CPU, {megabytes:.0} MB, {} MB on disk",
        size / 1_000_000
    );

    let in_vault = |args: &[&str]| bench.vaulthook(&[&["run", "--vault", "vault"], args].concat());
    assert_prints(in_vault(&["vault_search", "query=heron"]), "Heron landed");
    for query in ["heron", QUESTION] {
        let query = format!("query={query}");
        race(
            &format!("Search, {notes} notes, {} words", query.split(' ').count()),
            20 / scale + 2,
            &mut [
                ("vaulthook", &mut || in_vault(&["vault_search", &query])),
                ("rg -i", &mut || {
                    bench.program("rg", &["-i", "heron", "vault"])
                }),
            ],
        );
    }
    prompts(&bench, notes);

    for number in 0..notes / 10 {
        let (topic, log) = (format!("Topic {number}"), format!("candidates-{number}"));
        let marks = format!("wiki-candidate: {topic}\nwiki-candidate: Open {number}\n");
        bench.write(&format!("vault/logs/{log}.md"), &marks);
        bench.write(
            &format!("vault/wiki/topic-{number}.md"),
            &format!("- {topic}: [[{log}]]\n"),
        );
    }
    assert_prints(
        in_vault(&["wiki_candidates"]),
        &format!("): {}\n", notes / 10),
    );
    race(
        &format!("wiki_candidates, {notes} notes"),
        3,
        &mut [
            ("vaulthook", &mut || in_vault(&["wiki_candidates"])),
            ("rg -i", &mut || {
                bench.program("rg", &["-i", "heron", "vault"])
            }),
        ],
    );
}

fn prompts(bench: &Bench, notes: usize) {
    let sessions = Cell::new(0);
    let prompt = |folder, text: &str| {
        sessions.set(sessions.get() + 1);
        let id = sessions.get().to_string();
        bench.event("UserPromptSubmit", &id, folder, json!({"prompt": text}));
        bench.hook()
    };
    // The first prompt in the project starts the index of what a project may search.
    prompt("project", QUESTION).output().unwrap();
    wait_for_updates(bench);
    let mut writer = Writer::with_rare_words();
    let (task, pasted) = (
        writer.prose(100),
        format!("{}{QUESTION}", writer.prose(20_000)),
    );
    for (case, folder, text) in [
        ("that is answered", "project", QUESTION),
        ("inside the vault", "vault", QUESTION),
        ("that is not", "project", &task),
        ("of 20 KB", "project", &pasted),
    ] {
        if text.contains(QUESTION) {
            assert_prints(prompt(folder, text), DECISION);
        }
        wait_for_updates(bench);
        race(
            &format!("A prompt {case}, {notes} notes"),
            100,
            &mut [
                ("vaulthook", &mut || prompt(folder, text)),
                ("cat", &mut || bench.cat()),
            ],
        );
        prompt(folder, text);
        bench.report_memory("");
    }
    race_with_update(bench, "A prompt", &mut || {
        bench.write("vault/wiki/edited.md", &writer.note("done"));
        prompt("project", QUESTION)
    });
    let mut start = || {
        let fields = json!({"source": "startup"});
        bench.event("SessionStart", "bench", "project", fields);
        bench.hook()
    };
    // The first start greets the user, and a race takes any line from the host for a failure.
    start().output().unwrap();
    race_with_update(bench, "A session's start", &mut start);
    bench.write(TRANSCRIPT, "");
    bench.event("Stop", "bench", "project", json!({}));
    race_with_update(bench, "The end of a turn", &mut || {
        crate::one_more_turn(bench, &mut writer)
    });
}

/// Times an event that starts an update of the index. That runs between the timed runs.
fn race_with_update(bench: &Bench, event: &str, prepare: &mut dyn FnMut() -> Command) {
    let mut cat = || {
        wait_for_updates(bench);
        bench.cat()
    };
    let case = format!("{event} that starts an update");
    race(&case, 20, &mut [("vaulthook", prepare), ("cat", &mut cat)]);
}

fn wait_for_updates(bench: &Bench) {
    let folders = |path| fs::read_dir(path).unwrap().map(|it| it.unwrap().path());
    for index in folders(bench.path(".cache/vaulthook/search")).flat_map(folders) {
        File::open(index.join("lock")).unwrap().lock().unwrap();
    }
}
