//! The host's imports run one way, as `docs/architecture.md` says.

use crate::support::source;
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The host's modules. Each may use only those after it.
const ORDER: &str = "cli download doctor dispatch sandbox programs search routing user config vault bundled agent \
    transcript presets finding reply event toml frontmatter background json files system text shell";

/// The host's source files, from `host/`, with their code apart from comments and tests.
fn sources() -> Vec<(PathBuf, String)> {
    let host = source("host");
    let is_code = |entry: &walkdir::DirEntry| {
        let name = entry.path().file_stem().unwrap();
        name != "templates" && name != "tests"
    };
    let entries = walkdir::WalkDir::new(&host).into_iter();
    let paths = (entries.filter_entry(is_code)).map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code = lines.filter(|line| !line.trim_start().starts_with("//"));
        (path.strip_prefix(&host).unwrap().into(), code.collect())
    };
    let is_rust = |path: &PathBuf| path.extension().is_some_and(|end| end == "rs");
    paths.filter(is_rust).map(read).collect()
}

/// The names that come right after `prefix`, alone or in a `{…}` list.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let tokens = Regex::new(r"\w+|[{},]").unwrap();
    for rest in code.split(prefix).skip(1) {
        let (mut depth, mut starts_path) = (0, true);
        for token in tokens.find_iter(rest).map(|token| token.as_str()) {
            match token {
                "{" => depth += 1,
                "}" => depth -= 1,
                name if starts_path => drop(names.insert(name.to_owned())),
                _ => {}
            }
            starts_path = depth == 1 && matches!(token, "{" | ",");
            if depth <= 0 {
                break;
            }
        }
    }
    names
}

fn module_of(path: &Path) -> String {
    let top = Path::new(path.iter().next().unwrap());
    top.file_stem().unwrap().to_str().unwrap().into()
}

#[test]
fn imports_are_read_in_every_form() {
    let code = "use crate::{a, b::{c, d}, e::f};use crate::g::{h, i};fn j() { crate::k::l() }";
    assert_eq!(
        Vec::from_iter(names_after("crate::", code)),
        ["a", "b", "e", "g", "k"]
    );
}

#[test]
fn a_module_uses_only_those_below_it() {
    let rank = |module: &str| {
        let found = ORDER.split(' ').position(|name| name == module);
        found.unwrap_or_else(|| panic!("give `{module}` its place in ORDER"))
    };
    let mut upward = Vec::new();
    for (path, code) in sources().iter().filter(|(path, _)| path != "main.rs") {
        let own = rank(&module_of(path));
        let mut used = names_after("crate::", code);
        // Enough steps of `super::` lead to the crate's root as well.
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        used.extend(names_after(&"super::".repeat(depth), code));
        let above = used.iter().filter(|module| rank(module) < own);
        upward.extend(above.map(|module| format!("{} uses {module}", path.display())));
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

/// This sees imports that name the sibling, and not what a `mod.rs` passes on under its own name.
#[test]
fn no_two_sibling_files_import_each_other() {
    let mut imports = BTreeSet::new();
    for (path, code) in sources() {
        let module = match path.ends_with("mod.rs") {
            true => path.parent().unwrap().to_owned(),
            false => path.with_extension(""),
        };
        let folder = module.parent().unwrap();
        let in_full = Path::new("crate").join(folder).join("");
        let mut used = names_after("super::", &code);
        used.extend(names_after(
            &in_full.to_str().unwrap().replace(['/', '\\'], "::"),
            &code,
        ));
        imports.extend(used.iter().map(|name| (module.clone(), folder.join(name))));
    }
    let is_mutual = |(a, b): &&(PathBuf, PathBuf)| a < b && imports.contains(&(b.into(), a.into()));
    let circles: Vec<_> = imports.iter().filter(is_mutual).collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn agents_and_bundled_plugins_are_named_only_in_their_own_folders() {
    // "context" and "exporter" are also words for what any plugin can give or be.
    let plugins =
        Regex::new(r#"tracker|recall|recap|do-not-repeat|wiki|cerebrum|prime\.md|"exporter""#)
            .unwrap();
    let agents = Regex::new("(?i)claude|codex|gemini|copilot|opencode").unwrap();
    let mut misplaced = Vec::new();
    for (path, code) in sources() {
        let module = module_of(&path);
        let names_agent = module != "agent" && agents.is_match(&code);
        if !matches!(&*module, "bundled" | "presets") && (names_agent || plugins.is_match(&code)) {
            misplaced.push(path);
        }
    }
    assert!(misplaced.is_empty(), "{misplaced:#?}");
}

#[test]
fn only_one_folder_has_code_for_a_single_system() {
    let marks =
        r"cfg!?\(\w*\(?(unix|windows|target_)|\bos::|\b(rustix|libc|signal_hook|windows_sys)::";
    let marks = Regex::new(marks).unwrap();
    let marked = sources()
        .into_iter()
        .filter(|(_, code)| marks.is_match(code));
    let modules = BTreeSet::from_iter(marked.map(|(path, _)| module_of(&path)));
    assert_eq!(Vec::from_iter(modules), ["system"]);
}

/// The hook, `mcp`, `doctor`, `preview` and `compile` share code with the commands that download,
/// so each step from the network up to those commands is held here.
#[test]
fn only_commands_that_the_user_typed_reach_the_network() {
    for (name, allowed) in [
        (
            r"\b(ureq|rustls|(std|rustix|tokio)::net)\b",
            "download/ system/unix/certificates.rs system/windows/certificates.rs",
        ),
        (r"\bdownload::|crate::\{[^;]*\bdownload\b", "cli/fetch.rs"),
        (
            r"\bfetch::(with_bar|pinned|\{|\*)",
            "cli/trust.rs cli/plugin/offer.rs",
        ),
        (
            r"\bOffer::get\b",
            "cli/plugin/add.rs cli/plugin/update.rs cli/plugin/inspect.rs",
        ),
        (r"\b(add|update|inspect)::run\b", "cli/plugin/mod.rs"),
        (r"\b(trust|plugin)::run\b", "cli/mod.rs"),
    ] {
        let pattern = Regex::new(name).unwrap();
        let mut users = sources();
        users.retain(|(_, code)| pattern.is_match(code));
        assert!(!users.is_empty(), "nothing has {name}");
        for (path, _) in users {
            let is_allowed = allowed.split(' ').any(|it| path.starts_with(it));
            assert!(is_allowed, "{} has {name}", path.display());
        }
    }
}
