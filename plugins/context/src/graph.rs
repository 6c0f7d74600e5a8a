//! The god nodes and community labels in graphify's `GRAPH_REPORT.md`.

use std::collections::BTreeSet;

/// Returns one line of god nodes and one of communities, leaving out either that the report lacks.
pub fn summary(report: &str, god_nodes: usize, communities: usize) -> String {
    let report = &notes::plain_spaces(report);
    let nodes = under(report, "god nodes").filter_map(god_node);
    let nodes: Vec<_> = nodes.take(god_nodes).collect();
    let mut seen = BTreeSet::new();
    let labels = under(report, "communities").filter_map(community);
    let labels = labels.filter(|label| seen.insert(*label)).take(communities);
    let mut lines = Vec::new();
    for (name, items) in [("God nodes", nodes), ("Communities", labels.collect())] {
        if !items.is_empty() {
            lines.push(format!("{name}: {}", items.join("; ")));
        }
    }
    lines.join("\n")
}

/// The lines under the `##` heading that starts with `name`. A program wrote the report, and it
/// can be long, so it is not parsed as Markdown.
fn under<'a>(report: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    let is_named = move |line: &str| {
        (line.strip_prefix("## ")).is_some_and(|title| title.to_lowercase().starts_with(name))
    };
    (report.lines().map(str::trim))
        .skip_while(move |line| !is_named(line))
        .skip(1)
        .take_while(|line| !line.starts_with("## "))
}

/// Reads the name from a line like ``1. `Scheduler` - 11 edges``.
fn god_node(line: &str) -> Option<&str> {
    let (rank, rest) = line.split_once(". ")?;
    let (name, _) = rest.trim_start().strip_prefix('`')?.rsplit_once('`')?;
    is_number(rank).then_some(name)
}

/// Reads the label from a line like `### Community 0 - "Job queue"`, unless it is a placeholder
/// such as `Community 7`.
fn community(line: &str) -> Option<&str> {
    let numbered = line.strip_prefix("### Community ")?;
    let label = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    let label = label.trim_start().trim_start_matches(['-', '–', '—', ':']);
    let label = label.trim();
    let unquoted = label.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    let label = unquoted.unwrap_or(label);
    let is_placeholder = label.strip_prefix("Community ").is_some_and(is_number);
    (!label.is_empty() && !is_placeholder).then_some(label)
}

fn is_number(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = r#"# Graph Report
## Community Hubs (Navigation)
- [[_COMMUNITY_Job queue|Job queue]]
## God Nodes (most connected - your core abstractions)
1. `Scheduler` - 11 edges
2. `run()` - 9 edges
## Surprising Connections
1. `Other` - 2 edges
## Communities (80 total, 41 thin omitted)
### Community 0 - "Job queue (retry - backoff)"
Cohesion: 0.4
### Community 7 - "Community 7"
### Community 8 - "Job queue (retry - backoff)"
### Community 9 - "Storage"
"#;

    #[test]
    fn placeholders_and_doubles_are_left_out() {
        assert_eq!(
            summary(REPORT, 8, 10),
            "God nodes: Scheduler; run()\nCommunities: Job queue (retry - backoff); Storage"
        );
    }

    #[test]
    fn each_list_has_its_own_cap() {
        assert_eq!(summary(REPORT, 1, 0), "God nodes: Scheduler");
    }

    #[test]
    fn the_oldest_reports_read_alike() {
        let report = "## God Nodes\n1. `A` — 3 edges\n## Communities\n### Community 0 — \"B\"\n";
        assert_eq!(summary(report, 8, 10), "God nodes: A\nCommunities: B");
    }

    #[test]
    fn no_break_spaces_read_as_spaces() {
        for space in ["\u{a0}", "\u{202f}"] {
            assert_eq!(
                summary(&REPORT.replace(' ', space), 8, 10),
                summary(REPORT, 8, 10)
            );
        }
    }
}
