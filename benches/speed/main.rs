//! `cargo bench [-- CASE...]`: whole processes against the floor and against peers, as ratios.
//! Each case runs at its usual size and at ten times that. Run `benches/install.sh` first.

mod bench;
mod inputs;
mod race;

use bench::{Bench, TRANSCRIPT, assert_prints, source};
use inputs::Writer;
use race::race;
use serde_json::json;
use std::cell::Cell;
use std::fs::{self, File};
use std::io::Write;

const KB: usize = 1000;
const MB: usize = 1000 * KB;
const PROJECTS: usize = 50;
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
        ("start", start),
        ("turn", turn),
        ("export", export),
    ];
    for (name, case) in cases {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            case(1);
            case(10);
        }
    }
}

fn idle(scale: usize) {
    let bench = Bench::new();
    let output = Writer::new().code(2 * KB * scale);
    bench.event("PostToolUse", "bench", "project", json!({"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": {"stdout": output}}));
    let case = format!("An event that no plugin wants, {} KB", 2 * scale);
    race(
        &case,
        300,
        &mut [
            ("vaulthook", &mut || bench.hook()),
            ("cat", &mut || bench.cat()),
        ],
    );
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

/// Half of the notes are conversations of 50 projects, and a tenth are their logs.
fn full_vault(scale: usize) -> Bench {
    let (bench, mut writer) = (Bench::new(), Writer::new());
    let notes = 10_000 * scale;
    for number in 0..notes {
        let (project, time) = (number / 10 % PROJECTS, inputs::moment(number, notes));
        let name = format!("{}-note-{number:08x}.md", &time[..10]);
        let (path, text) = match (number % 10, number % 200) {
            (0, _) => (format!("logs/{name}"), writer.log(project, &time)),
            (1..=5, _) => (
                format!("sessions/{name}"),
                writer.conversation(project, &time),
            ),
            (_, 6) if number % 1000 == 6 => (format!("briefs/{number}.md"), writer.note("active")),
            (_, 6) => (format!("briefs/{number}.md"), writer.note("done")),
            (_, other) => (
                format!("wiki/{}/{number}.md", other % 20),
                writer.note("done"),
            ),
        };
        bench.write(&format!("vault/{path}"), &text);
    }
    for project in 0..PROJECTS {
        let top = format!("---\nrepo: git.example/acme/app{project}\n---\n");
        let folder = format!("vault/projects/app{project}");
        bench.write(
            &format!("{folder}/context.md"),
            &(top.clone() + &writer.prose(400)),
        );
        bench.write(
            &format!("{folder}/lessons.md"),
            &(top + &writer.rules(3 * KB)),
        );
    }
    let remote = "[remote \"origin\"]\nurl = git@git.example:acme/app0.git\n";
    bench.write("project/.git/config", remote);
    bench.write("vault/prime.md", &writer.prose(400));
    bench.write("vault/agreements.md", &writer.prose(1000));
    bench.write("vault/cerebrum.md", &writer.rules(30 * KB));
    bench
}

fn start(scale: usize) {
    let bench = full_vault(scale);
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

    let mut search =
        || bench.vaulthook(&["run", "vault_search", "query=heron", "--vault", "vault"]);
    assert_prints(search(), "Heron landed");
    let mut ripgrep = || bench.program("rg", &["-i", "heron", "vault"]);
    race(
        &format!("Search, {notes} notes, {} MB", 50 * scale),
        10 / scale + 2,
        &mut [("vaulthook", &mut search), ("rg -i", &mut ripgrep)],
    );
}

fn turn(scale: usize) {
    let (bench, mut writer) = conversation(MB * scale);
    let mut hook = || one_more_turn(&bench, &mut writer);
    race(
        &format!("End of a turn in a {scale} MB conversation"),
        20,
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
    race(
        &case,
        6 / scale + 3,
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
    race(
        &format!("One more turn, on a note of {} MB", note / MB),
        10,
        &mut [("vaulthook", &mut hook), ("wc -l", &mut count)],
    );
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
