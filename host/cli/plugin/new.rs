//! Starts a plugin project. A template is only data: a folder in `host/templates`.

use crate::config::formats;
use crate::files;
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use include_dir::{Dir, DirEntry, include_dir};
use std::fs;
use std::path::{Path, PathBuf};

/// In this folder the interface and the SDK are symbolic links, so that the repository holds each once.
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/host/templates");

const NEXT_STEPS: &str = "\
Created {{name}}. Its handler is {{handler}}, and manifest.json says what it asks for.
Building needs {{needs}}.

  cd {{folder}}
  {{build}}
  vaulthook plugin test {{built}}
  vaulthook plugin add {{built}}";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  vaulthook plugin new reminders --lang rust
  vaulthook plugin new ~/code/my-guard --lang js")]
pub struct Args {
    /// The folder to create, which also names the plugin
    name: PathBuf,
    /// The language to write it in
    #[arg(long, value_enum, ignore_case = true)]
    lang: Language,
}

/// A language's name on the command line is also that of its template's folder.
#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Rust,
    #[value(alias = "javascript")]
    Js,
    #[value(alias = "py")]
    Python,
}

impl Language {
    /// What the placeholders that depend on the language stand for.
    fn values(self) -> [(&'static str, &'static str); 4] {
        match self {
            Self::Rust => [
                ("{{handler}}", "src/lib.rs"),
                ("{{needs}}", "Rust, after `rustup target add wasm32-wasip2`"),
                ("{{build}}", "cargo build --release --target wasm32-wasip2"),
                ("{{built}}", "target/wasm32-wasip2/release/plugin.wasm"),
            ],
            Self::Js => [
                ("{{handler}}", "plugin.js"),
                ("{{needs}}", "Node.js and npm"),
                ("{{build}}", "npm install && npm run build"),
                ("{{built}}", "plugin.wasm"),
            ],
            Self::Python => [
                ("{{handler}}", "app.py"),
                ("{{needs}}", "Python 3.11 or later, with venv"),
                ("{{build}}", "sh build.sh"),
                ("{{built}}", "plugin.wasm"),
            ],
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let project = &args.name;
    let resolved = files::resolve(project);
    let name = resolved.file_name().unwrap_or_default().to_string_lossy();
    ensure!(
        formats::is_name(&name) && !name.starts_with(|c: char| c.is_ascii_digit()),
        "`{name}` cannot name a plugin; start with a letter, and use at most 48 letters, digits, `-` and `_`"
    );
    let is_empty = || fs::read_dir(project).is_ok_and(|mut folder| folder.next().is_none());
    ensure!(
        project.symlink_metadata().is_err() || is_empty(),
        "{} exists already; choose another name",
        project.display()
    );
    let values = [&[("{{name}}", &*name)], &args.lang.values()[..]].concat();
    let language = args.lang.to_possible_value().expect("none is hidden");
    for folder in ["common", language.get_name()] {
        let folder = TEMPLATES.get_dir(folder).expect("it is embedded");
        copy(folder, project, &values)
            .with_context(|| format!("cannot create {}", project.display()))?;
    }
    let next_steps = fill(NEXT_STEPS, &values).replace("{{folder}}", &files::quoted(project));
    say!("{next_steps}");
    Ok(())
}

fn fill(text: &str, values: &[(&str, &str)]) -> String {
    (values.iter()).fold(text.into(), |text, (key, value)| text.replace(key, value))
}

fn copy(from: &Dir, to: &Path, values: &[(&str, &str)]) -> std::io::Result<()> {
    fs::create_dir_all(to)?;
    from.entries().iter().try_for_each(|entry| {
        let name = entry.path().file_name().unwrap_or_default();
        // Under their real names, git would obey a .gitignore and Cargo would not package a crate.
        let name = name.to_string_lossy().replace("dot-", ".");
        let target = to.join(name.trim_end_matches(".in"));
        match entry {
            DirEntry::Dir(folder) => copy(folder, &target, values),
            DirEntry::File(file) => fs::write(
                target,
                fill(&String::from_utf8_lossy(file.contents()), values),
            ),
        }
    })
}
