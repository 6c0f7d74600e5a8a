//! What a vault says once, at the start of a session: that it works, or that it can be upgraded.

use crate::dispatch::{Host, Outcome, Topic, Workspace};
use crate::doctor;
use crate::files::quoted;
use crate::presets::Preset;
use crate::user::mailbox;

pub fn lines(host: &Host, workspace: &Workspace, start: &Outcome) -> Vec<String> {
    let (config, dirs) = (&workspace.config, &host.dirs);
    let mut lines = Vec::new();
    // The welcome waits for a session of which it is true.
    let works = || {
        let mut notices = start.notices.iter();
        notices.all(|notice| matches!(notice.topic, Topic::Compiled))
            && workspace.withheld.is_none()
            && doctor::is_in_order(host, workspace)
    };
    if mailbox::collect_welcome(dirs, &config.root, works) {
        let unfilled = (config.preset).unfilled_first_note(&config.places(), &config.root);
        lines.push(match unfilled.map(|note| dirs.show(&note)) {
            Some(note) => {
                format!("vaulthook is working. Edit {note} to tell every session who you are.")
            }
            None => {
                "vaulthook is working. `vaulthook preview` shows what a session is told.".into()
            }
        });
    }
    let topic = format!("upgrade-{}", Preset::VERSION);
    if config.is_outdated() && mailbox::is_news(dirs, &config.root, &topic) {
        lines.push(format!(
            "A session can now start where its project's last one ended, and search earlier ones. To see what that changes in your vault, run `vaulthook upgrade --vault {}`.",
            quoted(&config.root)
        ));
    }
    lines
}
