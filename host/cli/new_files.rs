//! Creates a new vault's files: all of them or, as on a full disk, none.

use crate::system::disk;
use crate::system::paths::with_slashes;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Dropping it removes what it created, unless [`Self::keep`] was called.
#[derive(Default)]
pub struct NewFiles {
    /// Files and folders, oldest first.
    created: Vec<PathBuf>,
}

impl NewFiles {
    /// False if the file is already there. A kill leaves it whole or absent.
    pub fn write(&mut self, path: &Path, text: &str) -> Result<bool> {
        if path.symlink_metadata().is_ok() {
            return Ok(false);
        }
        let folder = path.parent().unwrap_or(path);
        let missing = folder.ancestors().take_while(|above| !above.exists());
        let missing: Vec<_> = missing.map(Path::to_owned).collect();
        self.created.extend(missing.into_iter().rev());
        let write = || {
            fs::create_dir_all(folder)?;
            // Unlike a usual temporary file, this one is as open to others as any new file.
            let mut file = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
            file.as_file_mut().write_all(text.as_bytes())?;
            disk::sync(file.as_file())?;
            io::Result::Ok(file.persist_noclobber(path)?)
        };
        write().with_context(|| format!("cannot write {}", with_slashes(path)))?;
        self.created.push(path.into());
        Ok(true)
    }

    pub fn keep(mut self) {
        self.created.clear();
    }
}

impl Drop for NewFiles {
    fn drop(&mut self) {
        for path in self.created.iter().rev() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
}

/// The text of a file with those of `lines` that it lacks; `None` if it lacks only comments.
pub fn with_lines(path: &Path, lines: &str) -> Result<Option<String>> {
    let own = crate::files::read(path)?.unwrap_or_default();
    let lacks = |line: &&str| own.lines().all(|it| it.trim() != *line);
    let missing = Vec::from_iter(lines.lines().filter(lacks));
    let end = if own.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = if own.is_empty() || own.ends_with('\n') {
        ""
    } else {
        end
    };
    let is_needed = missing.iter().any(|line| !line.starts_with('#'));
    Ok(is_needed.then(|| [&own, gap, &missing.join(end), end].concat()))
}
