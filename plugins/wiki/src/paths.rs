//! From a path in the settings, with its placeholders, to the notes that it stands for.

use crate::head::Head;
use notes::{portable, saving, template};
use vaulthook_sdk::{Result, optional, vault};

/// Returns a glob for all notes in a template's folder, so that notes that were named by hand count
/// too.
pub fn folder_glob(template: &str) -> String {
    let fixed = template.split('{').next().unwrap_or_default();
    format!("{}**/*.md", notes::folder(fixed))
}

/// The path of a new note.
pub fn path(template: &str, date: &str, slug: &str) -> String {
    let fill = |slug| portable::path(template, &[("date", date), ("slug", slug)]);
    let path = fill(slug);
    // Agents read CLAUDE.md, AGENTS.md and GEMINI.md as instructions, on macOS in any letter case,
    // so no note may get such a name.
    match notes::links::stem(&path) {
        "claude" | "agents" | "gemini" => fill(&format!("{slug}-notes")),
        _ => path,
    }
}

/// The path of the note that `is_meant` accepts, or else of a new one. Another note may have the
/// same slug, and the name then gets `-2`, `-3` and so on.
pub fn path_for(
    template: &str,
    date: &str,
    slug: &str,
    is_meant: impl Fn(&Head) -> bool,
) -> Result<String> {
    // A note that already has a name such as `con.md` keeps it, though no new note gets one.
    let literal = template::fill(template, &[("date", date), ("slug", slug)]);
    if literal != portable::path(template, &[("date", date), ("slug", slug)])
        && let Some(file) = notes::listed(&literal)
    {
        saving::ensure_finished(&file)?;
        if is_meant(&Head::read(&literal)?) {
            return Ok(literal);
        }
    }
    let (mut candidate, mut number) = (path(template, date, slug), 1);
    while let Some(file) = optional(vault::stat(&candidate))? {
        saving::ensure_finished(&file)?;
        if is_meant(&Head::read(&candidate)?) {
            break;
        }
        number += 1;
        candidate = path(template, date, &format!("{slug}-{number}"));
    }
    Ok(candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_stands_for_its_whole_folder() {
        assert_eq!(folder_glob("02-wiki/wiki-{slug}.md"), "02-wiki/**/*.md");
        assert_eq!(folder_glob("logs/{date}/{slug}.md"), "logs/**/*.md");
    }

    #[test]
    fn a_note_is_never_named_after_a_device_of_windows() {
        assert_eq!(path("wiki/{slug}.md", "", "aux"), "wiki/aux_.md");
        assert_eq!(path("wiki-{slug}.md", "", "aux"), "wiki-aux.md");
    }

    #[test]
    fn an_article_never_becomes_an_agents_instructions() {
        assert_eq!(path("wiki/{slug}.md", "", "agents"), "wiki/agents-notes.md");
        assert_eq!(path("wiki-{slug}.md", "", "agents"), "wiki-agents.md");
    }
}
