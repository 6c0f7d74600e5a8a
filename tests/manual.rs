//! The manual agrees with the program, and its links lead somewhere.

use crate::support::{User, source};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use std::fs;
use std::path::{Path, PathBuf};

/// All that follows this line in `docs/commands.md` is generated.
const MARKER: &str =
    "<!-- The rest of this page is generated from --help by tests/manual.rs. -->\n";

/// A checkout on Windows may have CRLF line ends.
fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

/// The names under "Commands:" in a help text.
fn subcommands(help: &str) -> impl Iterator<Item = &str> {
    let list = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    list.take_while(|line| !line.is_empty())
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
}

/// A section with the help of a command, followed by those of its subcommands.
fn reference(user: &User, command: &[&str]) -> String {
    let help = user.ok(&[command, &["--help"]].concat());
    let help = help.replace("vaulthook.exe", "vaulthook");
    let level = if command.len() < 2 { "###" } else { "####" };
    let title = [&["vaulthook"], command].concat().join(" ");
    let text = Vec::from_iter(help.lines().map(str::trim_end)).join("\n");
    let mut sections = format!("\n{level} {title}\n\n```text\n{text}\n```\n");
    for name in subcommands(&help) {
        sections += &reference(user, &[command, &[name]].concat());
    }
    sections
}

#[test]
fn the_command_reference_is_what_the_program_prints() {
    let path = source("docs/commands.md");
    let page = read(&path);
    let (introduction, _) = page.split_once(MARKER).expect("the marker is gone");
    let current = format!("{introduction}{MARKER}{}", reference(&User::new(), &[]));
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        return fs::write(path, current).unwrap();
    }
    assert!(
        page == current,
        "docs/commands.md is stale. Rewrite it with\n    \
         UPDATE_MANUAL=1 cargo test --locked --test product manual::\n\n{}",
        similar::TextDiff::from_lines(&page, &current).unified_diff()
    );
}

fn pages() -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(source("docs")).sort_by_file_name();
    (files.into_iter().map(|file| file.unwrap().into_path()))
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain(["README.md", "examples/plugins/README.md"].map(source))
        .collect()
}

/// The targets of a page's links and images.
fn links(page: &str) -> Vec<String> {
    let target = |event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            Some(dest_url.into_string())
        }
        _ => None,
    };
    let events = Parser::new_ext(page, Options::ENABLE_TABLES);
    events.filter_map(target).collect()
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let (mut anchors, mut text) = (Vec::new(), String::new());
    for event in Parser::new_ext(page, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Heading { .. }) => text.clear(),
            Event::Text(part) | Event::Code(part) => text += &part,
            Event::End(TagEnd::Heading(_)) => {
                let mut slug = text.to_lowercase().replace(' ', "-");
                slug.retain(|it| it.is_alphanumeric() || "-_".contains(it));
                let numbered = (1..).map(|number| format!("{slug}-{number}"));
                let mut names = [slug.clone()].into_iter().chain(numbered);
                anchors.push(names.find(|name| !anchors.contains(name)).unwrap());
            }
            _ => {}
        }
    }
    anchors
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => page.into(),
        _ => page.parent().unwrap().join(file),
    };
    target.exists() && (anchor.is_empty() || anchors(&read(&target)).contains(&anchor.into()))
}

#[test]
fn each_relative_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in links(&read(&page)) {
            if !link.contains("://") && !resolves(&page, &link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}
