//! Settings that hold `{name}` placeholders.

/// Replaces each known `{name}` in one pass, so that a value is never read as a placeholder.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut parts = template.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let known = part.split_once('}').and_then(|(name, rest)| {
            let (_, value) = values.iter().find(|(known, _)| *known == name)?;
            Some([*value, rest])
        });
        filled.extend(known.unwrap_or(["{", part]));
    }
    filled
}

/// Whether a path in the settings is a glob, which is so if it has a `*` or a group like `{a,b}`.
pub fn is_glob(path: &str) -> bool {
    path.contains('*') || braced(path).any(|group| group.contains(','))
}

/// Refuses a word in braces that is none of `names`. `key` is the setting that holds `template`.
pub fn check(key: &str, template: &str, names: &[&str]) -> Result<(), String> {
    braced(template).try_for_each(|word| check_word(key, word, names))
}

/// Does what [`check`] does for a setting that takes a glob, where `{a,b}` is no placeholder.
pub fn check_glob(key: &str, glob: &str, names: &[&str]) -> Result<(), String> {
    let mut words = braced(glob).filter(|word| !word.contains(','));
    words.try_for_each(|word| check_word(key, word, names))
}

fn braced(text: &str) -> impl Iterator<Item = &str> {
    (text.split('{').skip(1)).filter_map(|part| Some(part.split_once('}')?.0))
}

fn check_word(key: &str, word: &str, names: &[&str]) -> Result<(), String> {
    if names.contains(&word) || !word.trim_start().starts_with(char::is_alphabetic) {
        return Ok(());
    }
    let valid = match names {
        [] => "none".into(),
        _ => format!("{{{}}}", names.join("}, {")),
    };
    Err(format!(
        "`{key}` has the unknown placeholder {{{word}}}; it takes {valid}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_not_filled_in_turn() {
        let values = [("a", "{b}"), ("b", "2")];
        assert_eq!(fill("{a}-{b}-{c}-{", &values), "{b}-2-{c}-{");
    }

    #[test]
    fn only_a_glob_may_hold_alternatives() {
        assert_eq!(check_glob("k", "{logs,wiki}/{a}.md", &["a"]), Ok(()));
        assert!(check_glob("k", "{logs,wiki}/{b}.md", &["a"]).is_err());
        assert!(check("k", "{logs,wiki}/a.md", &[]).is_err());
        assert_eq!(
            ["*.md", "{a,b}.md", "{a}, b.md"].map(is_glob),
            [true, true, false]
        );
    }

    #[test]
    fn only_a_word_in_braces_is_a_placeholder() {
        assert_eq!(check("k", r#"{a} {} {"b": 1} {"#, &["a"]), Ok(()));
        for template in ["{A}", "{ a }", "{a:YYYY}", "{a}{{b}}"] {
            assert!(check("k", template, &["a"]).is_err(), "{template}");
        }
    }
}
