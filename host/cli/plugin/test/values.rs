//! The kinds of value that both a case and its events hold: paths, times and `$CASE`.

use crate::config::schema::Fault;
use crate::vault::{PROJECT_MOUNT, VaultPath};
use jiff::{Timestamp, ZonedDateTime, fmt::temporal::Pieces, tz::TimeZone};
use serde_json::Value;

/// Stands for the temporary folder, both in what a case gives and in what it expects.
pub const FOLDER: &str = "$CASE";

/// The value with `folder` for [`FOLDER`] in all of its texts.
pub fn expanded(value: &Value, folder: &str) -> Value {
    match value {
        Value::String(text) => text.replace(FOLDER, folder).into(),
        Value::Array(items) => items.iter().map(|item| expanded(item, folder)).collect(),
        Value::Object(fields) => (fields.iter())
            .map(|(key, value)| (key, expanded(value, folder)))
            .collect(),
        other => other.clone(),
    }
}

/// The text of a key, or `default` if the case leaves that key out.
pub fn text_or(value: &Value, default: &str) -> String {
    value.as_str().unwrap_or(default).to_owned()
}

/// A time that keeps the offset it was written with. The error is a sentence about the text.
pub fn time(text: &str) -> Result<ZonedDateTime, String> {
    let parse = || {
        let offset = Pieces::parse(text).ok()?.to_numeric_offset()?;
        let instant: Timestamp = text.parse().ok()?;
        Some(instant.to_zoned_datetime(TimeZone::fixed(offset)))
    };
    parse().ok_or_else(|| "expected a time with an offset, as in 2026-05-04T09:30:00+02:00".into())
}

/// Checks a table from paths to the files' texts.
pub fn check_paths(files: &Value) -> Result<(), Fault> {
    for (path, text) in files.as_object().into_iter().flatten() {
        let fault = match VaultPath::new(path) {
            Err(fault) => format!("the path {fault}"),
            Ok(_) if text.is_object() => r#"put the path in quotes, as in "todo.md""#.into(),
            Ok(_) if !text.is_string() => "expected the file's text".into(),
            Ok(path) if matches!(path.split().0, Some("" | "." | "..")) => {
                format!("expected a mount's name after `@`, such as `{PROJECT_MOUNT}`")
            }
            Ok(_) => continue,
        };
        return Err(Fault::new(fault).under(path));
    }
    Ok(())
}
