//! A desktop notice when the agent waits for the user, or ends a long turn. A notice may show on a
//! locked screen, so it holds nothing of the conversation.

use serde::Deserialize;
use vaulthook_sdk::state::{self, Lifetime::Session};
use vaulthook_sdk::{Event, Kind, Result, reply};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

/// When the turn began, in seconds since 1970.
const BEGAN: &str = "began";
/// Set once the user has been told that the turn is over.
const TOLD: &str = "told";

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Settings {
    long_turn_seconds: u64,
    when_idle: bool,
}

#[derive(Deserialize)]
struct Wait {
    reason: String,
}

fn handle(event: Event) -> Result {
    let settings: Settings = vaulthook_sdk::settings()?;
    match event.kind {
        Kind::Prompt(_) => {
            state::set(Session, BEGAN, &notes::time::now().to_string())?;
            state::remove(Session, TOLD);
        }
        // A user who has interrupted the agent is there already.
        Kind::TurnEnd(how) if matches!(&*how, "completed" | "failed") => {
            let began = state::get(Session, BEGAN).and_then(|it| it.parse().ok());
            let seconds = began.map(|began| notes::time::now().saturating_sub(began));
            if let Some(seconds) = seconds.filter(|it| *it >= settings.long_turn_seconds) {
                let verb = if how == "failed" {
                    "stopped with an error"
                } else {
                    "finished"
                };
                tell_of_end(&format!("The agent {verb} after {}.", duration(seconds)))?;
            }
        }
        Kind::Other(later) if later.name == "needs-input" => {
            match &*later.parse::<Wait>()?.reason {
                "permission" => reply::alert("The agent needs your permission.")?,
                "question" => reply::alert("The agent has a question.")?,
                "idle" if !settings.when_idle || state::get(Session, TOLD).is_some() => {}
                "idle" => tell_of_end("The agent is waiting for you.")?,
                _ => reply::alert("The agent is waiting for you.")?,
            }
        }
        _ => {}
    }
    Ok(())
}

fn tell_of_end(text: &str) -> Result {
    state::set(Session, TOLD, "")?;
    Ok(reply::alert(text)?)
}

fn duration(seconds: u64) -> String {
    match seconds {
        0..120 => format!("{seconds} s"),
        _ => format!("{} min", seconds / 60),
    }
}
