//! A plugin's bytes, bound to their hash.

use crate::bundled::Bundled;
use crate::config::{Entry, PLUGIN_FOLDER, PluginCode};
use crate::files;
use crate::system::paths::with_slashes;
use crate::user::Dirs;
use anyhow::{Context, Result, bail, ensure};
use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

/// The bytes are read once and hashed in memory, so the file cannot be swapped between the check of
/// its hash and its compilation.
pub struct Code {
    sha256: String,
    bytes: Cow<'static, [u8]>,
}

impl Code {
    /// The limit leaves room for a plugin that brings its interpreter: a Python one is a third of this.
    pub const MAX_BYTES: u64 = 64 << 20;

    pub fn new(bytes: Vec<u8>) -> Self {
        Self {
            sha256: files::sha256(&bytes),
            bytes: bytes.into(),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let shown = with_slashes(path);
        let failed = || format!("cannot read {shown}");
        let file = fs::metadata(path).with_context(failed)?;
        ensure!(file.is_file(), "{shown} is not a file");
        ensure!(
            file.len() <= Self::MAX_BYTES,
            "{shown} is larger than 64 MiB"
        );
        Ok(Self::new(fs::read(path).with_context(failed)?))
    }

    pub fn bundled(plugin: &Bundled) -> Self {
        Self {
            sha256: plugin.sha256.into(),
            bytes: plugin.bytes.into(),
        }
    }

    /// The code that an entry of this vault pins.
    pub fn of(entry: &Entry, vault: &Path, dirs: &Dirs) -> Result<Self> {
        let path = match &entry.source {
            PluginCode::Bundled(plugin) => return Ok(Self::bundled(plugin)),
            PluginCode::File(name) => file_of(entry, name, vault, dirs),
        };
        let code = Self::read(&path);
        let is_pinned = |code: &Self| Some(&code.sha256) == entry.sha256.as_ref();
        if entry.origin.is_some() {
            return code.ok().filter(is_pinned).with_context(|| {
                let vault = files::quoted(vault);
                format!("this machine has no copy of it; to download one, run `vaulthook trust --vault {vault}`")
            });
        }
        let (code, path) = (code?, files::quoted(&path));
        ensure!(
            is_pinned(&code),
            "its file no longer has the pinned `sha256`; if you meant to change it, run `vaulthook plugin add {path}`"
        );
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
                "it is a core module, not a component; link it with wasm-component-ld, or run \
                 `wasm-tools component new MODULE.wasm -o PLUGIN.wasm`"
            ),
            [0, b'a', b's', b'm', ..] => Ok(&self.bytes),
            _ => bail!("it is not a WebAssembly file"),
        }
    }
}

/// Where the file of an entry with this source is on this machine.
pub(super) fn file_of(entry: &Entry, source: &str, vault: &Path, dirs: &Dirs) -> PathBuf {
    match (&entry.origin, &entry.sha256) {
        (Some(_), Some(sha256)) => dirs.download(sha256),
        _ => path_of(vault, source),
    }
}

pub fn path_of(vault: &Path, file_name: &str) -> PathBuf {
    vault.join(PLUGIN_FOLDER).join(file_name)
}
