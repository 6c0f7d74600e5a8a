//! Does ahead of time what would cost every event: hashing the bundled plugins, and linking.

use sha2::{Digest, Sha256};
use std::{env, fmt::Write, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // These are embedded as whole folders, which the compiler does not watch.
    for folder in ["host/bundled", "host/presets", "host/templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    for option in linker_options(&env::var("TARGET")?) {
        println!("cargo::rustc-link-arg-bins={option}");
    }
    let files = fs::read_dir("host/bundled")?.map(|entry| entry.map(|entry| entry.path()));
    let mut files = files.collect::<Result<Vec<_>, _>>()?;
    files.retain(|file| {
        file.extension()
            .is_some_and(|extension| extension == "wasm")
    });
    files.sort();
    let mut list = String::new();
    for file in files {
        let name = file.file_stem().unwrap_or_default();
        let hash = Sha256::digest(fs::read(&file)?);
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {file:?})"#);
        writeln!(
            list,
            r#"Bundled {{ name: {name:?}, sha256: "{hash:x}", bytes: include_bytes!({path}) }},"#
        )?;
    }
    fs::write(
        PathBuf::from(env::var("OUT_DIR")?).join("bundled.rs"),
        format!("&[{list}]"),
    )?;
    Ok(())
}

fn linker_options(target: &str) -> &'static [&'static str] {
    // At a fixed address, the program needs none of its pointers adjusted when it starts, which would
    // take a third of a small event. docs/security.md says what that gives up.
    const FIXED_ADDRESS: &str = "-no-pie";
    // With the unwinder linked in, there is one shared library less to load. zig does that by itself.
    const UNWINDER: &str = "-Wl,--push-state,--whole-archive,-l:libgcc_eh.a,--pop-state";
    let is_zig = env::var_os("CARGO_ZIGBUILD_TARGET").is_some();
    match target {
        _ if target.ends_with("linux-gnu") && is_zig => &[FIXED_ADDRESS],
        _ if target.ends_with("linux-gnu") => &[FIXED_ADDRESS, UNWINDER],
        // Windows gives the main thread an eighth of the stack that the other systems do.
        _ if target.ends_with("windows-msvc") => &["/STACK:8388608"],
        _ if target.ends_with("windows-gnu") => &["-Wl,--stack,8388608"],
        _ => &[],
    }
}
