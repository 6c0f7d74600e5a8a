//! The fixture plugins that misbehave on request; `plugins/fixtures` has their steps.

use super::{User, source};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::fs;

/// A rogue's name, the further keys of its entry, and its steps.
type Part<'a> = (&'a str, &'a str, &'a [&'a str]);

pub struct Rogue {
    pub bytes: Vec<u8>,
}

impl Rogue {
    pub fn new() -> Self {
        Self::built("rogue")
    }

    pub fn wasi() -> Self {
        Self::built("rogue-wasi")
    }

    fn built(name: &str) -> Self {
        let bytes = fs::read(source(&format!("tests/fixtures/plugins/{name}.wasm"))).unwrap();
        Self { bytes }
    }

    /// A build whose `manifest` returns this text or, for a JSON list, takes those steps.
    pub fn with_manifest(mut self, text: impl ToString) -> Self {
        let start = memchr::memmem::find(&self.bytes, br#"["slot"]"#).unwrap();
        self.bytes[start..][..1024]
            .copy_from_slice(format!("{:1024}", text.to_string()).as_bytes());
        self
    }

    /// A build with every `old` replaced by a text of the same length.
    pub fn with_renamed(mut self, old: &str, new: &str) -> Self {
        let starts: Vec<_> = memchr::memmem::find_iter(&self.bytes, old).collect();
        assert!(!starts.is_empty(), "the fixture lacks {old:?}");
        for start in starts {
            self.bytes[start..][..old.len()].copy_from_slice(new.as_bytes());
        }
        self
    }

    /// A build that also instantiates a small core module, given as its sections, many times.
    pub fn with_instances(mut self, sections: &[u8], times: u8) -> Self {
        const MODULE: u8 = 1;
        const INSTANCES: u8 = 2;
        let index = self.section_ids().filter(|id| *id == MODULE).count() as u8;
        let module = [b"\0asm\x01\0\0\0", sections].concat();
        self.bytes.extend([MODULE, module.len() as u8]);
        self.bytes.extend(module);
        self.bytes
            .extend([INSTANCES, 4, 1, 0, index, 0].repeat(times.into()));
        self
    }

    fn section_ids(&self) -> impl Iterator<Item = u8> {
        let mut rest = &self.bytes[8..];
        std::iter::from_fn(move || {
            let (id, sized) = rest.split_first()?;
            let (size, content) = sized.split_at(sized.iter().position(|byte| *byte < 128)? + 1);
            let size = size
                .iter()
                .rfold(0, |size, byte| size << 7 | usize::from(byte & 127));
            rest = &content[size..];
            Some(*id)
        })
    }

    pub fn sha256(&self) -> String {
        format!("{:x}", Sha256::digest(&self.bytes))
    }

    /// Puts the file in a vault as `NAME.wasm`, and returns an entry with these further keys.
    /// Unless they say otherwise, it has all the time that a busy machine may need.
    pub fn entry(
        &self,
        user: &User,
        vault: &str,
        name: &str,
        keys: &str,
        steps: &[&str],
    ) -> String {
        user.write(
            &format!("{vault}/.vaulthook/plugins/{name}.wasm"),
            &self.bytes,
        );
        let patience = if keys.contains("timeout-ms") {
            ""
        } else {
            "timeout-ms = 60000\n"
        };
        format!(
            "[plugins.{name}]\nsource = \"{name}.wasm\"\nsha256 = \"{}\"\n{patience}{keys}\n\
             settings = {{ steps = {} }}\n\n",
            self.sha256(),
            json!(steps)
        )
    }
}

impl User {
    /// Makes a folder an approved vault of rogues.
    pub fn vault_of(&self, vault: &str, rogues: &[Part]) {
        self.config_of(vault, rogues);
        self.ok(&["trust", "--yes", "--vault", vault]);
    }

    /// The same without approval.
    pub fn config_of(&self, vault: &str, rogues: &[Part]) {
        let entry = |(name, keys, steps): &Part| Rogue::new().entry(self, vault, name, keys, steps);
        let config: String = rogues.iter().map(entry).collect();
        self.write(&format!("{vault}/vaulthook.toml"), config);
    }

    /// The log's records of a plugin, oldest first.
    pub fn runs(&self, plugin: &str) -> Vec<Value> {
        let log =
            fs::read_to_string(self.path(".local/state/vaulthook/log.jsonl")).unwrap_or_default();
        let records = log
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap());
        records
            .filter(|record| record["plugin"] == plugin)
            .collect()
    }

    /// What a plugin logged in its last run; for a rogue, how each step went.
    #[track_caller]
    pub fn results(&self, plugin: &str) -> Vec<String> {
        let mut last = self.runs(plugin).pop().expect("a run in the log");
        serde_json::from_value(last["log"].take()).unwrap()
    }
}
