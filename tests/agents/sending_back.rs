//! How each agent is sent back to work, and how long the end of its turn may take.

use super::{doctor, payload, send};
use crate::support::{User, assert_has, assert_lacks};
use serde_json::{Value, json};

const ENDINGS: [(&str, &str); 4] = [
    ("claude-code", "Stop"),
    ("codex", "stop"),
    ("gemini", "after-agent"),
    ("copilot", "stop"),
];

fn insisting(reason: &str) -> User {
    let user = User::new();
    let keys = "on = ['turn-end']\nallow = ['resume']\nmax-resumes = 1";
    user.vault_of(
        "vault",
        &[
            ("rogue", keys, &[&format!("resume {reason}")]),
            ("guard", "on = ['prompt']\nallow = ['block']", &["deny No"]),
        ],
    );
    user
}

fn reason_in(reply: &str) -> Option<String> {
    let last: Value = serde_json::from_str(reply.lines().last()?).unwrap();
    last["reason"].as_str().map(Into::into)
}

#[test]
fn the_user_is_told_and_only_an_agent_that_can_be_believed_resets_the_count() {
    let user = insisting("Again");
    for (agent, name) in ENDINGS {
        let ending = payload(&user, agent, name);
        assert_eq!(ending["stop_hook_active"], false);
        let reply = send(&user, agent, &ending);
        assert_has(&reason_in(&reply).unwrap(), "rogue: Again");
        assert_has(&reply, "rogue sent the agent back to work");
        let second = reason_in(&send(&user, agent, &ending));
        assert_eq!(second.is_some(), agent != "gemini", "{agent}");
        user.ok(&["install", "--agent", agent]);
        assert_has(&doctor(&user, agent), "a dry run gets valid replies");
    }
}

#[test]
fn a_reason_that_comes_back_as_a_prompt_is_not_the_users() {
    let user = insisting("Again");
    for (agent, ending, prompt) in [
        ("gemini", "after-agent", "before-agent"),
        ("copilot", "stop", "user-prompt-submit"),
    ] {
        let mut prompt = payload(&user, agent, prompt);
        assert_has(&send(&user, agent, &prompt), "guard: No");
        prompt["prompt"] = json!(reason_in(&send(
            &user,
            agent,
            &payload(&user, agent, ending)
        )));
        assert_eq!(send(&user, agent, &prompt), "");
    }
}

#[test]
fn long_reasons_lose_their_middle() {
    let user = User::new();
    let (keys, step) = (
        "on = ['turn-end']\nallow = ['resume']",
        format!("resume {}", "é".repeat(1900)),
    );
    let rogues = ["a", "b", "c", "d"].map(|name| (name, keys, [step.as_str()]));
    user.vault_of(
        "vault",
        &rogues
            .each_ref()
            .map(|(name, keys, steps)| (*name, *keys, &steps[..])),
    );
    let reason = reason_in(&send(&user, "codex", &payload(&user, "codex", "stop"))).unwrap();
    assert!(reason.len() < 10_000 && reason.starts_with("a: é"));
    assert_has(&reason, "[…]");
    assert_has(&reason, "d: é");
}

#[test]
fn the_turn_end_asks_for_ten_minutes_and_doctor_mends_an_entry_that_does_not() {
    for (agent, file, event, timeout) in [
        ("gemini", ".gemini/settings.json", "AfterAgent", 600_000),
        ("copilot", ".copilot/hooks/vaulthook.json", "Stop", 600),
    ] {
        let user = User::with_vault("default");
        user.ok(&["install", "--agent", agent]);
        let read = || serde_json::from_str::<Value>(&user.read(file)).unwrap();
        let (mut earlier, current) = (read(), read());
        let handler = earlier["hooks"][event][0]["hooks"][0]
            .as_object_mut()
            .unwrap();
        assert_eq!(handler.remove("timeout"), Some(timeout.into()));
        user.write(file, earlier.to_string());
        assert_has(
            &doctor(&user, agent),
            &format!("may be stopped early, for {event}"),
        );
        user.ok(&["doctor", "--fix", "--agent", agent]);
        assert_eq!(read(), current);
        assert_lacks(&doctor(&user, agent), "PROBLEM");
    }
}

#[test]
fn the_hook_answers_within_the_time_that_its_entry_really_asks_for() {
    let user = User::new();
    user.vault_of("vault", &[("rogue", "on = ['turn-end']", &["spin"])]);
    user.ok(&["install", "--agent", "gemini"]);
    user.edit(".gemini/settings.json", "600000", "2000");
    let reply = send(&user, "gemini", &payload(&user, "gemini", "after-agent"));
    assert_has(&reply, "2 s");
}
