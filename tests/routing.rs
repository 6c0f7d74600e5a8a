//! One vault per session, and a work conversation never in the personal one.

use crate::support::{Reply, Session, User, assert_has, link, pipe, portable};
use serde_json::json;
use std::fs;

/// `personal`, the default, and `work`, which gets `~/job`. Each says its name and keeps a note.
fn two_vaults() -> User {
    let user = User::new();
    for vault in ["personal", "work"] {
        add_vault(&user, vault);
    }
    fs::create_dir_all(user.path("job/shop")).unwrap();
    user.ok(&["vault", "route", "job", "work"]);
    user
}

fn add_vault(user: &User, vault: &str) {
    let says = format!("context 1 {vault}");
    user.vault_of(
        vault,
        &[
            (
                "speaker",
                "on = ['prompt']\nallow = ['context']",
                &[&says, "project"],
            ),
            (
                "keeper",
                "on = ['prompt']\nallow = ['transcript']\nwrite = ['kept']",
                &["append kept x"],
            ),
        ],
    );
}

/// The vault that answers a session, which must have nothing to report.
#[track_caller]
fn vault_of(session: &Session) -> String {
    let reply = session.prompt("Hello");
    assert_eq!(reply.notices, "");
    reply.context
}

#[track_caller]
fn assert_routes(user: &User, cases: &[(&str, &str)]) {
    for (folder, vault) in cases {
        assert_eq!(
            vault_of(&user.session(folder)),
            *vault,
            "opened in {folder}"
        );
    }
}

#[test]
fn the_nearest_vault_wins_then_the_nearest_route_then_the_default() {
    let user = two_vaults();
    add_vault(&user, "personal/club");
    add_vault(&user, "job/handbook");
    user.ok(&["vault", "route", "job/hobby", "personal"]);

    assert_routes(
        &user,
        &[
            ("project", "personal"),
            ("", "personal"),
            ("jobs", "personal"),
            ("job/hobby/src", "personal"),
            ("job", "work"),
            ("job/shop/src", "work"),
            ("work/sub", "work"),
            ("personal/club/minutes", "personal/club"),
            ("job/handbook", "job/handbook"),
        ],
    );
    assert_eq!(
        (
            user.read("personal/kept").len(),
            user.read("work/kept").len()
        ),
        (4, 3)
    );
}

#[test]
fn a_link_goes_where_the_folder_that_it_leads_to_goes() {
    let user = two_vaults();
    link("job/shop", user.path("shortcut"));
    assert_routes(&user, &[("shortcut", "work")]);
    assert!(user.path("work/kept").exists() && !user.path("personal/kept").exists());
}

#[test]
fn a_session_keeps_its_vault_and_project_through_cd_and_new_routes() {
    let user = two_vaults();
    for agent in ["claude-code", "codex"] {
        user.ok(&["vault", "route", "job", "work"]);
        let mut session = user.session("job/shop");
        session.agent = agent;
        assert_eq!(vault_of(&session), "work");
        user.ok(&["vault", "route", "job", "personal"]);
        session.opened = user.path("personal");
        assert_eq!(vault_of(&session), "work");
        assert_eq!(
            user.results("speaker")[1],
            format!("shop {}", portable(user.path("job/shop")))
        );
    }
    assert!(!user.path("personal/kept").exists());
}

#[test]
fn a_first_event_after_cd_still_goes_by_where_the_session_was_opened() {
    let user = two_vaults();
    let reply = user
        .session("job/shop")
        .send("UserPromptSubmit", json!({"cwd": user.path("personal")}));
    assert_eq!(reply.context, "work");
}

#[test]
fn a_session_that_began_without_a_vault_gains_none_by_moving() {
    let user = two_vaults();
    user.ok(&["vault", "ignore", "job/secret"]);
    user.ok(&["vault", "default", "--none"]);
    for opened in ["job/secret", "project"] {
        let mut session = user.session(opened);
        session.agent = "codex";
        session.prompt("Confidential").assert_silent();
        session.opened = user.path("personal");
        session.prompt("Resumed elsewhere").assert_silent();
    }
}

#[test]
fn ignoring_a_folder_stops_its_running_sessions_and_spares_what_is_named_below_it() {
    let user = two_vaults();
    let running = user.session("job/secret/a");
    assert_eq!(vault_of(&running), "work");
    user.ok(&["vault", "ignore", "job/secret"]);
    user.ok(&["vault", "route", "job/secret/open", "work"]);
    running.prompt("Hello").assert_silent();
    assert_routes(
        &user,
        &[
            ("job/secret", ""),
            ("job/secret/open", "work"),
            ("job", "work"),
        ],
    );
    user.ok(&["vault", "forget", "job/secret"]);
    assert_routes(&user, &[("job/secret", "work")]);
}

#[test]
fn switched_off_it_says_nothing_whatever_is_broken() {
    let mut user = two_vaults();
    user.set_env("VAULTHOOK_OFF", "1");
    user.config_of("clone", &[]);
    assert_routes(&user, &[("project", ""), ("work", ""), ("clone", "")]);
    user.write(".local/share/vaulthook/vaults.json", "{");
    assert_routes(&user, &[("project", "")]);
}

#[test]
fn a_worktree_goes_where_its_main_checkout_goes_wherever_it_lies() {
    let user = two_vaults();
    user.ok(&["vault", "route", "code", "personal"]);
    user.ok(&["vault", "ignore", "clients"]);
    for (main, worktree, vault) in [
        ("job/shop", "elsewhere/fix", "work"),
        ("job/shop", "job/shop/.claude/worktrees/fix", "work"),
        ("job/shop", "code/fix", "work"),
        ("job/shop", "personal/fix", "work"),
        ("clients/bank/app", "code/bank", ""),
        // With no rule for the main checkout, the rules around the worktree count.
        ("project", "job/patch", "work"),
        ("project", "clients/patch", ""),
    ] {
        user.add_worktree(main, worktree);
        assert_routes(
            &user,
            &[(worktree, vault), (&format!("{worktree}/src"), vault)],
        );
    }
    assert!(!user.path("personal/kept").exists());
    vault_of(&user.session("code/fix/src"));
    assert_eq!(
        user.results("speaker")[1],
        format!("shop {}", portable(user.path("code/fix")))
    );
    user.ok(&["vault", "ignore", "elsewhere/fix"]);
    assert_routes(&user, &[("elsewhere/fix", ""), ("job/shop", "work")]);
}

#[test]
fn a_worktree_of_a_vault_uses_that_vault_and_not_its_own_copy_of_the_config() {
    let user = two_vaults();
    user.add_worktree("work", "draft");
    user.config_of(
        "draft",
        &[(
            "speaker",
            "on = ['prompt']\nallow = ['context']",
            &["context 1 copy"],
        )],
    );
    assert_routes(&user, &[("draft", "work")]);
}

#[test]
fn a_config_that_only_a_worktree_has_can_be_dismissed() {
    let user = two_vaults();
    user.add_worktree("project", "review");
    user.config_of("review", &[]);
    assert_has(
        &user.session("review").prompt("Hello").notices,
        "~/review has a vaulthook.toml",
    );
    user.ok(&["trust", "--vault", "review", "--dismiss"]);
    assert_routes(&user, &[("review", "personal")]);
}

#[test]
fn a_git_file_alone_does_not_get_a_folder_into_another_projects_vault() {
    let user = two_vaults();
    user.add_worktree("job/shop", "real");
    user.write("download/.git", user.read("real/.git"));
    user.write("archive/admin/gitdir", "../.git\n");
    user.write("archive/admin/commondir", "../../job/shop/.git\n");
    user.write("archive/.git", "gitdir: admin\n");
    assert_routes(&user, &[("download", "personal"), ("archive", "personal")]);
}

#[test]
fn a_work_vault_that_cannot_run_keeps_its_sessions_and_says_so_once() {
    let unmount = |user: &User| fs::rename(user.path("work"), user.path("away")).unwrap();
    let mistype = |user: &User| user.edit("work/vaulthook.toml", "on =", "onn =");
    let lose_list = |user: &User| user.write(".local/share/vaulthook/vaults.json", "{");
    for (damage, cause) in [
        (
            &unmount as &dyn Fn(&User),
            "vaulthook.toml is not there; mount the vault",
        ),
        (&mistype, "vaulthook.toml, line 5"),
        (&lose_list, "vaults.json is damaged"),
    ] {
        let user = two_vaults();
        damage(&user);
        let session = user.session("job/shop");
        let reply = session.prompt("Hello");
        assert_eq!(
            (&*reply.context, reply.notices.lines().count()),
            ("", 1),
            "{reply:?}"
        );
        assert_has(&reply.notices, cause);
        session.prompt("Hello").assert_silent();
        assert!(!user.path("personal/kept").exists() && !user.path("work/kept").exists());
    }
}

#[test]
fn a_revoked_or_forgotten_work_vault_hands_nothing_to_the_personal_one() {
    let user = two_vaults();
    let running = user.session("work");
    assert_eq!(vault_of(&running), "work");
    user.ok(&["trust", "--revoke", "--vault", "work"]);
    assert_eq!(user.session("job").prompt("Hello").context, "");
    assert_has(
        &user.ok(&["vault", "forget", "work"]),
        "~/job is now ignored",
    );
    running.prompt("Hello").assert_silent();
    user.session("job").prompt("Hello").assert_silent();
    assert_has(
        &user.session("work").prompt("Hello").notices,
        "you have not approved",
    );
    assert!(!user.path("personal/kept").exists());
    assert_eq!(user.read("work/kept"), "x");
}

#[test]
fn beside_an_undecided_config_the_next_vault_speaks_and_guards_but_keeps_nothing() {
    let user = User::new();
    let keys = "on = ['prompt']\nallow = ['context', 'transcript']\nwrite = ['kept']";
    user.vault_of(
        "personal",
        &[
            (
                "speaker",
                keys,
                &["transcript", "append kept x", "context 1 personal"],
            ),
            (
                "guard",
                "on = ['prompt']\nallow = ['block']",
                &["tally vault", "deny no"],
            ),
            (
                "keeper",
                "on = ['prompt']\nallow = ['transcript']",
                &["transcript"],
            ),
        ],
    );
    user.config_of("clone", &[]);
    let session = user.session("clone/src");
    session.converse("Confidential", "Yes.");
    let (first, second) = (session.prompt("One"), session.prompt("Two"));
    assert_eq!((&*first.context, &*first.reason), ("personal", "guard: no"));
    assert_eq!(
        (first.notices.lines().count(), &*second.notices),
        (1, ""),
        "{first:?}"
    );
    assert_has(&first.notices, "so conversations there are not exported");
    assert_has(&user.results("speaker")[0], "not-found");
    assert_eq!(user.results("guard")[0], "ok 1");
    assert!(user.runs("keeper").is_empty() && !user.path("personal/kept").exists());
}

#[test]
fn an_undecided_session_follows_the_decision() {
    let user = two_vaults();
    for clone in ["trusted", "dismissed"] {
        user.config_of(clone, &[]);
    }
    let (trusted, dismissed) = (user.session("trusted"), user.session("dismissed"));
    for session in [&trusted, &dismissed] {
        assert_has(&session.prompt("Hello").notices, "you have not approved");
    }
    add_vault(&user, "trusted");
    assert_eq!(vault_of(&trusted), "trusted");
    assert!(!user.path("personal/kept").exists());
    user.ok_in("dismissed", &["trust", "--dismiss"]);
    assert_eq!(vault_of(&dismissed), "personal");
    assert_eq!(user.read("personal/kept"), "x");
    user.ok(&["vault", "forget", "dismissed"]);
    assert_has(
        &user.session("dismissed").prompt("Hello").notices,
        "you have not approved",
    );
}

#[test]
fn an_undecided_config_inside_a_vault_is_noticed_and_one_above_it_is_not() {
    let user = two_vaults();
    user.config_of("personal/clone", &[]);
    assert_has(
        &user.session("personal/clone").prompt("Hello").notices,
        "~/personal/clone has a",
    );
    assert!(!user.path("personal/kept").exists());
    user.write("vaulthook.toml", "");
    assert_routes(&user, &[("work/sub", "work")]);
}

#[test]
fn a_hook_that_names_a_vault_gets_it_only_if_it_is_approved() {
    let user = two_vaults();
    user.config_of(
        "clone",
        &[(
            "speaker",
            "on = ['prompt']\nallow = ['context']",
            &["context 1 clone"],
        )],
    );
    for (named, context) in [("work", "work"), ("clone", "")] {
        let session = user.session("project");
        let payload = session.payload("UserPromptSubmit", json!({}));
        let output = pipe(
            session.command().args(["--vault", named]),
            payload.as_bytes(),
        );
        assert_eq!(Reply::parse("UserPromptSubmit", &output).context, context);
    }
}

#[test]
fn the_vault_list_shows_every_rule_and_refuses_one_that_cannot_hold() {
    let user = two_vaults();
    user.config_of("clone", &[]);
    assert_has(
        &user.fails(&["vault", "route", "project", "clone"]),
        "run `vaulthook trust --vault",
    );
    assert_has(
        &user.fails(&["vault", "default", "project"]),
        "run `vaulthook init",
    );
    assert_has(
        &user.fails(&["vault", "route", "personal/job", "work"]),
        "which always gets it",
    );
    assert_has(
        &user.fails(&["vault", "forget", "project"]),
        "nothing is known",
    );
    assert_has(
        &user.fails(&["trust", "--dismiss", "--vault", "work"]),
        "is one of your vaults",
    );
    user.ok(&["vault", "ignore", "project"]);
    user.ok(&["trust", "--dismiss", "--vault", "clone"]);
    user.ok_in("work", &["vault", "default"]);
    assert_eq!(
        user.ok(&["vault", "list"]),
        "~/personal\n~/work (default)\n  gets ~/job\nignored: ~/project\nconfig dismissed: ~/clone\n"
    );
    fs::remove_dir_all(user.path("work")).unwrap();
    let work = user.json(&["vault", "list", "--json"])["vaults"][1].take();
    assert_eq!(work["routes"], json!([user.path("job")]));
    assert_has(work["problem"].as_str().unwrap(), "is not there");
}
