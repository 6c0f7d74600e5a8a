//! Paths and files that the host handles by its own authority. Plugins go through `vault`.

use crate::system::{disk, paths};
use crate::text::folded;
use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

pub use disk::create_private_folder as create_private;
pub use paths::quoted;

pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// A safe file name that stands for these strings.
pub fn name_for(parts: &[&str]) -> String {
    sha256(parts.join("\0").as_bytes())[..32].to_owned()
}

/// A safe file name that stands for a vault's folder.
pub fn name_for_vault(vault: &Path) -> String {
    name_for(&[&vault.to_string_lossy()])
}

/// A text file's content, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    match disk::once_released(|| fs::read_to_string(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => {
            Err(error).with_context(|| format!("cannot read {}", paths::with_slashes(path)))
        }
        Ok(text) => Ok(Some(text)),
    }
}

/// Replaces a file that must not be lost, atomically. A link to it and its permissions stay.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let target = resolve(&fs::read_link(path).map_or(path.into(), |to| path.with_file_name(to)));
    write_atomically(&target, content, |file| {
        if let Ok(old) = fs::metadata(&target) {
            if old.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            file.set_permissions(old.permissions())?;
        }
        disk::sync(file)
    })
}

/// Replaces a file that is only a cache: atomically, but without waiting for the disk.
pub fn replace_cached(path: &Path, content: &[u8]) -> Result<()> {
    write_atomically(path, content, |_| Ok(()))
}

/// Writes a temporary file, calls `finish` on it, and renames it. New files and folders are private.
pub fn write_atomically(
    path: &Path,
    content: &[u8],
    finish: impl FnOnce(&fs::File) -> io::Result<()>,
) -> Result<()> {
    let write = || {
        let folder = path.parent().unwrap_or(path);
        create_private(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.as_file_mut().write_all(content)?;
        finish(file.as_file())?;
        let mut temporary = Some(file.into_temp_path());
        disk::once_released(|| {
            let moved = temporary.take().map_or(Ok(()), |it| it.persist(path));
            moved.map_err(|failure| {
                temporary = Some(failure.path);
                failure.error
            })
        })
    };
    write().with_context(|| format!("cannot write {}", paths::with_slashes(path)))
}

pub fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).with_context(|| format!("cannot remove {}", paths::with_slashes(path)))
}

/// The paths in a folder, sorted. A folder that cannot be read has none.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The absolute path, with links resolved in the part of it that exists.
pub fn resolve(path: &Path) -> PathBuf {
    // A user may copy a path from a note, where it is portable.
    let path = path.to_str().map_or_else(|| path.into(), paths::native);
    let path = std::path::absolute(&path).unwrap_or(path);
    let existing = path.ancestors().find_map(|above| {
        let below = path.strip_prefix(above).ok()?;
        Some(disk::real_path(above).ok()?.join(below))
    });
    normalize(&existing.unwrap_or(path))
}

/// [`resolve`] for a path that is likely below `resolved`, with no link on the way: that case
/// takes only a system call or two.
pub fn resolve_near(resolved: &Path, path: &Path) -> PathBuf {
    let Ok(below) = path.strip_prefix(resolved) else {
        return resolve(path);
    };
    let mut walked = resolved.to_owned();
    for part in below.components() {
        walked.push(part);
        let is_alias = paths::fault_of_name(&part.as_os_str().to_string_lossy()).is_some();
        if part == Component::ParentDir || is_alias || walked.is_symlink() {
            return resolve(path);
        }
    }
    walked
}

/// The path with a leading `~` replaced by the home folder.
pub fn from_home(path: &Path, home: &Path) -> PathBuf {
    (path.strip_prefix("~")).map_or_else(|_| path.into(), |below| home.join(below))
}

/// The path without `.` and `..`, by its spelling alone.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(normal.pop()),
            Component::CurDir => {}
            part => normal.push(part),
        }
    }
    normal
}

/// Whether `path` is `folder` or below it, as this system's usual file system sees names.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    path.starts_with(folder)
        || (paths::IGNORES_CASE && Path::new(&folded(path)).starts_with(folded(folder)))
}

/// Opens one of our own files, and creates it and its folder, both private, if need be.
pub fn open_for_appending(path: &Path) -> io::Result<fs::File> {
    in_new_folder(path, || {
        disk::private_file().append(true).create(true).open(path)
    })
}

/// Locks one of our own files, which is created if need be; `None` if another has it locked.
pub fn try_lock(path: &Path) -> io::Result<Option<fs::File>> {
    in_new_folder(path, || disk::try_lock(path))
}

/// Creates the file's folder only if opening fails, as it is nearly always there.
fn in_new_folder<T>(path: &Path, open: impl Fn() -> io::Result<T>) -> io::Result<T> {
    open().or_else(|_| create_private(path.parent().unwrap_or(path)).and_then(|()| open()))
}

/// A cache file's JSON. One that is missing or damaged is as good as none.
pub fn read_cached<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// How long ago a file last changed.
pub fn age(path: &Path) -> Option<std::time::Duration> {
    let modified = fs::metadata(path).ok()?.modified().ok()?;
    Some(modified.elapsed().unwrap_or_default())
}

/// A path as people write it.
pub fn show(path: &Path, home: &Path) -> String {
    crate::text::one_line(&paths::with_slashes(&with_tilde(path, home)), 1000)
}

/// The reverse of [`from_home`].
pub fn with_tilde(path: &Path, home: &Path) -> PathBuf {
    let short = path.strip_prefix(home).map(|it| Path::new("~").join(it));
    short
        .as_deref()
        .unwrap_or(path)
        .components()
        .as_path()
        .into()
}
