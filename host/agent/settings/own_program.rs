//! Where vaulthook's own executable is, and a path to it that will still work next month.

use super::programs::{on_path, output_of};
use crate::files;
use crate::system::IS_WINDOWS;
use crate::system::paths::with_slashes;
use crate::system::process::executable;
use anyhow::{Context, Result};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

const NAME: &str = "vaulthook";
/// The hidden subcommand that prints the executable's path, and so shows where a shim leads.
const WHICH: &str = "which";

pub fn own_path() -> Result<PathBuf> {
    let path = std::env::current_exe().context("cannot find the vaulthook executable")?;
    Ok(files::resolve(&path))
}

/// Whether a file has our name on any system, as settings may be synced from another.
pub fn has_our_name(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default();
    name == NAME || name.eq_ignore_ascii_case("vaulthook.exe")
}

/// Whether starting this file starts the running executable: through a link or a shim, or as a copy.
pub fn leads_to_us(program: &Path) -> bool {
    own_path().is_ok_and(|own| {
        let is_shim =
            || output_of(program, WHICH).is_some_and(|it| Path::new(it.trim_end()) == own);
        files::resolve(program) == own
            || (has_our_name(program) && (is_copy(program, &own) || is_shim()))
    })
}

/// Whether the path is one that the next upgrade, or the next login, will take away.
pub fn names_a_version(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    let is_dotted = |part: &[u8]| matches!(part, [b'0'..=b'9', b'.', b'0'..=b'9']);
    let is_serial = |part: &[u8]| part.iter().all(u8::is_ascii_digit);
    path.starts_with("/nix/store")
        || bytes.windows(3).any(is_dotted)
        || bytes.windows(10).any(is_serial)
}

/// The path to give to agents. If no place of the program will last, it is copied below `data`.
pub(super) fn lasting_path(data: &Path) -> Result<PathBuf> {
    let own = own_path()?;
    if is_in_package_cache(&own) {
        return copy_below(data, &own);
    }
    // npm's own command for the package starts Node.js first, which takes longer than any event.
    let link = (!is_from_npm(&own)).then(|| managers_link(&own));
    match link.flatten() {
        Some(link) => Ok(link),
        // Elsewhere, the hook's command falls back on PATH once this version is gone.
        None if IS_WINDOWS && names_a_version(&own) => copy_below(data, &own),
        None => Ok(own),
    }
}

/// Package and version managers keep a link or a shim in one place, and change what it leads to.
/// It is on PATH, or else in a folder of the manager's own, above the version's.
fn managers_link(own: &Path) -> Option<PathBuf> {
    let places = "shims bin latest/bin latest current/bin current".split(' ');
    let above = own.ancestors().skip(1).filter(|_| names_a_version(own));
    let managed = above.flat_map(|folder| places.clone().map(|it| folder.join(it).join(NAME)));
    let mut links = on_path(NAME).chain(managed.filter_map(|it| executable(&it)));
    // A copy that happens to be equal today is not upgraded together with this program.
    let is_link = |path: &Path| files::resolve(path) == own || !is_copy(path, own);
    links.find(|path| !names_a_version(path) && is_link(path) && leads_to_us(path))
}

fn is_from_npm(program: &Path) -> bool {
    program.iter().any(|name| name == "node_modules")
}

/// Whether `uvx`, `pipx run`, `npx` or the like has unpacked the program in a folder that it clears.
fn is_in_package_cache(program: &Path) -> bool {
    let environment = program.ancestors().nth(2);
    let is_from_wheel = environment.is_some_and(|it| it.join("pyvenv.cfg").exists());
    let is_cache = |name: String| {
        ["cache", "caches", "_npx", "dlx"].contains(&name.trim_start_matches('.'))
            || ["archive-v", "bunx-"].iter().any(|it| name.starts_with(it))
    };
    (is_from_wheel || is_from_npm(program)) && program.iter().map(crate::text::folded).any(is_cache)
}

fn copy_below(data: &Path, own: &Path) -> Result<PathBuf> {
    let copy = data.join("bin").join(format!("{NAME}{EXE_SUFFIX}"));
    if is_copy(&copy, own) {
        return Ok(copy);
    }
    let failed = || format!("cannot read {}", with_slashes(own));
    let (bytes, metadata) = (fs::read(own), fs::metadata(own).with_context(failed)?);
    files::write_atomically(&copy, &bytes.with_context(failed)?, |file| {
        file.set_permissions(metadata.permissions())?;
        file.sync_all()?;
        // Windows does not replace a running program, such as an MCP server, but lets it be renamed.
        if IS_WINDOWS {
            let _ = fs::rename(&copy, copy.with_extension("old"));
        }
        Ok(())
    })?;
    Ok(copy)
}

fn is_copy(file: &Path, original: &Path) -> bool {
    let size = |path: &Path| path.metadata().ok().map(|it| it.len());
    size(file) == size(original) && fs::read(file).ok() == fs::read(original).ok()
}
