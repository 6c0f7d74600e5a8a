//! Names of files and folders that Windows accepts too.
//!
//! A plugin does not know which system it runs on, and a vault may be synced to another. So a new
//! note gets such a name everywhere.

use crate::{among, template};

/// Fills in a path's placeholders, whose values must be free of the characters that Windows refuses.
/// Where they make a device's name, that name is changed. The template's own names stay as they are.
pub fn path(template: &str, values: &[(&str, &str)]) -> String {
    let fill = |part: &str| match template::fill(part, values) {
        filled if filled == part => filled,
        filled => without_device(&filled),
    };
    Vec::from_iter(template.split('/').map(fill)).join("/")
}

/// Returns a name that Windows accepts, which for nearly every name is the name itself.
pub fn name(name: &str) -> String {
    let mut name = name.replace([':', '<', '>', '"', '|', '?', '*'], "-");
    name.extend(name.ends_with(['.', ' ']).then_some('_'));
    without_device(&name)
}

/// Turns `con.md` into `con_.md`. Windows takes such a name for a device, whatever its extension.
fn without_device(name: &str) -> String {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ');
    let lowercase = stem.to_ascii_lowercase();
    let port = (lowercase.strip_prefix("com")).or(lowercase.strip_prefix("lpt"));
    let is_device = among("aux con conin$ conout$ nul prn", &lowercase)
        || port.is_some_and(|it| among("0 1 2 3 4 5 6 7 8 9 ¹ ² ³", it));
    let mark = if is_device { "_" } else { "" };
    [stem, mark, &name[stem.len()..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_windows_refuses_is_changed() {
        for (given, expected) in [
            ("NUL", "NUL_"),
            ("con.js", "con_.js"),
            ("aux .a.b", "aux_ .a.b"),
            ("com1", "com1_"),
            ("lpt²", "lpt²_"),
            ("what?", "what-"),
            ("etc.", "etc._"),
            ("com10", "com10"),
            ("console.js", "console.js"),
        ] {
            assert_eq!(name(given), expected);
        }
    }

    #[test]
    fn only_a_whole_name_that_a_value_makes_is_changed() {
        let filled = path("aux/{a}/x-{a}/{a}.md", &[("a", "con")]);
        assert_eq!(filled, "aux/con_/x-con/con_.md");
    }
}
