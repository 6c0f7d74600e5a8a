//! Joins a component's imports to the host, or says which one we lack.

use super::guest::Guest;
use super::newer::{self, OURS};
use crate::sandbox::wit::{Plugin, PluginPre};
use anyhow::{Result, anyhow, bail};
use std::sync::OnceLock;
use wasmtime::Engine;
use wasmtime::component::{Component, HasSelf, Linker};

/// The packages that `wasmtime_wasi` provides. With an empty context they reach nothing.
const WASI: [&str; 6] = [
    "wasi:cli/",
    "wasi:clocks/",
    "wasi:filesystem/",
    "wasi:io/",
    "wasi:random/",
    "wasi:sockets/",
];

/// A linker without WASI and one with it. Defining WASI takes longer than running a small plugin, so
/// it is done only for a plugin that imports it.
#[derive(Default)]
pub struct Linkers([OnceLock<Linker<Guest>>; 2]);

impl Linkers {
    pub fn link(&self, engine: &Engine, component: &Component) -> Result<PluginPre<Guest>> {
        let mut needs_wasi = false;
        for (name, _) in component.component_type().imports(engine) {
            needs_wasi |= name.starts_with("wasi:");
            if name.starts_with("wasi:http/") {
                bail!(
                    "it imports `{name}`, and plugins have no network; with jco, add `--disable http fetch-event`"
                );
            }
            // The world's `use` of a type shows as an import of that name.
            if name != "event"
                && !name.starts_with(OURS)
                && !WASI.iter().any(|package| name.starts_with(package))
            {
                bail!("it imports `{name}`, which vaulthook does not provide");
            }
        }
        let linker = self.0[usize::from(needs_wasi)]
            .get_or_init(|| define(engine, needs_wasi).expect("no name is defined twice"));
        let linked = linker.instantiate_pre(component);
        let linked = linked.map_err(|error| {
            let lacking = newer::lacking(linker, component);
            lacking.unwrap_or(anyhow!(
                "it needs a newer vaulthook, or other WIT: {error:#}"
            ))
        })?;
        PluginPre::new(linked).map_err(|error| anyhow!("it is no vaulthook plugin: {error:#}"))
    }
}

fn define(engine: &Engine, with_wasi: bool) -> wasmtime::Result<Linker<Guest>> {
    let mut linker = Linker::new(engine);
    Plugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |guest| guest)?;
    if with_wasi {
        wasmtime_wasi::p2::add_to_linker_sync(&mut linker)?;
    }
    Ok(linker)
}
