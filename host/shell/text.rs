//! Words and paths, as text.

/// Whether `word` is in `list`, whose words are separated by spaces.
pub fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Spells `C:\a` or `C:/a` as plugins see it on Windows: `/c/a`. Returns `None` for any other path.
pub fn from_drive(path: &str) -> Option<String> {
    let [drive, b':', b'/' | b'\\', ..] = path.as_bytes() else {
        return None;
    };
    let drive = char::from(drive.to_ascii_lowercase());
    (drive.is_ascii_lowercase()).then(|| format!("/{drive}{}", path[2..].replace('\\', "/")))
}

/// Where `path` leads from `folder`, without `.` or `..`. It starts with `/` or `~`.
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
    let root = if parts.first() == Some(&"~") { "" } else { "/" };
    format!("{root}{}", parts.join("/"))
}
