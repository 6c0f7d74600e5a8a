//! Writes rules in the explicit notation of the `do-not-repeat` plugin, within its limits.

use notes::notation::{MAX_GLOBS, MAX_PATTERN_BYTES, check_glob_size};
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

type Check = fn(&str) -> Result<(), String>;

impl Avoid {
    /// A sentence for each pattern that is given.
    pub fn rules(&self) -> Result<Vec<String>, String> {
        let is_given = |value: &str| !value.trim().is_empty();
        let mut scope = String::new();
        for (index, glob) in self.files.iter().filter(|glob| is_given(glob)).enumerate() {
            if !is_given(&self.avoid_text) && !is_given(&self.avoid_regex) || index == MAX_GLOBS {
                return Err(format!(
                    "`files` takes up to {MAX_GLOBS} globs, for avoid_text or avoid_regex"
                ));
            }
            scope += if index == 0 { " in " } else { ", " };
            scope += &span(glob, check_glob).map_err(|cause| format!("`files` {cause}"))?;
        }
        let patterns: [(&str, &str, Check, &str); 4] = [
            ("text", &self.avoid_text, |_| Ok(()), &scope),
            ("regex", &self.avoid_regex, check_regex, &scope),
            ("path", &self.avoid_path, check_glob, ""),
            ("command", &self.avoid_command, |_| Ok(()), ""),
        ];
        let given = patterns
            .into_iter()
            .filter(|(_, value, ..)| is_given(value));
        let sentence = |(kind, value, check, scope)| match span(value, check) {
            Ok(span) => Ok(format!("Avoid {kind}: {span}{scope}.")),
            Err(cause) => Err(format!("`avoid_{kind}` {cause}")),
        };
        given.map(sentence).collect()
    }
}

/// `value` as a code span that reads back exactly, which rules out making it inert.
fn span(value: &str, check: Check) -> Result<String, String> {
    let value = value.trim();
    if value.contains(char::is_control) || value.len() > MAX_PATTERN_BYTES {
        return Err(format!(
            "must be one line of at most {MAX_PATTERN_BYTES} bytes"
        ));
    }
    if value.contains("<%") || value.trim_start_matches('\u{feff}').starts_with("$=") {
        let advice = "use avoid_regex, and write `<[%]` for `<%` and `[$]=` for `$=`";
        return Err(format!("would run as code in Obsidian; {advice}"));
    }
    check(value)?;
    Ok(notes::code::span(value))
}

fn check_regex(pattern: &str) -> Result<(), String> {
    let mut parser = regex_syntax::ParserBuilder::new();
    let parsed = parser
        .unicode(false)
        .utf8(false)
        .nest_limit(32)
        .build()
        .parse(pattern);
    let regex =
        parsed.map_err(|error| format!("must be in Rust's syntax, with ASCII classes: {error}"))?;
    match regex.properties().minimum_len() {
        Some(0) => Err("matches empty text, and so every edit; make it narrower".into()),
        _ => Ok(()),
    }
}

fn check_glob(glob: &str) -> Result<(), String> {
    check_glob_size(glob)?;
    fast_glob::validate(glob).map_err(|error| format!("is not a glob: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, from_value, json};

    fn rules(arguments: Value) -> Result<Vec<String>, String> {
        from_value::<Avoid>(arguments).unwrap().rules()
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
            (json!({"avoid_path": "*.{a"}), "not a glob"),
            (
                json!({"avoid_command": "ls", "files": ["a"]}),
                "for avoid_text",
            ),
        ] {
            assert!(rules(arguments).unwrap_err().contains(cause), "{cause}");
        }
    }
}
