//! Keeps the notes that a path with `{project}` finds from another project of the same name.

use notes::links::key;
use notes::project;
use notes::template::fill;
use vaulthook_sdk::state::{self, Lifetime};
use vaulthook_sdk::{Error, reply, vault};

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
    Ok(alike.filter(|path| allows(path, name)).collect())
}

/// Whether a note that is filed under the project's name is its own. The user is told once if not.
pub fn allows(path: &str, name: &str) -> bool {
    let is_own = project::is_own(path, name).unwrap_or(false);
    let id = vaulthook_sdk::project::id().unwrap_or_default();
    let told = format!("told {:x}", notes::hash(&format!("{name} {id}")));
    if !is_own && state::get(Lifetime::Vault, &told).is_none() {
        let _ = state::set(Lifetime::Vault, &told, "");
        reply::notify(&format!(
            "{path} belongs to another project called {name}, and is not given here. A note is given here if its frontmatter has `repo: {id}`"
        ));
    }
    is_own
}
