//! A plugin's bytes, bound to their hash.

use crate::bundled::Bundled;
use crate::config::{Entry, PLUGIN_FOLDER, PluginCode};
use crate::files;
use anyhow::{Context, Result, bail, ensure};
use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

/// The limit leaves room for a plugin that brings its interpreter: a Python one is a third of this.
const MAX_BYTES: u64 = 64 << 20;

/// The bytes are read once and hashed in memory, so the file cannot be swapped between the check of
/// its hash and its compilation.
pub struct Code {
    sha256: String,
    bytes: Cow<'static, [u8]>,
}

impl Code {
    pub fn read(path: &Path) -> Result<Self> {
        let shown = path.display();
        let failed = || format!("cannot read {shown}");
        let file = fs::metadata(path).with_context(failed)?;
        ensure!(file.is_file(), "{shown} is not a file");
        ensure!(file.len() <= MAX_BYTES, "{shown} is larger than 64 MiB");
        let bytes = fs::read(path).with_context(failed)?;
        Ok(Self {
            sha256: files::sha256(&bytes),
            bytes: bytes.into(),
        })
    }

    pub fn bundled(plugin: &Bundled) -> Self {
        Self {
            sha256: plugin.sha256.into(),
            bytes: plugin.bytes.into(),
        }
    }

    /// The code that an entry of this vault pins.
    pub(super) fn of(entry: &Entry, vault: &Path) -> Result<Self> {
        let path = match &entry.source {
            PluginCode::Bundled(plugin) => return Ok(Self::bundled(plugin)),
            PluginCode::File(name) => path_of(vault, name),
        };
        let code = Self::read(&path)?;
        if Some(&code.sha256) != entry.sha256.as_ref() {
            let path = files::quoted(&path);
            bail!(
                "its file no longer has the pinned `sha256`; if you meant to change it, run `vaulthook plugin add {path}`"
            );
        }
        Ok(code)
    }

    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The bytes, if they start as a component does.
    pub(super) fn component(&self) -> Result<&[u8]> {
        match *self.bytes {
            [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => bail!(
                "it is a core module, not a component; build for wasm32-wasip2, or run \
                 `wasm-tools component new MODULE.wasm -o PLUGIN.wasm`"
            ),
            [0, b'a', b's', b'm', ..] => Ok(&self.bytes),
            _ => bail!("it is not a WebAssembly file"),
        }
    }
}

pub fn path_of(vault: &Path, file_name: &str) -> PathBuf {
    vault.join(PLUGIN_FOLDER).join(file_name)
}
