//! The user's own notes, outside the wiki, by the subjects that their names and aliases give.

use crate::head::Head;
use crate::layout::Layout;
use crate::note_list::{ALL_NOTES, NoteList};
use crate::paths::folder_glob;
use notes::{links::stem, project, title};
use std::collections::HashMap;
use vaulthook_sdk::Result;

pub struct OwnNotes(HashMap<String, String>);

impl OwnNotes {
    pub fn find(layout: &Layout) -> Result<Self> {
        let mut ours = layout.conversations.clone();
        ours.extend([folder_glob(&layout.log), folder_glob(&layout.article)]);
        let ours = NoteList::open(&ours)?;
        let projects = [layout.project_context(), layout.project_lessons()].map(Result::ok);
        let projects = projects
            .iter()
            .flatten()
            .map(|it| it.replace("{project}", "*"));
        let projects = NoteList::open(&Vec::from_iter(projects))?;
        let mut subjects = HashMap::new();
        for path in NoteList::open(&[ALL_NOTES])?
            .files
            .into_iter()
            .map(|it| it.path)
        {
            if !ours.contains(&path)
                && !projects.contains(&path)
                && let Ok(head) = Head::read(&path)
                && project::is_stated_in(&head.keys) != Some(false)
            {
                // A note's name says more than a title or an alias, which several notes may share.
                subjects.insert(subject(stem(&path)), path.clone());
                for name in head.names() {
                    subjects.entry(subject(&name)).or_insert(path.clone());
                }
            }
        }
        Ok(Self(subjects))
    }

    /// The path of a note on this subject.
    pub fn on(&self, title: &str) -> Option<&String> {
        self.0.get(&subject(title))
    }
}

/// The same for "Job queues" and "🗂 The job queue".
fn subject(title: &str) -> String {
    let key = title::key(title);
    let is_word = |word: &&str| word.contains(|c: char| c.is_alphanumeric() || c.is_ascii());
    let words = key.split(' ').filter(is_word);
    let words = words.skip_while(|word| notes::among("the de het", word));
    let singular = |word| {
        str::strip_suffix(word, 's')
            .filter(|it| it.len() > 4)
            .unwrap_or(word)
    };
    Vec::from_iter(words.map(singular)).join(" ")
}
