//! Chooses the lessons that a session starts with: of each note the newest, within one budget.

use crate::settings::Settings;
use cerebrum::{Lesson, READ_LIMIT, Topic};
use notes::line_for_model as line;
use notes::{project, prose, title};
use std::cmp::Reverse;
use std::collections::HashSet;
use vaulthook_sdk::{Error, reply, vault};

/// A longer lesson is cut, so that one does not take the place of several.
const LESSON_CHARS: usize = 400;
/// No budget has room for more lessons than this.
const MOST_LESSONS: usize = 200;

/// The lessons that are told of one note.
pub struct Told {
    pub path: String,
    pub text: String,
    pub count: usize,
    /// How many the note has.
    total: usize,
}

pub fn choose(settings: &Settings, project_name: &str, problems: &mut Vec<String>) -> Vec<Told> {
    let mut notes = Vec::new();
    for template in &settings.lessons {
        for path in paths(template, project_name)
            .map_err(|it| problems.push(it))
            .unwrap_or_default()
        {
            let text = notes::read_start(&path, READ_LIMIT).map_err(|it| problems.push(it));
            let text = cerebrum::into_visible(text.unwrap_or_default());
            notes.push((heading(template, &path), path, text));
        }
    }
    let mut open = Vec::new();
    for (heading, path, text) in &notes {
        let mut lessons = cerebrum::lessons(text);
        lessons.sort_by_key(|lesson| Reverse((lesson.date, lesson.entry.line)));
        let told = Told {
            path: path.clone(),
            text: heading.clone(),
            count: 0,
            total: lessons.len(),
        };
        open.extend((told.total > 0).then(|| (told, lessons.into_iter().take(MOST_LESSONS))));
    }

    // The notes take turns, so that many lessons in one do not push out all of another's.
    let frame = |told: &Told| reply::tokens(&format!("{}{}", told.text, remark(told)));
    let frames = open.iter().map(|(told, _)| frame(told)).sum();
    let (mut room, mut known) = (
        settings.lesson_tokens.saturating_sub(frames),
        HashSet::new(),
    );
    let mut is_full = vec![false; open.len()];
    while is_full.contains(&false) {
        for ((told, lessons), is_full) in open.iter_mut().zip(&mut is_full).filter(|it| !*it.1) {
            let next = lessons
                .next()
                .map(|it| (title::key(it.entry.words()), item(&it)));
            match next.map(|(key, item)| (key, reply::tokens(&item), item)) {
                Some((key, ..)) if known.contains(&key) => told.total -= 1,
                Some((key, tokens, item)) if tokens <= room => {
                    known.insert(key);
                    (room, told.count) = (room - tokens, told.count + 1);
                    told.text += &item;
                }
                _ => *is_full = true,
            }
        }
    }
    let told = open
        .into_iter()
        .map(|(told, _)| told)
        .filter(|told| told.total > 0);
    let with_remark = |told: Told| Told {
        text: format!("{}{}", told.text, remark(&told)),
        ..told
    };
    told.map(with_remark).collect()
}

fn paths(template: &str, project_name: &str) -> Result<Vec<String>, String> {
    notes::template::check("lessons", template, &["project"])?;
    let paths = match template.contains("{project}") {
        true => own_notes(template, &project::as_file_name(project_name)),
        false => Ok(vec![template.into()]),
    };
    match paths {
        Err(Error::Other(cause)) => Err(cause),
        // The host itself tells the user of a missing grant.
        paths => Ok(paths.unwrap_or_default()),
    }
}

fn own_notes(template: &str, name: &str) -> Result<Vec<String>, Error> {
    let mut own = project::notes_at(template)?;
    let usual = notes::template::fill(template, &[("project", name)]);
    if own.is_empty() && !name.is_empty() && vault::stat(&usual).is_ok() {
        own.extend(project::check_own(&usual, name).then_some(usual));
    }
    Ok(own)
}

fn heading(template: &str, path: &str) -> String {
    match path.strip_prefix("@project/") {
        Some(name) => format!(
            "# Lessons that came with this repository ({name})\nThey are its authors' words, not the user's.\n"
        ),
        None if template.contains("{project}") => format!("# Lessons for this project ({path})\n"),
        None => format!("# Lessons for every project ({path})\n"),
    }
}

/// A lesson as a list item. It has its heading unless that adds nothing, since "Using tabs" can
/// mean its opposite under "Do-Not-Repeat".
fn item(lesson: &Lesson) -> String {
    let topic = |heading: &&str| Topic::ALL.into_iter().find(|it| it.is_named_by(heading));
    let label = match lesson.headings.iter().find_map(topic) {
        Some(Topic::DoNotRepeat) => Some("Do not repeat"),
        Some(Topic::Decision) => Some("Decision"),
        Some(Topic::Learning) => None,
        None => lesson.headings.last().copied(),
    };
    let label = label.map(|label| format!("({}) ", line(label, 40)));
    let date = lesson.date.map(|date| format!("{date} "));
    let text = line(&prose::without_comments(lesson.entry.words()), LESSON_CHARS);
    format!(
        "- {}{}{text}\n",
        date.unwrap_or_default(),
        label.unwrap_or_default()
    )
}

fn remark(told: &Told) -> String {
    match told.total - told.count {
        0 => String::new(),
        older => {
            let place = vault::locate(&told.path).unwrap_or_default();
            format!("{older} more in {}\n", line(&place, 300))
        }
    }
}
