//! `cargo bench --profile dist [-- CASE...]`: whole processes against the floor and against peers, as ratios.
//! Each case runs at its usual size and at ten times that. Run `benches/install.sh` first.
//! VAULTHOOK names another build to time, and EARLIER_VAULTHOOK one to time `idle` against.

mod bench;
mod inputs;
mod race;
mod search;
mod vaults;

use bench::{Bench, TRANSCRIPT, assert_prints, source};
use inputs::Writer;
use race::race;
use serde_json::json;
use std::cell::Cell;
use std::fs::{self, File};
use std::io::Write;
use vaults::full_vault;

const KB: usize = 1000;
const MB: usize = 1000 * KB;
/// A folder that changed more recently than this is always read again.
const A_MOMENT: std::time::Duration = std::time::Duration::from_secs(2);

fn main() {
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let cases = [
        ("idle", idle as fn(usize)),
        ("edit", edit),
        ("advice", advice),
        ("start", start),
        ("search", search::run),
        ("turn", turn),
        ("export", export),
    ];
    for (name, case) in cases {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            case(1);
            case(10);
        }
    }
    if wanted.is_empty() || wanted.iter().any(|wanted| wanted == "upgrade") {
        upgrade();
    }
}

/// The first event that finds no plugin compiled.
fn upgrade() {
    let write = json!({"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": ""}});
    for (name, event, fields) in [
        ("a session's start", "SessionStart", json!({})),
        ("an edit", "PreToolUse", write),
    ] {
        let bench = Bench::new();
        bench.event(event, "bench", "project", fields);
        fs::remove_dir_all(bench.path(".cache")).unwrap();
        let start = std::time::Instant::now();
        assert!(bench.hook().output().unwrap().status.success());
        let case = format!("The first event after an upgrade: {name}");
        println!(
            "{case:<52} {:>7.1} ms",
            start.elapsed().as_secs_f64() * 1000.0
        );
        // The other plugins are compiled in the background, one process after the other.
        while bench.is_compiling() {
            std::thread::sleep(A_MOMENT);
        }
    }
}

fn idle(scale: usize) {
    let bench = Bench::new();
    let output = Writer::new().code(2 * KB * scale);
    let fields = json!({"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": {"stdout": output}});
    bench.event("PostToolUse", "bench", "project", fields.clone());
    let case = format!("An event that no plugin wants, {} KB", 2 * scale);
    race(
        &case,
        300,
        &mut [
            ("vaulthook", &mut || bench.hook()),
            ("cat", &mut || bench.cat()),
        ],
    );
    if let Some(earlier) = std::env::var_os("EARLIER_VAULTHOOK") {
        let other = Bench::of(earlier.as_ref());
        other.event("PostToolUse", "bench", "project", fields);
        race(
            "",
            1000,
            &mut [
                ("vaulthook", &mut || bench.hook()),
                ("the earlier one", &mut || other.hook()),
            ],
        );
    }
}

fn edit(scale: usize) {
    let (bench, mut writer) = (Bench::new(), Writer::new());
    let mut init = bench.program(
        source(".tools/peers/node_modules/.bin/openwolf"),
        &["init", "--agent", "claude"],
    );
    assert!(
        init.current_dir(bench.path("project"))
            .output()
            .expect("benches/install.sh")
            .status
            .success()
    );
    let write = |content: &str, file: &str| {
        let input = json!({"file_path": bench.path("project").join(file), "content": content});
        bench.event(
            "PreToolUse",
            "bench",
            "project",
            json!({"tool_name": "Write", "tool_input": input}),
        );
    };
    let mut openwolf = || {
        let mut command = bench.fed(bench.program("node", &["project/.wolf/hooks/pre-write.js"]));
        command.env("CLAUDE_PROJECT_DIR", bench.path("project"));
        command
    };
    for (rules, content) in [
        (30 * KB * scale, 2 * KB * scale),
        (300 * KB * scale, MB * scale),
    ] {
        bench.write("project/.wolf/cerebrum.md", &writer.rules(rules));
        write("eval(x)\n", &format!("{rules}.py"));
        assert_prints(bench.hook(), "Never use");
        write(&writer.code(content), "app.py");
        let case = format!(
            "Before an edit of {} KB, {} KB of rules",
            content / KB,
            rules / KB
        );
        race(
            &case,
            40 / scale + 5,
            &mut [
                ("vaulthook", &mut || bench.hook()),
                ("OpenWolf", &mut openwolf),
            ],
        );
        race(
            "",
            200 / scale,
            &mut [
                ("vaulthook", &mut || bench.hook()),
                ("cat", &mut || bench.cat()),
            ],
        );
        bench.report_memory("");
    }
}

fn advice(scale: usize) {
    let (bench, mut writer) = (Bench::new(), Writer::new());
    let lesson = "- Ask before changing the heron tables.\n";
    let rules = writer.rules(27 * KB * scale) + lesson;
    bench.write("project/.wolf/cerebrum.md", &rules);
    let sessions = Cell::new(0);
    let mut prompt = || {
        sessions.set(sessions.get() + 1);
        let fields = json!({"prompt": "Add a timeout column to the heron tables"});
        bench.event(
            "UserPromptSubmit",
            &sessions.get().to_string(),
            "project",
            fields,
        );
        bench.hook()
    };
    assert_prints(prompt(), "Ask before");
    let case = format!("A prompt that gets advice, {} KB of lessons", 27 * scale);
    race(
        &case,
        100,
        &mut [("vaulthook", &mut prompt), ("cat", &mut || bench.cat())],
    );
}

fn start(scale: usize) {
    let bench = full_vault(scale, Writer::new());
    let notes = 10_000 * scale;
    let sessions = Cell::new(0);
    let start_in = |folder| {
        sessions.set(sessions.get() + 1);
        let (id, fields) = (sessions.get().to_string(), json!({"source": "startup"}));
        bench.event("SessionStart", &id, folder, fields);
        bench.hook()
    };
    for part in [
        "Its open next steps",
        "Its last answer",
        "Lessons for this project",
    ] {
        assert_prints(start_in("project"), part);
    }
    assert_prints(start_in("vault"), "Recent session");
    std::thread::sleep(A_MOMENT);
    let after_work = |ends_cleanly: bool| {
        let text = Writer::new().conversation(0, &inputs::moment(notes + sessions.get(), notes));
        bench.write(
            &format!("vault/sessions/later-{}.md", sessions.get()),
            &text,
        );
        if ends_cleanly {
            // The user reads the last answer, and quits.
            std::thread::sleep(A_MOMENT);
            bench.event("SessionEnd", "earlier", "project", json!({}));
            assert!(bench.hook().output().unwrap().status.success());
        }
        start_in("project")
    };
    let mut without_state = || {
        let _ = fs::remove_dir_all(bench.path(".local/state/vaulthook/plugins"));
        start_in("project")
    };
    let cases: [(_, _, &mut dyn FnMut() -> _); 4] = [
        ("inside the vault", 100, &mut || start_in("vault")),
        ("after one that ended", 20, &mut || after_work(true)),
        ("after one that was killed", 100, &mut || after_work(false)),
        ("the first time", 10, &mut without_state),
    ];
    for (case, rounds, hook) in cases {
        race(
            &format!("Session start, {notes} notes, {case}"),
            rounds / scale + 2,
            &mut [("vaulthook", hook), ("cat", &mut || bench.cat())],
        );
    }
    let mut script = || bench.fed(bench.program(source("benches/injector.sh"), &[]));
    race(
        "Inside the vault again",
        20,
        &mut [
            ("vaulthook", &mut || start_in("vault")),
            ("bash + jq + python", &mut script),
        ],
    );
}

fn turn(scale: usize) {
    let (bench, mut writer) = conversation(MB * scale);
    let mut hook = || one_more_turn(&bench, &mut writer);
    race(
        &format!("End of a turn in a {scale} MB conversation"),
        60,
        &mut [("vaulthook", &mut hook), ("cat", &mut || bench.cat())],
    );
    assert_exported(&bench, MB * scale);
}

fn export(scale: usize) {
    let (bench, mut writer) = conversation(100 * MB * scale);
    let mut anew = || {
        let _ = fs::remove_dir_all(bench.path("vault/sessions"));
        bench.hook()
    };
    let mut count = || bench.program("wc", &["-l", TRANSCRIPT]);
    let mut peer = || {
        bench.program(
            source(".tools/peers/venv/bin/claude-extract"),
            &["--all", "--output", "extracted"],
        )
    };
    let case = format!("First export of {} MB", 100 * scale);
    let first = race(
        &case,
        10 / scale + 3,
        &mut [
            ("vaulthook", &mut anew),
            ("wc -l", &mut count),
            ("claude-extract", &mut peer),
        ],
    );
    anew();
    bench.report_memory("");
    let note = assert_exported(&bench, 100 * MB * scale);
    let mut hook = || one_more_turn(&bench, &mut writer);
    let next = race(
        &format!("One more turn, on a note of {} MB", note / MB),
        10,
        &mut [("vaulthook", &mut hook), ("wc -l", &mut count)],
    );
    println!("{:<65} 1/{:.1} of the first export", "", first / next);
}

fn conversation(bytes: usize) -> (Bench, Writer) {
    let (bench, mut writer) = (Bench::new(), Writer::new());
    bench.write(TRANSCRIPT, "");
    bench.event("Stop", "bench", "project", json!({}));
    while fs::metadata(bench.path(TRANSCRIPT)).unwrap().len() < bytes as u64 {
        one_more_turn(&bench, &mut writer);
    }
    // Or our first sync would wait for all of this to be written.
    File::open(bench.path(TRANSCRIPT))
        .unwrap()
        .sync_all()
        .unwrap();
    (bench, writer)
}

fn one_more_turn(bench: &Bench, writer: &mut Writer) -> std::process::Command {
    let mut transcript = File::options()
        .append(true)
        .open(bench.path(TRANSCRIPT))
        .unwrap();
    transcript.write_all(writer.turn().as_bytes()).unwrap();
    bench.hook()
}

/// Returns the note's size.
fn assert_exported(bench: &Bench, transcript: usize) -> usize {
    let note = fs::read_dir(bench.path("vault/sessions"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    let size = note.metadata().unwrap().len() as usize;
    assert!(
        size > transcript / 50,
        "prompts and answers are about 3% of the transcript"
    );
    size
}
