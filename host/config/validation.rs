//! The checks on an entry that its schema cannot express. They refuse the pattern syntax of other
//! tools, which would otherwise match nothing without a word.

use super::schema::Fault;
use super::{Config, Entry, PluginCode, origin};
use crate::text::{one_line, suggestion};
use crate::vault::{Glob, PROJECT_MOUNT, Patterns, expand_braces, foreign_syntax};

impl Config {
    /// Checks an entry, and gives it the form in which it is compared with its approval.
    pub(super) fn complete(&self, entry: &mut Entry) -> Result<(), Fault> {
        if let Some(hash) = &mut entry.sha256 {
            hash.make_ascii_lowercase();
        } else if let PluginCode::File(_) = entry.source {
            let fault = "`sha256` is missing; `vaulthook plugin add` writes it";
            return Err(Fault::new(fault));
        }
        check_origin(entry)?;
        let grants = &entry.authority.grants;
        for (key, patterns) in [("read", &grants.read), ("write", &grants.write)] {
            (self.check_grant(entry, patterns)).map_err(|fault| Fault::new(fault).under(key))?;
        }
        for (name, program) in &entry.authority.programs {
            let checked = super::check_command(&program.command);
            checked.map_err(|fault| {
                Fault::new(fault)
                    .under("command")
                    .under(name)
                    .under("programs")
            })?;
        }
        // A stored approval does not pass through here. Release 0.1.0 took braces in `tools`
        // literally, so its approval of them must not become one of the tools that they list.
        if let Some(tools) = &mut entry.authority.tools {
            let expanded: Result<Vec<_>, _> = tools.iter().map(|it| expand_tool(it)).collect();
            let expanded = expanded.map_err(|fault| Fault::new(fault).under("tools"))?;
            *tools = expanded.concat();
        }
        Ok(())
    }

    fn check_grant(&self, entry: &Entry, patterns: &Patterns) -> Result<(), String> {
        let is_unknown = |mount: &&str| !self.has_mount(mount);
        if let Some(mount) = patterns.mounts().find(is_unknown) {
            let known = self.mounts.keys().map(String::as_str);
            let hint = suggestion(mount, known.chain([PROJECT_MOUNT]));
            return Err(format!("`[mounts]` has no `{mount}`; add it, or {hint}"));
        }
        for (text, glob) in patterns.as_written() {
            if let Some(syntax) = foreign_syntax(&text)
                && !self.names_real_files(entry, glob)
            {
                return Err(format!(
                    "`{text}` has {syntax}; only `*`, `**` and `{{a,b}}` are wildcards, so write one pattern for each name, or put `*` in its place"
                ));
            }
        }
        Ok(())
    }

    pub(super) fn has_mount(&self, name: &str) -> bool {
        name == PROJECT_MOUNT || self.mounts.contains_key(name)
    }

    /// Whether the odd characters are in the name of something that exists, such as `Notes [old]`.
    fn names_real_files(&self, entry: &Entry, glob: &Glob) -> bool {
        let parts: Vec<_> = glob.below_mount().split('/').collect();
        let last_odd = parts.iter().rposition(|it| foreign_syntax(it).is_some());
        let name = parts[..=last_odd.unwrap_or(0)].join("/");
        let mounts = self.mounts_of(entry, &std::env::home_dir().unwrap_or_default());
        let root = (glob.mount()).map_or(Some(&self.root), |mount| mounts.get(mount));
        root.is_some_and(|root| root.join(name).exists())
    }
}

fn check_origin(entry: &Entry) -> Result<(), Fault> {
    if let (PluginCode::Bundled(_), Some(_)) = (&entry.source, &entry.origin) {
        return Err(Fault::new("a bundled plugin has none").under("origin"));
    }
    // The user agrees to a download from the origin, so the permalink must lead nowhere else.
    let server = |url: &Option<String>| Some(origin::parse(url.as_ref()?).ok()?.origin());
    match entry.permalink.is_none() || server(&entry.permalink) == server(&entry.origin) {
        true => Ok(()),
        false => Err(Fault::new("must be on the same server as `origin`").under("permalink")),
    }
}

fn expand_tool(pattern: &str) -> Result<Vec<String>, String> {
    let shown = one_line(pattern, 100);
    let tools = expand_braces(pattern).map_err(|fault| format!("`{shown}` {fault}"))?;
    let is_foreign = |tool: &String| {
        foreign_syntax(tool).is_some() || tool.starts_with('!') || tool.contains(".*")
    };
    match tools.iter().any(is_foreign) {
        true => Err(format!(
            "`{shown}` is no tool's name; only `*` and `{{a,b}}` are wildcards, so list each name on its own"
        )),
        false => Ok(tools),
    }
}
