//! Keeps the notes that a path with `{project}` finds from another project of the same name.

use notes::links::key;
use notes::project;
use notes::template::fill;
use vaulthook_sdk::{Error, vault};

/// Whether the path's `{project}` picks one project's notes from those of all.
pub fn is_by_name(template: &str) -> bool {
    template.contains("{project}") && !template.starts_with("@project/")
}

/// This project's notes at a `note` path. Its folder may be in another letter case.
pub fn notes_at(template: &str, name: &str) -> Result<Vec<String>, Error> {
    let own = project::notes_at(template)?;
    if !own.is_empty() {
        return Ok(own);
    }
    let wanted = key(&fill(template, &[("project", name)]));
    let all = vault::find(&fill(template, &[("project", "*")]))?.into_iter();
    let alike = all.map(|file| file.path).filter(|path| key(path) == wanted);
    Ok(alike
        .filter(|path| project::check_own(path, name))
        .collect())
}
