//! Where the user's files are: the XDG folders, on macOS and Windows too. Windows gives each packaged
//! app its own view of `AppData`, so there a hook would not see what the command line sees.

use crate::files;
use crate::system::paths::HOME_VARIABLE;
use crate::vault::Stamp;
use anyhow::{Context, Result};
use etcetera::base_strategy::{BaseStrategy, Xdg};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Dirs {
    pub home: PathBuf,
    /// The vault list, approvals and downloaded plugins.
    pub data: PathBuf,
    /// Sessions, plugins' state and the log.
    pub state: PathBuf,
    /// Compiled plugins, and search indexes.
    pub cache: PathBuf,
}

impl Dirs {
    pub fn find() -> Result<Self> {
        let xdg = Xdg::new()
            .with_context(|| format!("cannot find your home folder; set {HOME_VARIABLE}"))?;
        let state = xdg.state_dir().unwrap_or_else(|| xdg.data_dir());
        // On Windows this also gives each path one kind of slash.
        let own = |folder: PathBuf| folder.join("vaulthook").components().collect();
        Ok(Self {
            home: files::resolve(xdg.home_dir()),
            data: own(xdg.data_dir()),
            state: own(state),
            cache: own(xdg.cache_dir()),
        })
    }

    pub fn downloads(&self) -> PathBuf {
        self.data.join("downloads")
    }

    /// Where the downloaded plugin with this hash is kept.
    pub fn download(&self, sha256: &str) -> PathBuf {
        self.downloads().join(format!("{sha256}.wasm"))
    }

    /// Where commits list their temporary files.
    pub fn commits(&self) -> PathBuf {
        self.state.join("commits")
    }

    /// Where it is recorded which project has which name in this vault.
    pub fn project_names(&self, vault: &Path) -> PathBuf {
        let name = files::name_for_vault(vault);
        self.data.join("projects").join(name)
    }

    /// The folder with a folder of search indexes for each vault.
    pub fn all_indexes(&self) -> PathBuf {
        self.cache.join("search")
    }

    pub fn indexes(&self, vault: &Path) -> PathBuf {
        (self.all_indexes()).join(files::name_for_vault(vault))
    }

    /// A number that stays the same on this machine, and that no plugin can learn.
    pub fn private_number(&self) -> u64 {
        let born = self.data.metadata().and_then(|it| it.created()).ok();
        let identity = Stamp::at(&self.data).map(|it| (it.inode(), born));
        BuildHasherDefault::<DefaultHasher>::new().hash_one(identity)
    }

    /// A path as people write it.
    pub fn show(&self, path: &Path) -> String {
        files::show(path, &self.home)
    }
}
