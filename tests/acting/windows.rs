//! Programs on Windows, where many are batch files and a file has several names.

use super::user;
use crate::support::{User, assert_has, junction, short_name};

const LINT: &str =
    "on = ['prompt']\nprograms.lint = { command = ['record', '{files}'], in = ['~/project'] }";

fn run(user: &User, keys: &str, steps: &[&str]) -> Vec<String> {
    user.vault_of("vault", &[("rogue", keys, steps)]);
    user.session("project").prompt("Hello");
    serde_json::from_value(
        user.runs("rogue")
            .into_iter()
            .rfind(|run| run["event"] == "prompt")
            .unwrap()["log"]
            .take(),
    )
    .unwrap()
}

#[test]
fn a_batch_file_takes_an_ampersand_as_part_of_its_argument() {
    let user = user();
    user.write("project/a&record", "");
    run(
        &user,
        &LINT.replace("'{files}'", "'x&record', '{files}'"),
        &["run lint a&record"],
    );
    assert_eq!(user.recorded(), ["~/project: x&record ~/project/a&record"]);
}

#[test]
fn no_other_name_hands_a_protected_file_to_a_program() {
    let user = user();
    for file in ["project/.git/config", "project/a.py"] {
        user.write(file, "");
    }
    let short = format!("{}/config", short_name(&user.path("project/.git")));
    for file in [
        ".git./config",
        ".GIT/config",
        r".git\config",
        "GIT~1/config",
        &short,
        "a.py:x",
        "a.py.",
        "NUL",
        r"..\outside",
    ] {
        let results = run(&user, LINT, &[&format!("run lint {file}")]);
        assert_has(&results[0], "`lint` is not given 1 file");
    }
    assert_eq!(user.recorded(), [""; 0]);
    run(
        &user,
        LINT,
        &[&format!("run lint {}", user.path("project/a.py").display())],
    );
    assert_eq!(user.recorded(), ["~/project: ~/project/a.py"]);
}

#[test]
fn a_junction_hands_no_file_to_a_program() {
    let user = user();
    user.write("outside/a.py", "");
    junction(&user.path("outside"), &user.path("project/out"));
    assert_has(
        &run(&user, LINT, &["run lint out/a.py"])[0],
        "lies behind a link",
    );
    assert_eq!(user.recorded(), [""; 0]);
}
