//! Says what a plugin that was built for a newer vaulthook needs.

use super::guest::Guest;
use super::wit::PluginPre;
use crate::config::schema::Fault;
use crate::config::version;
use crate::text::one_line;
use anyhow::{Error, Result, anyhow};
use wasmtime::Engine;
use wasmtime::component::types::ComponentItem;
use wasmtime::component::{Component, Linker, LinkerInstance, ResourceType};

pub const OURS: &str = "vaulthook:plugin/";
const THIS: &str = env!("CARGO_PKG_VERSION");
/// How many of the missing functions are named.
const MAX_NAMED: usize = 5;

/// One of our interfaces, as a plugin imports it.
struct Import {
    interface: String,
    version: String,
    items: Vec<(String, ComponentItem)>,
}

/// The error for the functions that a plugin imports and `linker` lacks, if there are any.
pub fn lacking(linker: &Linker<Guest>, component: &Component) -> Option<Error> {
    let imports = imports(linker.engine(), component);
    let mut probe = linker.clone();
    let mut missing = Vec::new();
    for import in &imports {
        let name = format!("{OURS}{}@{}", import.interface, wit_version());
        let mut instance = probe.instance(&name).ok()?;
        for (name, item) in &import.items {
            // A linker cannot be asked what it has, but it refuses to define a name twice.
            if matches!(item, ComponentItem::ComponentFunc(_)) && stub(&mut instance, name).is_ok()
            {
                missing.push(format!("`{}.{name}`", import.interface));
            }
        }
    }
    let built_for = built_for(&imports)?;
    if missing.is_empty() {
        return is_newer(built_for).then(|| anyhow!(needs_newer(built_for)));
    }
    let more = if missing.len() > MAX_NAMED {
        " and more"
    } else {
        ""
    };
    missing.truncate(MAX_NAMED);
    let missing = one_line(&missing.join(", "), 400) + more;
    Some(anyhow!("{}, without {missing}", needs_newer(built_for)))
}

/// The error for a fault in a manifest. An event, grant or key that we do not know may be a newer one.
pub fn explain(engine: &Engine, component: &Component, fault: Fault) -> Error {
    let imports = imports(engine, component);
    let is_unknown = fault.message.starts_with("unknown ");
    let context = match built_for(&imports).filter(|it| is_newer(it)) {
        Some(built_for) if is_unknown => needs_newer(built_for),
        None if is_unknown => {
            format!("its manifest is wrong, or needs a newer vaulthook than {THIS}")
        }
        _ => "its manifest is wrong".into(),
    };
    Error::new(fault).context(context)
}

/// Links a plugin well enough to ask for its manifest: to WASI, and to a trap for each function of ours.
pub fn link_to_stubs(engine: &Engine, component: &Component) -> Result<PluginPre<Guest>> {
    let mut linker = Linker::new(engine);
    wasmtime_wasi::p2::add_to_linker_sync(&mut linker)?;
    for import in imports(engine, component) {
        let name = format!("{OURS}{}@{}", import.interface, import.version);
        let mut instance = linker.instance(&name)?;
        for (name, item) in &import.items {
            match item {
                ComponentItem::ComponentFunc(_) => stub(&mut instance, name)?,
                ComponentItem::Resource(_) => {
                    instance.resource(name, ResourceType::host::<()>(), |_, _| Ok(()))?;
                }
                _ => {}
            }
        }
    }
    Ok(PluginPre::new(linker.instantiate_pre(component)?)?)
}

fn stub(instance: &mut LinkerInstance<Guest>, name: &str) -> wasmtime::Result<()> {
    instance.func_new(name, |_, _, _, _| wasmtime::bail!("it is only a stub"))
}

fn imports(engine: &Engine, component: &Component) -> Vec<Import> {
    let component = component.component_type();
    let ours = component.imports(engine).filter_map(|(name, import)| {
        let (interface, version) = name.strip_prefix(OURS)?.split_once('@')?;
        let ComponentItem::ComponentInstance(instance) = import.ty else {
            return None;
        };
        let items = instance.exports(engine);
        Some(Import {
            interface: interface.into(),
            version: version.into(),
            items: items.map(|(name, item)| (name.into(), item.ty)).collect(),
        })
    });
    ours.collect()
}

/// The highest version among the imports.
fn built_for(imports: &[Import]) -> Option<&str> {
    let versions = imports.iter().map(|import| import.version.as_str());
    versions.reduce(|a, b| {
        if version::is_lower(a, b) == Some(true) {
            b
        } else {
            a
        }
    })
}

fn is_newer(built_for: &str) -> bool {
    version::is_lower(wit_version(), built_for) == Some(true)
}

fn needs_newer(built_for: &str) -> String {
    let (built_for, ours) = (one_line(built_for, 40), wit_version());
    format!(
        "it needs a newer vaulthook: it was built for version {built_for} of the plugin interface, and vaulthook {THIS} has {ours}"
    )
}

fn wit_version() -> &'static str {
    let mut lines = include_str!("../../wit/plugin.wit").lines();
    let version = lines.find_map(|it| {
        it.strip_prefix("package vaulthook:plugin@")?
            .strip_suffix(';')
    });
    version.expect("the interface names its package")
}
