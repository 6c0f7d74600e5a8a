//! Works on paths as text, since a plugin cannot look at the files that a call names.

/// Where `path` leads from `folder`, without `.` or `..`.
pub fn join(folder: &str, path: &str) -> String {
    let is_absolute = path.starts_with(['/', '~']);
    let folder = if is_absolute { "" } else { folder };
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("/{}", parts.join("/"))
}

/// Whether the last parts of `path` are `tail`.
pub fn ends_with(path: &str, tail: &str) -> bool {
    let head = path.strip_suffix(tail.trim_start_matches("./").trim_start_matches(['~', '/']));
    head.is_some_and(|head| head.is_empty() || head.ends_with('/'))
}
