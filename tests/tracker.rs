//! The `tracker` plugin's session headers and hints.

use crate::support::{User, assert_has};
use serde_json::json;

const MEMORY: &str = "Claude/.wolf/memory.md";

/// The tracker is then the only plugin with something to say.
fn user_of(preset: &str) -> User {
    let user = User::with_vault(preset);
    user.ok(&["plugin", "disable", "recap"]);
    user
}

fn headers(user: &User) -> usize {
    user.read(MEMORY).matches("\n## Session: ").count()
}

#[test]
fn a_session_gets_one_header_after_what_the_user_wrote() {
    let user = user_of("kennisbank");
    user.write(MEMORY, "# Memory\r\nMine");
    let session = user.session("project");
    for source in ["startup", "resume", "compact", "startup"] {
        session
            .send("SessionStart", json!({"source": source}))
            .assert_silent();
    }
    assert_eq!(headers(&user), 1);
    assert!(
        user.read(MEMORY)
            .starts_with("# Memory\r\nMine\r\n\r\n## Session: ")
    );
    assert_has(
        &user.read(MEMORY),
        &format!("`{}` | project | | |\r\n", session.id),
    );
}

#[test]
fn sixty_parallel_starts_lose_no_header() {
    let user = user_of("kennisbank");
    let sessions: Vec<_> = (0..60).map(|_| user.session("project")).collect();
    std::thread::scope(|scope| {
        for session in &sessions {
            scope.spawn(|| session.start().assert_silent());
        }
    });
    assert_eq!(headers(&user), 60);
    for session in &sessions {
        assert_has(&user.read(MEMORY), &session.id);
    }
}

#[test]
fn a_thin_cerebrum_draws_one_hint_a_day() {
    let mut user = user_of("default");
    user.write("vault/cerebrum.md", "## Key Learnings\n- One\n");
    user.set_env("TZ", "WEST12");
    let reply = user.session("project").start();
    assert_has(&reply.notices, "cerebrum.md has only 1 entry;");
    assert_eq!(reply.context, "");
    user.session("project").start().assert_silent();
    // On the other side of the date line it is tomorrow.
    user.set_env("TZ", "EAST-12");
    assert_has(&user.session("project").start().notices, "only 1 entry");
}

#[test]
fn a_stale_cerebrum_draws_a_hint_unless_it_is_unedited() {
    let user = user_of("default");
    user.age("vault/cerebrum.md", 9);
    user.session("project").start().assert_silent();
    user.write("vault/cerebrum.md", "## Key Learnings\n- a\n- b\n- c\n");
    user.session("project").start().assert_silent();
    user.age("vault/cerebrum.md", 9);
    assert_has(
        &user.session("project").start().notices,
        "cerebrum.md has not changed for 9 days",
    );
}

#[test]
fn an_unreadable_cerebrum_does_not_cost_the_header() {
    let user = user_of("kennisbank");
    user.write("Claude/.wolf/cerebrum.md", b"- caf\xe9\n");
    assert_has(&user.session("project").start().notices, "cerebrum.md");
    assert_eq!(headers(&user), 1);
}

#[test]
fn a_projects_own_lessons_count_too() {
    let user = user_of("default");
    user.write("vault/cerebrum.md", "- One\n");
    user.age("vault/cerebrum.md", 9);
    user.write("vault/projects/project/lessons.md", "- Two\n- Three\n");
    user.session("project").start().assert_silent();
    assert_has(&user.session("other").start().notices, "only 1 entry");
}
