//! The folder or pattern of a route or an ignore rule, and the places that it covers.

use crate::files;
use crate::system::paths::portable;
use crate::vault::Exclusion;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Rule<'a> {
    /// The folder or pattern as it is stored.
    pub name: &'a Path,
    /// That name, and wherever links lead it now: people move a folder and leave a link behind.
    spellings: Vec<PathBuf>,
}

impl<'a> Rule<'a> {
    pub fn new(name: &'a Path) -> Self {
        let mut spellings = vec![name.to_owned(), files::resolve(name)];
        spellings.dedup();
        if is_pattern(name) {
            let links = matches_on_disk(name).into_iter();
            spellings.extend(links.map(|path| files::resolve(&path)));
        }
        Self { name, spellings }
    }

    /// A rule that follows no links. Vaults get these, since a vault that has moved needs approval.
    pub fn exact(name: &'a Path) -> Self {
        let spellings = vec![name.to_owned()];
        Self { name, spellings }
    }

    /// How many folders above the place the rule applies, if it covers the place.
    pub fn steps_above(&self, place: &Path) -> Option<usize> {
        let depth = |path: &Path| path.components().count();
        let steps = |spelling: &PathBuf| match is_pattern(spelling) {
            true => Exclusion::new(&portable(spelling)).steps_above(&portable(place)),
            false => files::is_within(place, spelling).then(|| depth(place) - depth(spelling)),
        };
        let steps = self.spellings.iter().filter_map(steps).min();
        steps.filter(|_| place.is_absolute())
    }

    pub fn covers(&self, place: &Path) -> bool {
        self.steps_above(place).is_some()
    }
}

pub fn is_pattern(rule: &Path) -> bool {
    rule.as_os_str().as_encoded_bytes().contains(&b'*')
}

/// The paths that the pattern matches now and that go through a link. `**` is not searched.
fn matches_on_disk(pattern: &Path) -> Vec<PathBuf> {
    let pattern = match pattern.ends_with("**") {
        true => &pattern.with_file_name("*"),
        false => pattern,
    };
    let mut found = vec![PathBuf::new()];
    for part in pattern {
        if part == "**" {
            return Vec::new();
        }
        if !is_pattern(part.as_ref()) {
            found.iter_mut().for_each(|path| path.push(part));
            continue;
        }
        let wanted = Exclusion::new(&part.to_string_lossy());
        let entries = found.iter().flat_map(fs::read_dir).flatten().flatten();
        let fits = |name: &str| wanted.steps_above(name).is_some();
        let entries = entries.filter(|entry| fits(&entry.file_name().to_string_lossy()));
        found = entries.map(|entry| entry.path()).collect();
    }
    found.retain(|path| path.ancestors().any(Path::is_symlink));
    found
}
