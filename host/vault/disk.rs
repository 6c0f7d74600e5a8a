//! Opens folders and files one name at a time, so that no link is ever followed.

use crate::system::disk::{EVICTED, once_released};
use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata, OpenOptions};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// The folder `relative` below `root`; `""` is the root itself.
pub fn open_folder(root: &Path, relative: &str, create: bool) -> io::Result<Dir> {
    let mut folder = Dir::open_ambient_dir(root, ambient_authority())?;
    for name in relative.split('/').filter(|name| !name.is_empty()) {
        if create
            && let Err(error) = folder.create_dir(name)
            && error.kind() != ErrorKind::AlreadyExists
        {
            return Err(error);
        }
        let opened = folder.open_dir_nofollow(name);
        folder = opened.map_err(|error| explain(&folder, name, error))?;
    }
    Ok(folder)
}

pub fn open_file(folder: &Dir, name: &str) -> io::Result<(File, Metadata)> {
    // Without `nonblock`, opening a FIFO would wait for a writer.
    let mut options = OpenOptions::new();
    options.read(true).follow(FollowSymlinks::No).nonblock(true);
    let opened = once_released(|| match folder.open_with(name, &options) {
        // Windows refuses to open a folder in the same words as a file that is in use.
        Err(error)
            if error.kind() == ErrorKind::PermissionDenied
                && folder.symlink_metadata(name).is_ok_and(|it| it.is_dir()) =>
        {
            Err(no_file())
        }
        opened => opened,
    });
    let file = opened.map_err(|error| explain(folder, name, error))?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(no_file());
    }
    Ok((file.into_std(), metadata))
}

fn no_file() -> io::Error {
    refusal("it is not a regular file")
}

pub fn evicted() -> io::Error {
    io::Error::other(EVICTED)
}

/// The kind `Unsupported` tells what we refuse from what the system refuses.
fn refusal(reason: &str) -> io::Error {
    io::Error::new(ErrorKind::Unsupported, reason)
}

/// The error for a name that could not be opened, with its real cause where we know a better one.
fn explain(folder: &Dir, name: &str, error: io::Error) -> io::Error {
    // Older macOS puts a placeholder in the place of an evicted note. If that passed for no note,
    // a plugin would write a second one.
    let has_placeholder = || folder.symlink_metadata(format!(".{name}.icloud")).is_ok();
    let is_link = || (folder.symlink_metadata(name)).is_ok_and(|it| it.is_symlink());
    match error.kind() {
        ErrorKind::NotFound if has_placeholder() => evicted(),
        ErrorKind::NotFound => error,
        _ if is_link() => symbolic_link(name),
        _ => error,
    }
}

pub fn symbolic_link(name: &str) -> io::Error {
    refusal(&format!(
        "`{name}` is a symbolic link; use a mount to reach another folder"
    ))
}
