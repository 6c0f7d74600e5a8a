//! At a session's start and on a prompt, several plugins read notes. Those that cannot write have no
//! effect on each other, so they need not wait for each other either.

use crate::config::Entry;
use crate::event::Kind;
use std::panic::resume_unwind;
use std::thread;

/// This bounds the memory that plugins take together.
const MAX_AT_ONCE: usize = 4;

/// The entries in their order, divided into groups that can run at the same time.
pub fn groups<'a, 'b>(
    entries: &'a [&'b Entry],
    event: &Kind,
) -> impl Iterator<Item = &'a [&'b Entry]> {
    let reads_much = matches!(event, Kind::SessionStart(_) | Kind::Prompt(_));
    let only_reads = |entry: &Entry| !entry.authority.grants.can_write();
    let groups = entries.chunk_by(move |a, b| reads_much && only_reads(a) && only_reads(b));
    groups.flat_map(|group| group.chunks(MAX_AT_ONCE))
}

/// Runs each entry of a group but the first on a thread of its own. The results keep their order.
pub fn run<'a, T: Send>(group: &[&'a Entry], run: impl Fn(&'a Entry) -> T + Copy + Send) -> Vec<T> {
    thread::scope(|scope| {
        let start = |entry| thread::Builder::new().spawn_scoped(scope, move || run(entry));
        let others = Vec::from_iter(group[1..].iter().map(|entry| (*entry, start(*entry))));
        let mut results = vec![run(group[0])];
        results.extend(others.into_iter().map(|(entry, thread)| match thread {
            Ok(thread) => (thread.join()).unwrap_or_else(|panic| resume_unwind(panic)),
            Err(_) => run(entry),
        }));
        results
    })
}
