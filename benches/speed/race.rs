//! Times whole processes in turn, so that a busy machine slows them all alike.

use std::process::Command;
use std::time::{Duration, Instant};

/// Each call prepares one run, untimed, and returns its command.
pub type Contender<'a> = (&'static str, &'a mut dyn FnMut() -> Command);

/// Prints the median of the first contender and its ratio to each of the others, and returns that
/// median in milliseconds.
pub fn race(case: &str, rounds: usize, contenders: &mut [Contender]) -> f64 {
    let mut times = vec![Vec::new(); contenders.len()];
    for _ in 0..=rounds {
        for ((name, prepare), times) in contenders.iter_mut().zip(&mut times) {
            let mut command = prepare();
            let start = Instant::now();
            let output = command
                .output()
                .unwrap_or_else(|error| panic!("{name}: {error}; see benches/install.sh"));
            times.push(start.elapsed());
            let printed = String::from_utf8_lossy(&output.stdout);
            let has_failed = !output.status.success() || printed.contains("\"vaulthook");
            assert!(
                !has_failed,
                "{name}: {printed}{}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
    // The first round only warms the caches.
    let medians: Vec<_> = times
        .iter_mut()
        .map(|times| median(&mut times[1..]).as_secs_f64() * 1000.0)
        .collect();
    let others = contenders
        .iter()
        .zip(&medians)
        .skip(1)
        .map(|((name, _), theirs)| match medians[0] / theirs {
            ratio if ratio < 0.5 => format!("1/{:.1} of {name} ({theirs:.1} ms)", 1.0 / ratio),
            ratio => format!("{ratio:.1}× {name} ({theirs:.1} ms)"),
        });
    println!(
        "{case:<52} {:>7.1} ms   {}",
        medians[0],
        others.collect::<Vec<_>>().join(", ")
    );
    medians[0]
}

fn median(times: &mut [Duration]) -> Duration {
    times.sort();
    times[times.len() / 2]
}
