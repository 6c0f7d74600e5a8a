//! Compiled plugins, kept by the hash of their code in a folder that only the user can write.

use crate::files;
use crate::system::disk::{self, is_private};
use crate::vault::Stamp;
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use wasmtime::Engine;
use wasmtime::component::Component;

pub struct Cache {
    folder: PathBuf,
    /// A hash of all that compiled code depends on: wasmtime, its settings, the processor and our
    /// own version.
    compiler: u64,
    /// Why compiled code could not be cached. Plugins then still run, but are compiled every time.
    pub failure: OnceLock<String>,
}

/// The modification time of every intact entry. Any write to an entry changes that time, so damage
/// shows without hashing megabytes on each event.
fn intact_time() -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

impl Cache {
    pub fn new(folder: &Path, engine: &Engine) -> Self {
        let wasmtime = engine.precompile_compatibility_hash();
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        Self {
            folder: folder.into(),
            compiler: hasher.hash_one((wasmtime, env!("CARGO_PKG_VERSION"))),
            failure: OnceLock::new(),
        }
    }

    /// The compiled code with this hash, and its manifest.
    pub fn load(&self, engine: &Engine, sha256: &str) -> Option<(Component, String)> {
        self.check_private().ok()?;
        let manifest = fs::read_to_string(self.if_intact(sha256, "json")?).ok()?;
        let code = self.if_intact(sha256, "cwasm")?;
        #[allow(unsafe_code)]
        // SAFETY: This maps native code and trusts it. The file is the user's own, in a folder
        // that no one else and no plugin can write, and unchanged since `store` wrote it. We
        // only ever replace it by renaming, which leaves a mapping intact. Nothing here guards
        // against other programs that run as the user.
        let component = unsafe {
            // A disk that is mounted `noexec` refuses the mapping, so the code is copied instead.
            let copied = || Component::deserialize(engine, fs::read(&code).ok()?).ok();
            let mapped = Component::deserialize_file(engine, &code);
            mapped.ok().or_else(copied)
        };
        Some((component?, manifest))
    }

    pub fn has(&self, sha256: &str) -> bool {
        self.if_intact(sha256, "cwasm").is_some()
    }

    pub fn store(&self, sha256: &str, component: &Component, manifest: &str) {
        self.change(|| {
            let finish = |file: &File| {
                file.set_modified(intact_time())?;
                disk::sync(file)
            };
            let write =
                |kind, bytes| files::write_atomically(&self.path(sha256, kind), bytes, finish);
            write("json", manifest.as_bytes())?;
            let code = component.serialize()?;
            write("cwasm", &code)?;
            let stored = self.load(component.engine(), sha256);
            stored.context("its disk does not keep the owner, permissions and time of a file")
        });
    }

    /// The file that a process locks while it compiles this code.
    pub fn lock_file(&self, sha256: &str) -> Option<PathBuf> {
        self.change(|| {
            ensure!(disk::can_write_in(&self.folder), "you cannot write in it");
            Ok(self.path(sha256, "lock"))
        })
    }

    /// A marker that says that this version of a plugin's file was found to have this hash.
    pub fn checked_marker(&self, sha256: &str, version: Stamp) -> PathBuf {
        let name = files::name_for(&[sha256, &format!("{version:?}")]);
        self.folder.join(name + ".checked")
    }

    /// Makes a change in the folder, which is created if need be, and remembers the first failure.
    fn change<T>(&self, change: impl FnOnce() -> Result<T>) -> Option<T> {
        let created = files::create_private(&self.folder).map_err(anyhow::Error::from);
        let result = created.and_then(|()| self.check_private().and_then(|()| change()));
        let remember = |error| self.failure.get_or_init(|| format!("{error:#}"));
        result.map_err(remember).ok()
    }

    fn check_private(&self) -> Result<()> {
        let is_private = is_private(&fs::metadata(&self.folder)?);
        ensure!(is_private, "others can write to it; run `chmod 700` on it");
        Ok(())
    }

    fn if_intact(&self, sha256: &str, kind: &str) -> Option<PathBuf> {
        let path = self.path(sha256, kind);
        let metadata = fs::metadata(&path).ok()?;
        (is_private(&metadata) && metadata.modified().ok()? == intact_time()).then_some(path)
    }

    fn path(&self, sha256: &str, kind: &str) -> PathBuf {
        self.folder
            .join(format!("{sha256}-{:016x}.{kind}", self.compiler))
    }
}
