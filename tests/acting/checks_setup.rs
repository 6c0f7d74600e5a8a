//! `vaulthook checks`.

use super::user;
use crate::support::{User, all_of, assert_has, assert_lacks, by_system};

const CONFIG: &str = "vault/vaulthook.toml";

fn refused(user: &User, folder: &str, args: &[&str]) -> String {
    let output = user
        .command(&[&["checks"], args].concat())
        .current_dir(user.path(folder))
        .output()
        .unwrap();
    assert!(!output.status.success());
    all_of(&output)
}

#[test]
fn it_proposes_what_the_project_uses_and_has_installed() {
    let user = user();
    user.configure("# Mine\n");
    user.write(
        "project/pyproject.toml",
        "\u{feff}[tool.ruff]\r\n[tool.pytest.ini_options]\r\n",
    );
    user.write(
        "project/package.json",
        r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#,
    );
    user.edit("project/package.json", "{", r#"{"prettier":{},"#);
    user.write("project/biome.json", "{}");
    user.write("project/.git/HEAD", "");
    user.script(
        by_system("project/.venv/bin/ruff", "project/.venv/Scripts/ruff"),
        "echo F401\nexit 1",
    );
    user.program_is(
        "pytest",
        by_system(r#"record pytest "$@""#, "record pytest %*"),
    );

    let asked = refused(&user, "project", &[]);
    for part in [
        "prettier is left out",
        "biome is left out: `biome` is not on the PATH",
        "run `pytest --quiet --maxfail=3` in ~/project, with all your rights",
        "add --yes",
    ] {
        assert_has(&asked, part);
    }
    assert_eq!(user.read(CONFIG), "# Mine\n");
    let printed = user.ok_in("project/.venv", &["checks", "--yes"]);
    assert_lacks(&printed, "npm");
    let session = user.session("project");
    assert_has(&session.writes("a.py", "import os").context, "F401");
    session.stop().assert_silent();
    assert_eq!(user.recorded(), ["~/project: pytest --quiet --maxfail=3"]);

    let config = user.read(CONFIG);
    assert_has(
        &user.ok_in("project", &["checks"]),
        "after an edit of *.{py,pyi}",
    );
    assert_eq!(user.read(CONFIG), config);
}

#[test]
fn projects_share_what_is_the_same_and_each_can_be_taken_out() {
    let user = user();
    let own = "\u{feff}[plugins.checks] # mine\r\nsource = 'bundled:checks'\r\non = ['after-tool', 'turn-end']\r\n\
        allow = ['context', 'resume']\r\nenabled = false\r\n\r\n[plugins.checks.programs.record]\r\ncommand = ['true']\r\nin = ['~/c']\r\n\r\n\
        [[plugins.checks.settings.before-stop]]\r\nrun = 'record'\r\n";
    user.configure(own);
    ["a", "b"]
        .iter()
        .for_each(|it| user.write(&format!("{it}/.git/HEAD"), ""));
    user.add_worktree("b", "side");
    user.ok_in(
        "a",
        &[
            "checks",
            "-y",
            "--files",
            "*.c",
            "--after-edit",
            "record 'the same' {files}",
        ],
    );
    user.ok_in("a", &["checks", "-y", "--before-stop", "record --only-a"]);
    user.ok_in(
        "side",
        &[
            "checks",
            "-y",
            "--files",
            "*.c",
            "--after-edit",
            "record 'the same' {files}",
        ],
    );
    assert_has(&user.read(CONFIG), r#"in = ["~/a", "~/b"]"#);
    let work = || {
        user.write("runs", "");
        for session in ["a", "b"].map(|folder| user.session(folder)) {
            session.writes("x.c", "").assert_silent();
            session.stop().assert_silent();
        }
        user.recorded()
    };
    assert_eq!(
        work(),
        [
            "~/a: the same ~/a/x.c",
            "~/a: --only-a",
            "~/b: the same ~/b/x.c"
        ]
    );
    assert_has(
        &user.ok_in("a", &["checks", "--remove"]),
        "No checks run in ~/a.",
    );
    assert_eq!(work(), ["~/b: the same ~/b/x.c"]);
    user.ok_in("b", &["checks", "--remove"]);
    let left = user.read(CONFIG);
    assert_lacks(&left, "the same");
    for line in own
        .split_inclusive('\n')
        .filter(|it| !it.starts_with("enabled"))
    {
        assert_has(&left, line);
    }
}

#[test]
fn a_new_rule_gets_a_line_of_its_own_and_comments_stay_where_they_are() {
    let user = user();
    for (old, kept) in [
        ("[]", "[\n"),
        ("[{ run = 'a' }]", "[{ run = 'a' },\n"),
        ("[\n  { run = 'a' } # why\n]", "[\n  { run = 'a' }, # why\n"),
        (
            "[\n  { run = 'a' }, # why\n]",
            "[\n  { run = 'a' }, # why\n",
        ),
    ] {
        user.configure(&format!(
            "[plugins.checks]\nsource = 'bundled:checks'\nsettings.before-stop = {old}\n"
        ));
        user.ok_in("project", &["checks", "-y", "--before-stop", "record"]);
        assert_has(
            &user.read(CONFIG),
            &format!("= {kept}  {{ files = \"*\", run = \"record\" }},\n]\n"),
        );
    }
}

#[test]
fn a_mistake_changes_nothing() {
    let user = user();
    user.configure("");
    for (folder, args, cause) in [
        (
            "project",
            &["-y"][..],
            "found no linter or tests to run in ~/project; name them",
        ),
        (
            "",
            &["-y", "--before-stop", "record"],
            "run this in a project's folder",
        ),
        (
            "project",
            &["-y", "--before-stop", "record && record"],
            "`&&` needs a shell",
        ),
        (
            "project",
            &["-y", "--before-stop", "record 'a"],
            "is a quote missing?",
        ),
        (
            "project",
            &["-y", "--before-stop", "absent"],
            "`absent` is not on the PATH",
        ),
        (
            "project",
            &["-y", "--after-edit", "record {files}"],
            "--files",
        ),
        (
            "project",
            &["--remove"],
            "~/project has no checks of its own",
        ),
    ] {
        assert_has(&refused(&user, folder, args), cause);
    }
    assert_eq!(user.read(CONFIG), "");
}
