//! Sets the lowest scores that the reading of prose may have. `corpus.md` explains its labels.

use super::*;

#[derive(Default)]
struct Score {
    /// For mistakes, fixes and other spans: how many drew an answer, and how many there are.
    counts: [(usize, usize); 3],
    wrong: String,
}

/// Whether the entry answers a call that runs the span, writes it, or writes a file of that name.
fn is_flagged(entry: &str, span: &str) -> bool {
    // A lone word in a lesson is rarely a program, so it is only written.
    let line = if span.contains(' ') { span } else { "" };
    let calls = [shell(line), edit("src/a.x", "", span), edit(span, "", "")];
    calls.iter().any(|call| own(entry).mode(call).is_some())
}

fn score(corpus: &str) -> Score {
    let mut score = Score::default();
    for labelled in corpus.lines().filter(|line| line.starts_with("- ")) {
        let entry = labelled.replace("`{mistake}", "`").replace("`{fix}", "`");
        let pieces = Vec::from_iter(cerebrum::pieces(labelled));
        let mut is_caught = None;
        for (at, piece) in pieces.iter().enumerate().filter(|it| it.1.code.is_some()) {
            let label = pieces.get(at + 1).map_or("", |next| next.prose);
            let (is_mistake, flagged) = (
                label.starts_with("{mistake}"),
                is_flagged(&entry, piece.span()),
            );
            if is_mistake {
                is_caught = is_caught.max(Some(flagged));
            } else {
                score.count(if label.starts_with("{fix}") { 1 } else { 2 }, flagged);
            }
            score.wrong.extend(
                (flagged != is_mistake).then(|| format!("`{}` in {labelled}\n", piece.span())),
            );
        }
        is_caught.into_iter().for_each(|it| score.count(0, it));
    }
    score
}

impl Score {
    fn count(&mut self, kind: usize, flagged: bool) {
        self.counts[kind].0 += usize::from(flagged);
        self.counts[kind].1 += 1;
    }
}

/// With `--nocapture` it shows each span that was misread.
#[test]
fn most_mistakes_are_caught_and_few_other_spans() {
    let Score { counts, wrong } = score(include_str!("corpus.md"));
    println!("{wrong}mistakes, fixes, others: {counts:?}");
    let [caught, fixes, others] = counts.map(|(flagged, all)| 100.0 * flagged as f64 / all as f64);
    assert!(
        caught >= 70.0 && fixes <= 3.5 && others <= 4.0,
        "{caught} {fixes} {others}"
    );
}
