//! A large vault, as two years of work leave it.

use crate::KB;
use crate::bench::Bench;
use crate::inputs::{self, Writer};

const PROJECTS: usize = 50;

/// Half of the notes are conversations of 50 projects, and a tenth are their logs.
pub fn full_vault(scale: usize, mut writer: Writer) -> Bench {
    let bench = Bench::new();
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
