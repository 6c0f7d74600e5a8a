//! Does ahead of time what would cost every event: hashing the bundled plugins, and linking.

use sha2::{Digest, Sha256};
use std::{env, fmt::Write, fs, path::PathBuf};

const STACK_BYTES: usize = 8 << 20;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // These are embedded as whole folders, which the compiler does not watch.
    for folder in ["host/bundled", "host/presets", "host/templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let target = env::var("TARGET")?;
    // With the unwinder linked in, every event has one shared library less to load.
    if target.ends_with("linux-gnu") && env::var("PROFILE")? == "release" {
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-l:libgcc_eh.a,--pop-state"
        );
    }
    // Windows gives the main thread an eighth of the stack that the other systems do.
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    } else if target.contains("windows") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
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
