//! The plugins that ship in the binary. `plugins/build.sh` makes the files beside this one.

pub mod old_hooks;

pub struct Bundled {
    pub name: &'static str,
    pub sha256: &'static str,
    pub bytes: &'static [u8],
}

pub static ALL: &[Bundled] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

impl PartialEq for Bundled {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
