//! Desktop notices: the ability, and the bundled plugin.

use super::user;
use crate::support::{User, assert_has};

const KEYS: &str = "on = ['prompt', 'turn-end']\nallow = ['alert']";

const IS_MACOS: bool = cfg!(target_os = "macos");
const NOTIFIER: &str = if IS_MACOS { "osascript" } else { "notify-send" };

fn user_with_desktop() -> User {
    let user = user();
    // The first two arguments of osascript are the script that shows the notice.
    let script = r#"[ "$1" != -e ] || shift 2; (printf '[%s]' "$@"; echo) >> ~/runs"#;
    user.program_is(NOTIFIER, script);
    user
}

#[test]
fn a_notice_is_plain_text_under_the_plugins_name_and_cannot_be_repeated_at_will() {
    let user = user_with_desktop();
    let step = "alert --icon=x <a href='y'>$(z)</a> \\074 &\u{1b}\nmore";
    user.vault_of(
        "vault",
        &[("rogue", KEYS, &[step, "repeat 100 alert again"])],
    );
    let session = user.session("project");
    session.prompt("Hello").assert_silent();
    assert_eq!(
        user.recorded(),
        [match IS_MACOS {
            true => r"[rogue · project][--icon=x <a href='y'>$(z)</a> \074 & more]",
            false =>
                r"[--app-name=vaulthook][--][rogue · project][--icon=x &lt;a href='y'&gt;$(z)&lt;/a&gt; \\074 &amp; more]",
        }]
    );
    // The pause is 5 s, which a busy machine may take for a few events but not for each of these.
    (0..10).for_each(|_| session.prompt("Hello").assert_silent());
    assert_has(&user.ok(&["log"]), "its desktop notice is dropped");
    let shown = user.recorded().len();
    user.session("project").prompt("Hello");
    user.ok_in("project", &["preview", "--prompt", "Hello"]);
    assert_eq!(user.recorded().len(), shown + 1);
}

#[test]
fn it_needs_the_grant_and_a_notifier_that_works() {
    let mut user = user_with_desktop();
    user.vault_of("vault", &[("rogue", "on = ['prompt']", &["alert Hello"])]);
    assert_has(
        &user.session("project").prompt("Hello").notices,
        r#"`allow` lacks "alert""#,
    );
    assert_eq!(user.recorded(), [""; 0]);

    user.vault_of("vault", &[("rogue", KEYS, &["alert Hello"])]);
    user.program_is(NOTIFIER, "echo 'no bus' >&2; exit 1");
    assert_has(
        &user.session("project").prompt("Hello").notices,
        "rogue cannot show a desktop notice: the notifier exited with 1: no bus",
    );
    user.set_env("PATH", "/nonexistent");
    assert_has(
        &user.fails(&["doctor"]),
        &format!("rogue cannot show desktop notices: `{NOTIFIER}` is not on the PATH"),
    );
}

#[test]
fn a_turn_that_goes_on_is_not_announced_as_finished() {
    let user = user_with_desktop();
    user.vault_of(
        "vault",
        &[(
            "rogue",
            "on = ['turn-end']\nallow = ['resume']\nmax-resumes = 1",
            &["resume Again"],
        )],
    );
    user.ok(&["plugin", "add", "bundled:alerts", "--yes"]);
    user.write(
        "vault/vaulthook.toml",
        user.read("vault/vaulthook.toml") + "settings.long-turn-seconds = 0\n",
    );
    let session = user.session("project");
    session.prompt("Hello");
    assert_eq!(session.stop().decision, "block");
    assert_eq!(user.recorded(), [""; 0]);
    session.stop();
    assert_has(
        &user.recorded().concat(),
        "[alerts · project][The agent finished after ",
    );
}
