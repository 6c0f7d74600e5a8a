//! Refuses the pattern syntax of other tools, which would otherwise match nothing without a word.

use super::schema::Fault;
use super::{Config, Entry};
use crate::text::one_line;
use crate::vault::{Glob, expand_braces, foreign_syntax};

/// Expands `{a,b}` in an entry's `tools`. A stored approval does not pass through here: release 0.1.0
/// took those braces literally, so its approval of them is not one of the tools that they list.
pub(super) fn expand_tools(entry: &mut Entry) -> Result<(), Fault> {
    let Some(tools) = &mut entry.authority.tools else {
        return Ok(());
    };
    for tool in std::mem::take(tools) {
        let fault = |fault| Fault::new(format!("`{}` {fault}", one_line(&tool, 100)));
        tools.extend(expand_braces(&tool).map_err(|it| fault(it).under("tools"))?);
    }
    Ok(())
}

impl Config {
    pub(super) fn check_patterns(&self, entry: &Entry) -> Result<(), Fault> {
        let grants = &entry.authority.grants;
        for (key, patterns) in [("read", &grants.read), ("write", &grants.write)] {
            let included = patterns.included.iter().map(|glob| ("", glob));
            let excluded = patterns.excluded.iter().map(|glob| ("!", glob));
            for (mark, glob) in included.chain(excluded) {
                let text = format!("{mark}{glob}");
                if let Some(syntax) = foreign_syntax(&text)
                    && !self.names_real_files(entry, glob)
                {
                    let message = format!(
                        "`{text}` has {syntax}; only `*`, `**` and `{{a,b}}` are wildcards, so write one pattern for each name, or put `*` in its place"
                    );
                    return Err(Fault::new(message).under(key));
                }
            }
        }
        let is_foreign = |tool: &&String| {
            foreign_syntax(tool).is_some() || tool.starts_with('!') || tool.contains(".*")
        };
        match entry.authority.tools.iter().flatten().find(is_foreign) {
            Some(tool) => Err(Fault::new(format!(
                "`{}` is no tool's name; only `*` and `{{a,b}}` are wildcards, so list each name on its own",
                one_line(tool, 100)
            ))
            .under("tools")),
            None => Ok(()),
        }
    }

    /// Whether the odd characters are in the name of something that exists, such as `Notes [old]`.
    fn names_real_files(&self, entry: &Entry, glob: &Glob) -> bool {
        let parts: Vec<_> = glob.below_mount().split('/').collect();
        let last_odd = parts
            .iter()
            .rposition(|part| foreign_syntax(part).is_some());
        let mounts = self.mounts_of(entry, &std::env::home_dir().unwrap_or_default());
        let root = (glob.mount()).map_or(Some(&self.root), |mount| mounts.get(mount));
        root.is_some_and(|root| {
            root.join(parts[..=last_odd.unwrap_or(0)].join("/"))
                .exists()
        })
    }
}
