//! A tool call, reduced to what can repeat a mistake.

use crate::pattern::Index;
use crate::project::Project;
use crate::prose;
use crate::rules::STAGING;
use crate::shell::{Command, Dialect, Script, programs};
use cerebrum::Piece;
use cerebrum::notation::{Kind, announced};
use rustc_hash::FxHashSet;
use vaulthook_sdk::{Edit, ToolCall};

/// A call that adds more text than this writes generated code or data, which may hold anything.
const BULK_BYTES: usize = 256 << 10;

pub struct Call<'a> {
    pub commands: &'a [Command],
    /// The names of all programs that the commands may run.
    programs: FxHashSet<&'a str>,
    /// The places where the call puts text: `None` for the shell line, and each change's file.
    pub places: Vec<Option<&'a str>>,
    /// Indexes the text that each place gains, then the text that each loses. The paths
    /// follow, only so that the index knows their words.
    pub index: Index<'a>,
    /// Whether it is too large for a guess to mean much.
    pub is_bulk: bool,
    pub cwd: &'a str,
    pub project: &'a Project,
}

/// The call's command line, which is empty if it has none.
pub fn script(tool: &ToolCall) -> Script {
    Script::new(
        tool.shell_command.as_deref().unwrap_or_default(),
        Dialect::of_tool(&tool.name),
        &tool.cwd,
    )
}

impl<'a> Call<'a> {
    /// Collects what the call runs and writes. Deletions and changes to a rules file are left out,
    /// because they repeat no mistake. `spans` are all that will be looked for.
    pub fn new<'s>(
        tool: &'a ToolCall,
        script: &'a Script,
        project: &'a Project,
        spans: impl Iterator<Item = &'s str>,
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
        let is_bulk = texts.iter().map(|text| text.len()).sum::<usize>() > BULK_BYTES;
        texts.extend(lost);
        texts.extend(places.iter().flatten());
        let programs = script.commands.iter().flat_map(|command| &command.programs);
        Self {
            commands: &script.commands,
            programs: programs.map(|program| &*program.name).collect(),
            places,
            is_bulk,
            index: Index::new(texts, spans.chain([STAGING])),
            cwd: &tool.cwd,
            project,
        }
    }

    /// A quick test that is false if no command can be the span, however it is spelled.
    pub fn may_run(&self, span: &str) -> bool {
        if self.programs.is_empty() {
            return false;
        }
        let first = span.split_whitespace().next().unwrap_or_default();
        first.starts_with('-')
            || self
                .programs
                .contains(&*programs::name(first.trim_matches(['"', '\''])))
    }

    /// A quick test that is false if the entry cannot match, in which case its prose need not be
    /// parsed.
    pub fn may_concern(&self, entry: &[Piece]) -> bool {
        entry.iter().enumerate().any(|(number, piece)| {
            let (span, kind) = (piece.span(), announced(piece.prose));
            let may_hold = self.index.may_hold(span)
                || self.may_run(span)
                || (!span.is_ascii() && self.index.may_hold(&notes::plain_spaces(span)));
            let may_count =
                || !self.is_bulk || number == 0 || kind.is_some() || prose::may_forbid(piece);
            matches!(kind, Some(Kind::Regex | Kind::Path)) || (may_hold && may_count())
        })
    }
}

/// A call that runs a line in a folder, to try a rule on.
pub fn of_command(line: &str, cwd: &str) -> ToolCall {
    ToolCall {
        id: None,
        name: String::new(),
        cwd: cwd.into(),
        input: String::new(),
        shell_command: Some(line.into()),
        edits: Vec::new(),
    }
}

/// A call that changes a file, to try a rule on.
pub fn of_edit(path: &str, removed: &str, added: &str) -> ToolCall {
    let edit = Edit {
        path: path.into(),
        action: "change".into(),
        removed: removed.into(),
        added: added.into(),
    };
    ToolCall {
        shell_command: None,
        edits: vec![edit],
        ..of_command("", "/")
    }
}
