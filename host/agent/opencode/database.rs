//! OpenCode's SQLite database, which holds all conversations and also the user's credentials. It is
//! opened read-only, and only the tables `session`, `message` and `part` can be read.

use super::transcript;
use crate::agent::folder_from;
use crate::files;
use crate::system::paths::with_slashes;
use crate::transcript::{Past, Transcript};
use anyhow::{Context, Result};
use jiff::Timestamp;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{Connection, OpenFlags, OptionalExtension};
use serde_json::json;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

pub fn folder(home: &Path) -> PathBuf {
    (folder_from("XDG_DATA_HOME").unwrap_or_else(|| home.join(".local/share"))).join("opencode")
}

/// The database that the user has named, if any.
pub fn chosen(home: &Path) -> Option<PathBuf> {
    folder_from("OPENCODE_DB").map(|name| folder(home).join(name))
}

/// Each release channel has a database of its own, such as `opencode-dev.db`.
pub fn all(home: &Path) -> Vec<PathBuf> {
    let mut usual = files::list(&folder(home));
    usual.retain(|it| has_usual_name(it));
    chosen(home).into_iter().chain(usual).collect()
}

pub fn has_usual_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("opencode") && name.ends_with(".db")
}

/// The conversation with this id, in the given database or else in whichever has it.
pub fn conversation(id: String, database: Option<PathBuf>) -> Transcript {
    Transcript::deferred(move || {
        for path in database.clone().map_or_else(own_databases, |it| vec![it]) {
            let lines = open(&path).and_then(|database| lines(&database, &id));
            let in_file = |error| io::Error::other(format!("{}: {error}", with_slashes(&path)));
            if let Some(lines) = lines.map_err(in_file)? {
                return Ok(Transcript::in_memory(lines.into(), &transcript::FORMAT));
            }
        }
        Err(io::Error::new(
            io::ErrorKind::NotFound,
            "OpenCode's database does not have it",
        ))
    })
}

/// A subagent's session is read as part of the one that started it.
pub fn read_history(path: &Path, each: &mut dyn FnMut(Result<Past>)) -> Result<bool> {
    let mut start = Vec::new();
    fs::File::open(path)?.take(15).read_to_end(&mut start)?;
    if start != b"SQLite format 3" {
        return Ok(false);
    }
    let past = |row: &rusqlite::Row| {
        let id: String = row.get(0)?;
        Ok(Past {
            opened: Some(row.get::<_, String>(1)?.into()).filter(|it: &PathBuf| it.is_absolute()),
            changed: Timestamp::from_millisecond(row.get(2)?).ok(),
            transcript: conversation(id.clone(), Some(path.into())),
            id,
        })
    };
    // The list is read first, so that OpenCode is not kept from tidying its log meanwhile.
    let query = "SELECT id, directory, time_updated FROM session WHERE parent_id IS NULL ORDER BY time_updated";
    let all = open(path).and_then(|it| Ok(Vec::from_iter(it.prepare(query)?.query_map([], past)?)));
    for past in all.context("it is damaged, or not a database of OpenCode's")? {
        each(past.map_err(Into::into));
    }
    Ok(true)
}

/// The other sessions that have a message with exactly the time of this session's first message. A
/// fork's messages have new ids, but keep their times.
pub fn with_same_start(id: &str) -> Option<Vec<String>> {
    let query =
        "SELECT DISTINCT session_id FROM message WHERE session_id != ?1 AND time_created = ?2";
    let mut sessions = Vec::new();
    for path in own_databases() {
        let database = open(&path).ok()?;
        let first = "SELECT min(time_created) FROM message WHERE session_id = ?";
        if let Some(time) = database
            .query_one(first, [id], |row| row.get::<_, Option<i64>>(0))
            .ok()?
        {
            let mut statement = database.prepare(query).ok()?;
            sessions.extend(
                statement
                    .query_map((id, time), |row| row.get::<_, String>(0))
                    .ok()?
                    .flatten(),
            );
        }
    }
    Some(sessions)
}

fn own_databases() -> Vec<PathBuf> {
    env::home_dir().map(|home| all(&home)).unwrap_or_default()
}

pub(super) fn open(path: &Path) -> rusqlite::Result<Connection> {
    let mut database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    database.authorizer(Some(|asked: AuthContext| match asked.action {
        AuthAction::Read {
            table_name: "session" | "message" | "part",
            ..
        } => Authorization::Allow,
        AuthAction::Read { .. } => Authorization::Deny,
        _ => Authorization::Allow,
    }))?;
    Ok(database)
}

struct Message {
    id: String,
    /// The id of its session, unless that is the conversation's own.
    subagent: Option<String>,
    json: String,
}

/// A line for each message of the session and of its subagents, in the order of time, and then one
/// for the session itself. `None` if there is no such session.
fn lines(database: &Connection, id: &str) -> rusqlite::Result<Option<String>> {
    const MESSAGES: &str = "
        WITH RECURSIVE family(id) AS (
            SELECT ?1 UNION SELECT session.id FROM session, family WHERE parent_id = family.id)
        SELECT id, nullif(session_id, ?1), data FROM message
        WHERE session_id IN (SELECT id FROM family) ORDER BY time_created, id";
    let _snapshot = database.unchecked_transaction()?;
    let session = "SELECT title, directory, permission FROM session WHERE id = ?";
    let session = database.query_one(session, [id], |row| {
        <(String, String, Option<String>)>::try_from(row)
    });
    let Some((title, folder, permission)) = session.optional()? else {
        return Ok(None);
    };
    let mut parts = database.prepare("SELECT data FROM part WHERE message_id = ? ORDER BY id")?;
    let mut messages = database.prepare(MESSAGES)?;
    let messages = messages.query_map([id], |row| {
        let (id, subagent, json) = row.try_into()?;
        Ok(Message { id, subagent, json })
    })?;
    let mut messages = messages.collect::<Result<Vec<_>, _>>()?;
    drop_unfinished(&mut messages);
    let is_scripted = transcript::is_scripted(&permission.unwrap_or_default());
    let mut lines = String::new();
    for Message { id, subagent, json } in messages {
        let parts = parts.query_map([&id], |row| row.get(0))?;
        let parts = parts.collect::<Result<Vec<String>, _>>()?.join(",");
        let (id, subagent, folder) = (json!(id), json!(subagent), json!(folder));
        let line = format!(
            r#"{{"id":{id},"subagent":{subagent},"folder":{folder},"is_scripted":{is_scripted},"message":{json},"parts":[{parts}]}}"#
        );
        lines.extend([&line.replace('\n', " "), "\n"]);
    }
    let session = json!({"title": title, "is_scripted": is_scripted});
    lines.extend([&session.to_string(), "\n"]);
    Ok(Some(lines))
}

/// An entry must never change once it is given, so the conversation ends before an answer that is
/// still being written. An unfinished answer that a later one follows was cut off by a crash, and
/// stays as it is.
fn drop_unfinished(messages: &mut Vec<Message>) {
    let own = (messages.iter().enumerate()).filter(|(_, it)| it.subagent.is_none());
    let mut answers =
        own.filter_map(|(index, it)| Some((index, transcript::is_finished_answer(&it.json)?)));
    if let Some((index, false)) = answers.next_back() {
        messages.truncate(index);
    }
}
