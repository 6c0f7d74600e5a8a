//! The entries of cerebrum.md, for counting and comparing them.

/// Each entry of `text` on one line, without its bullet and date.
pub fn entries(text: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    let mut open = false;
    for line in text.lines() {
        let bullet = ["- ", "* ", "+ "]
            .iter()
            .find_map(|mark| line.strip_prefix(mark));
        if let Some(first) = bullet.or(after_date(line).and(Some(line))) {
            entries.push(after_date(first).unwrap_or(first).trim().to_owned());
            open = true;
        } else if line.trim().is_empty() || line.starts_with('#') {
            open = false;
        } else if let Some(entry) = entries.last_mut().filter(|_| open) {
            entry.extend([" ", line.trim()]);
        }
    }
    entries
}

/// What follows `[date]`, `**[date]**` or `**(date)**`.
fn after_date(line: &str) -> Option<&str> {
    let opened = line.trim_start_matches('*').strip_prefix(['[', '('])?;
    let (date, rest) = opened.split_once([']', ')'])?;
    let is_date = date.len() >= 6
        && date
            .chars()
            .all(|c| c.is_ascii_digit() || "-/. :".contains(c));
    is_date.then(|| rest.trim_start_matches(['*', ':']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_start_in_every_known_way_and_may_wrap() {
        let text = "Intro\n- a\n  b\n* [2026-01-02] c\n- **(2026-01-02)**: d\n\n[2026-01-02] e\n### Topic\nprose\n- [x] f\n";
        assert_eq!(entries(text), ["a b", "c", "d", "e", "[x] f"]);
    }
}
