//! A command's `avoid_` arguments, as rules in the explicit notation and within its limits.

use crate::notation::{Kind, MAX_GLOBS, MAX_PATTERN_BYTES, announced, with_scope};
use crate::{Entry, Piece, Regex, glob};
use notes::code;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Avoid {
    avoid_text: String,
    avoid_regex: String,
    avoid_path: String,
    avoid_command: String,
    files: Vec<String>,
}

pub struct Rule {
    kind: Kind,
    span: String,
    /// Globs of the files that it is limited to.
    scope: Vec<String>,
}

impl Avoid {
    /// A rule for each pattern that is given.
    pub fn rules(&self) -> Result<Vec<Rule>, String> {
        let is_given = |value: &str| !value.trim().is_empty();
        let globs = self.files.iter().filter(|glob| is_given(glob));
        let globs = globs.map(|glob| checked("files", Kind::Path, glob));
        let globs = globs.collect::<Result<Vec<_>, _>>()?;
        let takes_files = is_given(&self.avoid_text) || is_given(&self.avoid_regex);
        if globs.len() > if takes_files { MAX_GLOBS } else { 0 } {
            return Err(format!(
                "`files` takes up to {MAX_GLOBS} globs, for avoid_text or avoid_regex"
            ));
        }
        let patterns = [
            (Kind::Text, &self.avoid_text, &globs[..]),
            (Kind::Regex, &self.avoid_regex, &globs),
            (Kind::Path, &self.avoid_path, &[]),
            (Kind::Command, &self.avoid_command, &[]),
        ];
        let mut rules = Vec::new();
        for (kind, value, scope) in patterns.into_iter().filter(|it| is_given(it.1)) {
            let span = checked(&format!("avoid_{}", kind.label()), kind, value)?;
            let scope = scope.to_vec();
            rules.push(Rule { kind, span, scope });
        }
        Ok(rules)
    }
}

impl Rule {
    pub fn sentence(&self) -> String {
        let globs: Vec<_> = self.scope.iter().map(|glob| code::span(glob)).collect();
        let limit = if globs.is_empty() { "" } else { " in " };
        let (label, span) = (self.kind.label(), code::span(&self.span));
        format!("Avoid {label}: {span}{limit}{}.", globs.join(", "))
    }

    /// Whether the checker finds this rule in the entry, for these files at least.
    pub fn is_stated_in(&self, entry: &Entry) -> bool {
        let holds = |list: &[Piece], span: &str| list.iter().any(|piece| piece.span() == span);
        let pieces: Vec<_> = crate::pieces(entry.text).collect();
        (0..pieces.len())
            .filter(|at| announced(pieces[*at].prose) == Some(self.kind))
            .map(|at| with_scope(&pieces[at..]))
            .filter(|(spans, _)| holds(spans, &self.span))
            .any(|(_, scope)| match &self.scope[..] {
                [] => scope.is_empty(),
                globs => scope.is_empty() || globs.iter().all(|glob| holds(scope, glob)),
            })
    }
}

/// Refuses a pattern that is unusable or that Obsidian would run. It cannot be escaped instead,
/// because it must read back exactly from its code span.
fn checked(argument: &str, kind: Kind, value: &str) -> Result<String, String> {
    let value = value.trim();
    if value.contains(char::is_control) || value.len() > MAX_PATTERN_BYTES {
        return Err(format!(
            "`{argument}` must be one line of at most {MAX_PATTERN_BYTES} bytes"
        ));
    }
    if value.contains("<%") || value.trim_start_matches('\u{feff}').starts_with("$=") {
        let advice = "use avoid_regex, and write `<[%]` for `<%` and `[$]=` for `$=`";
        return Err(format!(
            "`{argument}` would run as code in Obsidian; {advice}"
        ));
    }
    let usable = match kind {
        Kind::Regex => Regex::new(value).and_then(|regex| regex.compile().map(drop)),
        Kind::Path => glob::check(value),
        _ => Ok(()),
    };
    usable.map_err(|cause| format!("`{argument}`: {cause}"))?;
    Ok(value.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, from_value, json};

    fn rules(arguments: Value) -> Result<Vec<String>, String> {
        let rules = from_value::<Avoid>(arguments).unwrap().rules()?;
        Ok(rules.iter().map(Rule::sentence).collect())
    }

    #[test]
    fn a_rule_holds_backticks_and_names_its_files() {
        let rules = rules(json!({"avoid_text": "`a`", "files": ["*.sh", "b/**"]}));
        assert_eq!(rules.unwrap(), ["Avoid text: `` `a` `` in `*.sh`, `b/**`."]);
    }

    #[test]
    fn a_rule_that_could_not_work_is_refused() {
        for (arguments, cause) in [
            (json!({"avoid_regex": "a(?!b)"}), "look-around"),
            (json!({"avoid_regex": "a*"}), "matches empty text"),
            (json!({"avoid_text": "<%= x"}), "would run as code"),
            (json!({"avoid_text": "a\nb"}), "one line"),
            (json!({"avoid_path": "*.{a"}), "bad glob"),
            (json!({"avoid_regex": "(a{99}){99}"}), "too complex"),
            (
                json!({"avoid_command": "ls", "files": ["a"]}),
                "for avoid_text",
            ),
        ] {
            assert!(rules(arguments).unwrap_err().contains(cause), "{cause}");
        }
    }
}
