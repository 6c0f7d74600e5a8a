//! Tells one version of a file from the next, whoever changed it and how.

use crate::system::disk;
use cap_std::fs::{Dir, Metadata};
use jiff::Timestamp;
use std::path::Path;

/// See [`disk::version`] for the numbers.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
pub struct Stamp([i64; 6]);

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        Self(disk::version(file))
    }

    /// The stamp of what the path leads to, if there is such a file or folder.
    pub fn at(path: &Path) -> Option<Self> {
        disk::version_at(path).ok().map(Self)
    }

    /// [`Self::at`] in the form that can be compared with a stamp from [`Self::of`].
    pub fn as_listed_at(path: &Path) -> Option<Self> {
        disk::metadata(path).ok().as_ref().map(Self::of)
    }

    /// A stamp that changes whenever a name in the folder does. There is none if that is not sure: on
    /// a disk of an unknown kind, or so soon after a change that the next could get the same time.
    pub fn of_names_in(folder: &Dir) -> Option<Self> {
        let stamp = Self::of(&folder.dir_metadata().ok()?);
        let is_settled = Timestamp::now().as_second() > stamp.changed().as_second() + 1;
        (is_settled && disk::updates_folder_times(folder)).then_some(stamp)
    }

    /// The file's number on its disk, which stays the same when it is renamed.
    pub fn inode(self) -> u64 {
        self.0[0].cast_unsigned()
    }

    /// When the file was last written, as programs show and set it.
    pub fn modified(self) -> Timestamp {
        Timestamp::new(self.0[2], self.0[3] as i32).unwrap_or_default()
    }

    /// When the file last changed, even if a program has set its time back.
    pub fn changed(self) -> Timestamp {
        Timestamp::new(self.0[4], self.0[5] as i32).unwrap_or_default()
    }
}
