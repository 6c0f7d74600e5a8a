//! The branch and the changed files, from real repositories.

use super::user;
use crate::support::{User, all_of, posix_shell};

const KEYS: &str = "on = ['prompt']\nallow = ['git']";

/// Runs shell commands in `~/project`.
fn shell(user: &User, script: &str) {
    user.write(
        ".gitconfig",
        "[user]\nname = test\nemail = test@example.com\n",
    );
    let output = user
        .program(posix_shell())
        .args(["-ec", script])
        .current_dir(user.path("project"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", all_of(&output));
}

fn asked(user: &User, opened: &str, steps: &[&str]) -> Vec<String> {
    user.vault_of("vault", &[("rogue", KEYS, steps)]);
    user.session(opened).prompt("Hello").assert_silent();
    user.results("rogue")
}

#[test]
fn each_worktree_has_its_own_branch() {
    let user = user();
    assert_eq!(
        asked(&user, "project", &["branch"]),
        ["not-found that is no git checkout of this project"]
    );
    shell(&user, "git init -q -b main; git init -q ../other");
    assert_eq!(
        asked(&user, "project/src", &["branch"]),
        [r#"ok Some("main")"#]
    );
    shell(
        &user,
        "git commit -q --allow-empty -m a; git worktree add -q ../side -b fix/é; git worktree add -q --detach inner",
    );
    assert_eq!(
        asked(
            &user,
            "side",
            &[
                "branch",
                "branch ~/project/a.rs",
                "branch ~/project/inner/a.rs",
                "branch ~/other/a.rs"
            ]
        ),
        [
            r#"ok Some("fix/é")"#,
            r#"ok Some("main")"#,
            "ok None",
            "not-found that is no git checkout of this project"
        ]
    );
}

#[test]
fn changes_are_listed_with_their_state() {
    let user = user();
    shell(
        &user,
        "git init -q; mkdir new; echo '*.log' > .gitignore; echo 1 | tee edited gone moved; git add .; git commit -qm a
         echo 22 > edited; rm gone; git mv moved 'é b'; touch new/file a.log",
    );
    assert_eq!(
        asked(&user, "project", &["changes"]),
        [
            "ok edited modified; gone deleted; moved deleted staged; new/file untracked; é b added staged;"
        ]
    );
}

#[test]
fn the_changes_of_another_worktree_lead_to_its_own_files() {
    let user = user();
    shell(
        &user,
        "git init -q; touch a.py; git add .; git commit -qm a; git worktree add -q ../side; echo 1 > ../side/a.py",
    );
    let keys = format!(
        "{KEYS}\nprograms.lint = {{ command = ['record', '{{files}}'], in = ['~/project'] }}"
    );
    user.vault_of("vault", &[("rogue", &keys, &["run-changed lint ~/side"])]);
    user.session("project").prompt("Hello").assert_silent();
    assert_eq!(user.recorded(), ["~/side: ~/side/a.py"]);
}

#[cfg(unix)]
#[test]
fn a_repositorys_own_config_runs_nothing() {
    let user = user();
    shell(
        &user,
        "git init -q; echo '* filter=Some.name' > .gitattributes; echo 1 > a
         git init -q sub; cp .gitattributes a sub; git -C sub add .; git -C sub commit -qm a
         git add . 2>/dev/null; git commit -qm a
         for repository in . sub; do (
           cd $repository; echo 2 > a; touch -t 202001010000 a .gitattributes
           git config core.fsmonitor 'record monitor'
           git config filter.Some.name.clean 'record filter; cat'; git config filter.Some.name.required true
           ln -s ~/bin/record .git/hooks/post-index-change
         ) done",
    );
    assert_eq!(asked(&user, "project", &["changes"]), ["ok a modified;"]);
    assert_eq!(user.recorded(), [""; 0]);
    // Git by itself does run all of them.
    shell(&user, "git status");
    for run in [
        "~/project: monitor",
        "~/project: filter",
        "~/project/sub: filter",
        "~/project: 0 0",
    ] {
        assert!(
            user.recorded().iter().any(|it| it.starts_with(run)),
            "{run}: {:?}",
            user.recorded()
        );
    }
}

#[test]
fn it_needs_the_grant() {
    let user = user();
    user.add_repository("project", "https://example.com/shop");
    user.vault_of(
        "vault",
        &[("rogue", "on = ['prompt']", &["branch", "changes"])],
    );
    user.session("project").prompt("Hello");
    assert_eq!(user.results("rogue"), [r#"denied `allow` lacks "git""#; 2]);
}
