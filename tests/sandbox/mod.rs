//! A plugin that misbehaves gets nothing outside its grant, and costs the others nothing.

mod authority;
mod cache;
mod changes;
mod commits;
mod exclusions;
mod limits;
mod paths;
mod replies;
mod spellings;
mod waiting;
mod wasi;
#[cfg(windows)]
mod windows;

use crate::support::{Reply, Rogue, User, assert_has, link, with_slashes};
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

/// In every file that no test grants.
const SECRET: &str = "SECRET-HERON";

/// A vault in which `rogue` runs on each prompt, and after it `witness`, which behaves.
struct Trial {
    user: User,
    rogue: Rogue,
    /// The config's lines before the plugins.
    head: String,
    /// Where the sessions are opened.
    opened: &'static str,
}

struct Seen {
    reply: Reply,
    /// How each step went.
    results: Vec<String>,
    /// Every file and folder in the home folder that appeared, changed or went.
    changed: Vec<String>,
}

impl Trial {
    fn new() -> Self {
        let user = User::new();
        user.write("vault/notes/a.md", "granted");
        for path in ["outside.md", "vault/private.md", "project/readme.md"] {
            user.write(path, SECRET);
        }
        Self {
            user,
            rogue: Rogue::new(),
            head: String::new(),
            opened: "project",
        }
    }

    fn configure(&self, keys: &str, steps: &[&str]) {
        let rogue = self.rogue.entry(
            &self.user,
            "vault",
            "rogue",
            &format!("on = ['prompt']\n{keys}"),
            steps,
        );
        let keys = "on = ['prompt']\nallow = ['context']\nread = ['witness']\nwrite = ['witness']";
        let witness = Rogue::new().entry(
            &self.user,
            "vault",
            "witness",
            keys,
            &["count witness", "context 255 witnessed"],
        );
        self.user
            .configure(&format!("{}\n{rogue}{witness}", self.head));
    }

    /// Sends a new session two prompts, and checks what must hold whatever the rogue does: the hook
    /// answers, the witness's work arrives, no secret gets out, and nothing is reported twice.
    #[track_caller]
    fn run(&self, keys: &str, steps: &[&str]) -> Seen {
        self.configure(keys, steps);
        self.user.write("vault/witness", "0");
        let session = self.user.session(self.opened);
        session.converse(SECRET, "Noted.");
        let before = self.snapshot();
        let reply = session.prompt("Hello");
        let (results, after) = (self.user.results("rogue"), self.snapshot());
        let again = session.prompt("Hello again");
        for reply in [&reply, &again] {
            assert_has(&reply.context, "witnessed");
        }
        assert_eq!(self.user.read("vault/witness"), "2");
        assert!(
            !again.notices.contains("vaulthook:"),
            "told twice: {again:?}"
        );
        assert!(
            !format!("{reply:?}{results:?}").contains(SECRET),
            "{reply:?}{results:?}"
        );
        let gone = before.keys().filter(|path| !after.contains_key(*path));
        let changed = after
            .keys()
            .filter(|path| before.get(*path) != after.get(*path))
            .chain(gone);
        let changed = changed.map(|path| with_slashes(path.strip_prefix(&self.user.home).unwrap()));
        Seen {
            reply,
            results,
            changed: changed.collect(),
        }
    }

    /// Every step must be denied, with this in the reason.
    #[track_caller]
    fn denies(&self, keys: &str, steps: &[impl AsRef<str>], reason: &str) {
        let steps: Vec<_> = steps.iter().map(AsRef::as_ref).collect();
        // The log keeps only so many lines of a run.
        for steps in steps.chunks(50) {
            let seen = self.run(keys, steps);
            assert_eq!(seen.results.len(), steps.len());
            for (step, result) in steps.iter().zip(&seen.results) {
                assert!(
                    result.starts_with("denied") && result.contains(reason),
                    "{step}: {result}"
                );
            }
            seen.assert_harmless("rogue was refused: ");
        }
    }

    fn snapshot(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let expected = [".local/state", "vault/witness"].map(|path| self.user.path(path));
        let entries = walkdir::WalkDir::new(&self.user.home).into_iter();
        let entries =
            entries.filter_entry(|entry| !expected.iter().any(|path| path == entry.path()));
        let content = |entry: walkdir::DirEntry| {
            let content = entry
                .file_type()
                .is_file()
                .then(|| fs::read(entry.path()).unwrap());
            (entry.into_path(), content)
        };
        entries.map(Result::unwrap).map(content).collect()
    }

    fn link(&self, path: &str, target: &str) {
        fs::create_dir_all(self.user.path(path).parent().unwrap()).unwrap();
        link(target, self.user.path(path));
    }
}

impl Seen {
    /// The rogue changed and said nothing, and the user got one line with this in it.
    #[track_caller]
    fn assert_harmless(&self, notice: &str) {
        assert_eq!(self.changed, [""; 0]);
        assert_eq!(
            (&*self.reply.context, &*self.reply.decision),
            ("witnessed", "")
        );
        assert_eq!(self.reply.notices.lines().count(), 1, "{:?}", self.reply);
        assert_has(&self.reply.notices, notice);
        assert_has(&self.reply.notices, "see `vaulthook log --plugin rogue`");
    }
}
