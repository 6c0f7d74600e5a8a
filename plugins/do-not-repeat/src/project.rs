//! The session's project, whose files have the same rules in each worktree and by any other name.

use cerebrum::glob;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

pub struct Project {
    pub dir: String,
    /// The host's `project.paths-of`.
    ask: fn(&str) -> Vec<String>,
    answers: RefCell<FxHashMap<String, Rc<[String]>>>,
}

impl Project {
    pub fn new(dir: &str, ask: fn(&str) -> Vec<String>) -> Self {
        Self {
            dir: dir.into(),
            ask,
            answers: RefCell::default(),
        }
    }

    /// A file's paths from the project's top; the last has no links. None if it lies elsewhere.
    pub fn paths_of(&self, path: &str) -> Rc<[String]> {
        let mut answers = self.answers.borrow_mut();
        let answer = answers.entry(path.into());
        answer.or_insert_with(|| (self.ask)(path).into()).clone()
    }

    /// Whether a rule's glob matches a file, or a folder if the path ends with `/`.
    pub fn matches(&self, glob: &str, path: &str) -> bool {
        let (paths, end) = (
            self.paths_of(path),
            if path.ends_with('/') { "/" } else { "" },
        );
        let inside = |glob: &str| {
            let matches =
                |it: &String| glob::matches(glob, &format!("{}/{it}{end}", self.dir), &self.dir);
            paths.iter().any(matches)
        };
        // A glob that names one checkout in full is about the others too.
        let is_absolute = glob.starts_with(['/', '~']);
        let is_moved = || {
            self.paths_of(glob)
                .iter()
                .any(|it| inside(&format!("/{it}")))
        };
        inside(glob)
            || (is_absolute && is_moved())
            || ((is_absolute || paths.is_empty()) && glob::matches(glob, path, &self.dir))
    }
}
