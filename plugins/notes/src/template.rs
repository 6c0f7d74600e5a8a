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

/// Refuses a word in braces that is none of `names`. `key` is the setting that holds `template`.
pub fn check(key: &str, template: &str, names: &[&str]) -> Result<(), String> {
    let unknown = (template.split('{').skip(1))
        .filter_map(|part| Some(part.split_once('}')?.0))
        .find(|name| name.trim_start().starts_with(char::is_alphabetic) && !names.contains(name));
    let Some(unknown) = unknown else {
        return Ok(());
    };
    let valid = match names {
        [] => "none".into(),
        _ => format!("{{{}}}", names.join("}, {")),
    };
    Err(format!(
        "`{key}` has the unknown placeholder {{{unknown}}}; it takes {valid}"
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
    fn only_a_word_in_braces_is_a_placeholder() {
        assert_eq!(check("k", r#"{a} {} {"b": 1} {"#, &["a"]), Ok(()));
        for template in ["{A}", "{ a }", "{a:YYYY}", "{a}{{b}}"] {
            assert!(check("k", template, &["a"]).is_err(), "{template}");
        }
    }
}
