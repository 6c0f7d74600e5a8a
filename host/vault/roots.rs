//! The folders that plugin paths start from, and what no grant reaches inside them.

use crate::agent::protected;
use crate::files;
use crate::system::paths::portable;
use crate::text::folded;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Beside the agents' own, the files and folders that are code, or that say what code runs.
const PROTECTED_NAMES: [&str; 9] = [
    ".envrc",
    ".git",
    ".gitconfig",
    ".idea",
    ".obsidian",
    ".vaulthook",
    ".vscode",
    ".zed",
    "vaulthook.toml",
];

pub const PROJECT_MOUNT: &str = "project";
/// The main checkout of a project that is a worktree. No mount of the user's can have this name.
pub const MAIN_MOUNT: &str = "project.main";

/// All paths here have their links resolved, so that a file has one name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Roots {
    pub vault: PathBuf,
    pub mounts: Vec<(String, PathBuf)>,
    /// Out of reach wherever they are: our own files and the agents' settings.
    pub protected: Vec<PathBuf>,
    /// Out of reach from any root above them.
    pub other_vaults: Vec<PathBuf>,
}

/// One of the [`Roots`], ready to judge the paths below it.
pub struct Root {
    pub folder: PathBuf,
    is_protected: bool,
    /// Folded, and relative to `folder`.
    protected_below: Vec<PathBuf>,
}

impl Roots {
    /// The folder of the vault, or of the mount of this name.
    pub(super) fn folder(&self, mount: Option<&str>) -> Option<&PathBuf> {
        match mount {
            None => Some(&self.vault),
            Some(mount) => Some(&self.mounts.iter().find(|(name, _)| name == mount)?.1),
        }
    }

    /// The vault, or the mount of this name.
    pub fn get(&self, mount: Option<&str>) -> Option<Root> {
        Some(self.at(self.folder(mount)?))
    }

    pub(super) fn at(&self, folder: &Path) -> Root {
        let as_compared = |path: &PathBuf| PathBuf::from(folded(path));
        let is_hidden = |vault: &&PathBuf| !files::is_within(folder, vault);
        let vaults = self.other_vaults.iter().filter(is_hidden);
        let hidden = self.protected.iter().chain(vaults);
        let (root, hidden) = (
            as_compared(&folder.into()),
            Vec::from_iter(hidden.map(as_compared)),
        );
        let spelled = protected::without_worktrees_folder(&portable(&root));
        let holds_root = |path: &PathBuf| {
            root.strip_prefix(path)
                .is_ok_and(|rest| !rest.starts_with("worktrees"))
        };
        let below = hidden.iter().flat_map(|path| path.strip_prefix(&root));
        Root {
            folder: folder.into(),
            is_protected: has_protected_name(&spelled) || hidden.iter().any(holds_root),
            protected_below: below.map(Into::into).collect(),
        }
    }
}

impl Root {
    /// Whether no grant reaches this path below the root.
    pub fn protects(&self, relative: &str) -> bool {
        let relative = folded(relative);
        self.is_protected
            || has_protected_name(&relative)
            || (self.protected_below.iter()).any(|path| Path::new(&relative).starts_with(path))
    }
}

/// The names that no grant reaches, in any folder.
pub fn protected_names() -> impl Iterator<Item = &'static str> {
    PROTECTED_NAMES.iter().chain(&*protected::SETTINGS).copied()
}

pub(super) fn has_protected_name(folded_path: &str) -> bool {
    (folded_path.split('/')).any(|name| protected_names().any(|protected| protected == name))
}
