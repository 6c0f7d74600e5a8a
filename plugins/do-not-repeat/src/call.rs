//! A tool call, reduced to what can repeat a mistake.

use crate::pattern::Index;
use crate::shell::{Command, Script};
use cerebrum::notation::{Kind, announced};
use cerebrum::pieces;
use vaulthook_sdk::ToolCall;

pub struct Call<'a> {
    pub commands: &'a [Command],
    /// The places where the call puts text: `None` for the shell line, and each change's file.
    pub places: Vec<Option<&'a str>>,
    /// Indexes the text that each place gains, then the text that each loses. The paths and command
    /// words follow, only so that the index knows their words.
    pub index: Index<'a>,
    pub cwd: &'a str,
    pub project: &'a str,
}

impl<'a> Call<'a> {
    /// Collects what the call runs and writes. Deletions and changes to a rules file are left out,
    /// because they repeat no mistake.
    pub fn new(
        tool: &'a ToolCall,
        script: &'a Script,
        project: &'a str,
        is_rules_file: impl Fn(&str) -> bool,
    ) -> Self {
        let edits = tool.edits.iter().filter(|edit| edit.action != "delete");
        let edits = edits.map(|edit| (&*edit.path, &*edit.added, &*edit.removed));
        let writes =
            (script.writes.iter()).map(|write| (&*write.path, &*write.added, &*write.removed));

        let (mut places, mut texts, mut lost) = (vec![None], vec![&*script.text], vec![""]);
        for (path, added, removed) in edits.chain(writes).filter(|it| !is_rules_file(it.0)) {
            // OpenWolf's notes, such as its bug log, describe mistakes, so their text is not
            // checked.
            let describes = path.contains("/.wolf/");
            places.push(Some(path));
            texts.push(if describes { "" } else { added });
            lost.push(removed);
        }
        texts.extend(lost);
        texts.extend(places.iter().flatten());
        let words = script.commands.iter().flat_map(|command| &command.words);
        texts.extend(words.map(String::as_str));
        Self {
            commands: &script.commands,
            places,
            index: Index::new(texts),
            cwd: &tool.cwd,
            project,
        }
    }

    /// A quick test that is false if the entry cannot match, in which case its prose need not be
    /// parsed.
    pub fn may_concern(&self, entry: &str) -> bool {
        pieces(entry).any(|piece| {
            let is_pattern = || matches!(announced(piece.prose), Some(Kind::Regex | Kind::Path));
            let may_hold = |span: &str| {
                self.index.may_hold(span)
                    || (!span.is_ascii() && self.index.may_hold(&notes::plain_spaces(span)))
            };
            (piece.code.as_ref()).is_some_and(|span| may_hold(span) || is_pattern())
        })
    }
}
