//! A session's header in memory.md, whose table starts with a row that says which session it is.

use vaulthook_sdk::Session;

/// What to append to a note that ends in `tail`; nothing if that already records the session.
pub fn after(tail: &str, session: &Session, now: &str) -> Option<String> {
    let id = format!("`{}`", cell(&session.id));
    if tail.contains(&id) {
        return None;
    }
    let (date, time) = (notes::time::date(now), notes::time::clock(now));
    let (agent, project) = (cell(&session.agent), cell(&session.project_name));
    let header = format!(
        "\n## Session: {date} {time}\n\n\
         | Time | Action | File(s) | Outcome | ~Tokens |\n\
         |------|--------|---------|---------|--------|\n\
         | {time} | Started {agent} session {id} | {project} | | |\n"
    );
    Some(notes::on_new_line(tail, &header))
}

/// Replaces all but plain characters, because a folder's name could break the table or be run by
/// one of Obsidian's plugins.
fn cell(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " .-_+@()".contains(c);
    text.replace(|c| !is_plain(c), "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: &str = "2026-05-04T09:30:12+02:00";

    fn session(id: &str, project: &str) -> Session {
        Session {
            id: id.into(),
            agent: "codex".into(),
            subagent: None,
            project_dir: String::new(),
            project_name: project.into(),
        }
    }

    #[test]
    fn a_header_has_the_local_time_and_keeps_its_table_whole() {
        assert_eq!(
            after("", &session("s1", "a|b\n<%"), NOW).unwrap(),
            "\n## Session: 2026-05-04 09:30\n\n\
             | Time | Action | File(s) | Outcome | ~Tokens |\n\
             |------|--------|---------|---------|--------|\n\
             | 09:30 | Started codex session `s1` | a_b___ | | |\n"
        );
    }

    #[test]
    fn a_session_is_recorded_once() {
        let note = after("", &session("s10", "app"), NOW).unwrap();
        assert_eq!(after(&note, &session("s10", "app"), NOW), None);
        assert!(after(&note, &session("s1", "app"), NOW).is_some());
    }

    #[test]
    fn a_header_ends_the_last_line_as_the_note_does() {
        let header = after("# Memory\r\nlast", &session("s1", "app"), NOW).unwrap();
        assert!(header.starts_with("\r\n\r\n## Session: 2026-05-04 09:30\r\n"));
    }
}
