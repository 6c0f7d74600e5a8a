//! Reads a note in which a git merge has left both sides, with or without conflict markers.

use std::collections::HashSet;

/// The note with spaces for its conflict markers, which Markdown would take for a heading and a
/// quote. Offsets stay the same.
pub fn without_markers(note: &str) -> String {
    let (mut text, mut in_conflict) = (String::with_capacity(note.len()), false);
    for line in note.split_inclusive('\n') {
        let words = line.trim_end();
        in_conflict |= words.starts_with("<<<<<<<");
        let markers = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
        match in_conflict && markers.iter().any(|marker| words.starts_with(marker)) {
            true => text.extend([&" ".repeat(words.len()), &line[words.len()..]]),
            false => text += line,
        }
        in_conflict &= !words.starts_with(">>>>>>>");
    }
    text
}

/// The YAML with only the first definition of each key.
pub fn first_definitions(yaml: &str) -> String {
    let (mut seen, mut is_first) = (HashSet::new(), true);
    let yaml = without_markers(yaml);
    let lines = yaml.split_inclusive('\n').filter(|line| {
        if !line.starts_with([' ', '-'])
            && let Some((key, _)) = line.split_once(':')
        {
            is_first = seen.insert(key);
        }
        is_first
    });
    lines.collect()
}
