//! Whether cerebrum.md is thin or stale.

use crate::settings::Settings;
use notes::{frontmatter, prose};

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// How many entries the note has; `None` for an unedited starter note.
pub fn entries(note: &str) -> Option<usize> {
    let text = prose::without_comments(frontmatter::split(&notes::clean(note)).1);
    // OpenWolf's starter note explains itself in a block quote.
    let lines = text.split_inclusive('\n');
    let unquoted: String = lines.filter(|line| !line.starts_with('>')).collect();
    let count = cerebrum::all_entries(&unquoted).len();
    (count > 0).then_some(count)
}

/// Returns one line that says that the note is thin, stale or both, or `None` if it is neither.
pub fn about(settings: &Settings, entries: usize, age_ms: u64) -> Option<String> {
    let mut findings = Vec::new();
    if entries < settings.min_entries {
        findings.push(match entries {
            1 => "has only 1 entry".into(),
            _ => format!("has only {entries} entries"),
        });
    }
    if settings.stale_days > 0 && age_ms > settings.stale_days * DAY_MS {
        findings.push(match age_ms / DAY_MS {
            1 => "has not changed for a day".into(),
            days => format!("has not changed for {days} days"),
        });
    }
    (!findings.is_empty()).then(|| {
        let (path, findings) = (&settings.lessons, findings.join(" and "));
        format!("{path} {findings}; ask the agent to record what this session teaches")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_starter_note_is_not_counted() {
        let starter = "---\nkind: x\n---\n# Cerebrum\r\n> About\r\n## Key Learnings\r\n<!--\r\n- so\r\n-->\r\n";
        assert_eq!(entries(starter), None);
        assert_eq!(entries(&format!("{starter}- one\r\n  more\r\n")), Some(1));
        assert_eq!(entries(&format!("{starter}1. one\r\n2. two\r\n")), Some(2));
    }

    #[test]
    fn hints_start_past_their_thresholds() {
        let hint = |entries, age_ms| about(&Settings::default(), entries, age_ms);
        assert_eq!(hint(3, 3 * DAY_MS), None);
        let both = hint(2, 3 * DAY_MS + 1).unwrap();
        assert!(both.starts_with("cerebrum.md has only 2 entries and has not changed for 3 days;"));
    }

    #[test]
    fn zero_turns_a_hint_off() {
        let off = Settings {
            min_entries: 0,
            stale_days: 0,
            ..Settings::default()
        };
        assert_eq!(about(&off, 0, 99 * DAY_MS), None);
    }
}
