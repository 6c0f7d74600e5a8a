//! What Obsidian or git is told to leave out of the vault.

use super::corpus::Corpus;
use crate::text::{folded, folder_of};
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::{Regex, RegexBuilder};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

const OBSIDIAN_SETTINGS: &str = ".obsidian/app.json";
const GIT_EXCLUDES: &str = ".git/info/exclude";

pub struct Ignored<'a> {
    corpus: &'a Corpus,
    /// Obsidian's excluded files: the starts of paths, and `/regular expressions/`.
    prefixes: Vec<String>,
    expressions: Vec<Regex>,
    folders: HashMap<String, Arc<Folder>>,
    /// The files that rules were, or could have been, read from.
    pub sources: Vec<String>,
    /// Why some of Obsidian's rules are not followed.
    pub problem: Option<String>,
}

/// The rules of git's for one folder.
#[derive(Clone, Default)]
struct Folder {
    /// The rules that apply to its names, the nearest last, each with the folder that has them.
    rules: Vec<(String, Arc<Gitignore>)>,
    /// The rules that ignore it, or a folder above it.
    ignored_by: Vec<String>,
}

impl<'a> Ignored<'a> {
    pub fn new(corpus: &'a Corpus) -> Self {
        let mut ignored = Self {
            corpus,
            prefixes: Vec::new(),
            expressions: Vec::new(),
            folders: HashMap::new(),
            sources: vec![OBSIDIAN_SETTINGS.into(), GIT_EXCLUDES.into()],
            problem: None,
        };
        ignored.problem = ignored.read_obsidian_settings().err().map(|cause| {
            format!("{OBSIDIAN_SETTINGS} {cause}, so notes that it excludes may be listed")
        });
        ignored
    }

    /// `path` is relative to the vault, and a folder's ends with `/`.
    pub fn holds(&mut self, path: &str) -> bool {
        self.is_excluded_in_obsidian(path) || self.is_ignored_by_git(path)
    }

    fn is_excluded_in_obsidian(&self, path: &str) -> bool {
        let starts = |path: String| self.prefixes.iter().any(|it| path.starts_with(it));
        // Obsidian tests each file's own path, so an expression says nothing of a whole folder.
        let is_match = |expression: &Regex| !path.ends_with('/') && expression.is_match(path);
        (!self.prefixes.is_empty() && starts(folded(path))) || self.expressions.iter().any(is_match)
    }

    /// We advise keeping conversations out of git. A rule that ignores all of them therefore does
    /// not keep them out of search, while one for some of them does.
    fn is_ignored_by_git(&mut self, path: &str) -> bool {
        let mut rules = self.rules_against(path);
        for folder in &self.corpus.conversations {
            if !rules.is_empty() && (path.starts_with(folder) || folder.starts_with(path)) {
                let against_all = self.rules_against(&format!("{folder}x.md"));
                rules.retain(|rule| !against_all.contains(rule));
            }
        }
        !rules.is_empty()
    }

    fn rules_against(&mut self, path: &str) -> Vec<String> {
        let name = path.trim_end_matches('/');
        let folder = self.folder(folder_of(name));
        let mut verdicts = (folder.rules.iter().rev())
            .map(|(at, rules)| rules.matched(&name[at.len()..], path.ends_with('/')));
        let mut rules = folder.ignored_by.clone();
        if let Some(Match::Ignore(rule)) = verdicts.find(|verdict| !verdict.is_none()) {
            rules.push(rule.original().into());
        }
        rules
    }

    fn folder(&mut self, path: &str) -> Arc<Folder> {
        if let Some(known) = self.folders.get(path) {
            return known.clone();
        }
        let mut folder = Folder::default();
        let mut sources = vec![format!("{path}.gitignore")];
        if let Some(name) = path.strip_suffix('/') {
            let above = self.folder(folder_of(name));
            (folder.rules, folder.ignored_by) = (above.rules.clone(), self.rules_against(path));
        } else {
            sources.insert(0, GIT_EXCLUDES.into());
        }
        for source in sources {
            if let Some(rules) = self.git_rules(&source) {
                folder.rules.push((path.into(), Arc::new(rules)));
                self.sources.push(source);
            }
        }
        let folder = Arc::new(folder);
        self.folders.insert(path.into(), folder.clone());
        folder
    }

    fn git_rules(&self, source: &str) -> Option<Gitignore> {
        let mut rules = GitignoreBuilder::new(".");
        // git, too, passes over a line that it cannot read.
        (self.read(source)?.lines()).for_each(|line| drop(rules.add_line(None, line)));
        rules.build().ok().filter(|rules| !rules.is_empty())
    }

    fn read_obsidian_settings(&mut self) -> Result<(), &'static str> {
        let Some(text) = (self.read(OBSIDIAN_SETTINGS)).filter(|it| !it.trim().is_empty()) else {
            return Ok(());
        };
        let settings: serde_json::Value = text.parse().map_err(|_| "is not valid JSON")?;
        let filters = settings["userIgnoreFilters"]
            .as_array()
            .into_iter()
            .flatten();
        let mut result = Ok(());
        for filter in filters.filter_map(|it| it.as_str()).map(str::trim) {
            let inside = filter.strip_prefix('/').and_then(|it| it.strip_suffix('/'));
            let compile = |it| RegexBuilder::new(it).case_insensitive(true).build();
            match inside.filter(|it| !it.is_empty()).map(compile) {
                Some(Ok(expression)) => self.expressions.push(expression),
                Some(Err(_)) => result = Err("has a regular expression that vaulthook cannot read"),
                None if filter.is_empty() => {}
                None => self.prefixes.push(folded(filter)),
            }
        }
        result
    }

    fn read(&self, path: impl AsRef<Path>) -> Option<String> {
        // Reading a FIFO would wait for a writer.
        let file = Some(self.corpus.root().join(path)).filter(|file| file.is_file())?;
        let text = String::from_utf8_lossy(&std::fs::read(file).ok()?).into_owned();
        Some(text.trim_start_matches('\u{feff}').into())
    }
}
