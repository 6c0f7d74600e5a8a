//! Starts a plugin project. A template is only data: folders in `host/templates`.

use crate::config::formats;
use crate::files;
use crate::system::paths::with_slashes;
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use include_dir::{Dir, DirEntry, include_dir};
use std::fs;
use std::path::{Path, PathBuf};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/host/templates");

/// The files that every project gets from elsewhere in the repository.
const SHARED: [(&str, &str); 2] = [
    ("sdk/LICENSE", include_str!("../../../LICENSE")),
    (
        "sdk/wit/plugin.wit",
        include_str!("../../../wit/plugin.wit"),
    ),
];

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
  vaulthook plugin new ~/code/my-guard --lang ts")]
pub struct Args {
    /// The folder to create, which also names the plugin
    name: PathBuf,
    /// The language to write it in
    #[arg(long, value_enum, ignore_case = true)]
    lang: Language,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Rust,
    #[value(alias = "javascript")]
    Js,
    #[value(alias = "typescript")]
    Ts,
    #[value(alias = "py")]
    Python,
}

impl Language {
    /// The folders in `host/templates` that together make a project.
    fn folders(self) -> &'static [&'static str] {
        match self {
            Self::Rust => &["common", "rust"],
            Self::Js => &["common", "node", "js"],
            Self::Ts => &["common", "node", "ts"],
            Self::Python => &["common", "python"],
        }
    }

    /// What each placeholder stands for in the project of a plugin with this name.
    fn values(self, name: &str) -> Vec<(&'static str, String)> {
        let node = |handler| {
            let setup = "uses: actions/setup-node@v4\n        with:\n          node-version: 22";
            [
                handler,
                "Node.js and npm",
                setup,
                "npm install && npm run build",
            ]
        };
        let [handler, needs, setup, build] = match self {
            Self::Rust => [
                "src/lib.rs",
                "Rust, after `rustup target add wasm32-unknown-unknown`",
                "run: rustup target add wasm32-unknown-unknown",
                "cargo build --release --target wasm32-unknown-unknown",
            ],
            Self::Js => node("plugin.js"),
            Self::Ts => node("plugin.ts"),
            Self::Python => [
                "app.py",
                "Python 3.11 or later, with venv",
                "uses: actions/setup-python@v5\n        with:\n          python-version: \"3.13\"",
                "sh build.sh",
            ],
        };
        let built = match self {
            Self::Rust => format!(
                "target/wasm32-unknown-unknown/release/{}",
                name.replace('-', "_")
            ),
            _ => name.into(),
        };
        vec![
            ("{{name}}", name.into()),
            ("{{handler}}", handler.into()),
            ("{{needs}}", needs.into()),
            ("{{setup}}", setup.into()),
            ("{{build}}", build.into()),
            ("{{built}}", built + ".wasm"),
            // The bundled plugins build the Rust SDK from `plugins/sdk`, with the repository's `wit`.
            (r#"path: "../../wit""#, r#"path: "wit""#.into()),
        ]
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
        with_slashes(project)
    );
    let values = args.lang.values(&name);
    create(project, args.lang, &values)
        .with_context(|| format!("cannot create {}", with_slashes(project)))?;
    let next_steps = fill(NEXT_STEPS, &values).replace("{{folder}}", &files::quoted(project));
    say!("{next_steps}");
    Ok(())
}

fn create(project: &Path, language: Language, values: &[(&str, String)]) -> std::io::Result<()> {
    for folder in language.folders() {
        let folder = TEMPLATES.get_dir(folder).expect("it is embedded");
        copy(folder, project, values)?;
    }
    fs::create_dir_all(project.join("sdk/wit"))?;
    (SHARED.iter()).try_for_each(|(path, text)| fs::write(project.join(path), text))
}

fn fill(text: &str, values: &[(&str, String)]) -> String {
    (values.iter()).fold(text.into(), |text, (key, value)| text.replace(key, value))
}

fn copy(from: &Dir, to: &Path, values: &[(&str, String)]) -> std::io::Result<()> {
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
