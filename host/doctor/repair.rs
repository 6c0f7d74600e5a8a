//! What `doctor --fix` does: it installs one of our entries again.

use crate::agent::Agent;
use crate::agent::settings::Launch;
use crate::finding::{Finding, Part};
use crate::user::Dirs;

/// Returns what was done.
pub fn repair(agent: &'static dyn Agent, part: Part, dirs: &Dirs) -> Finding {
    let done = Launch::find(&dirs.home, &dirs.data).and_then(|launch| match part {
        Part::Hook => (agent.install(&dirs.home, &launch)).map(|it| (it.file, it.next_step)),
        Part::McpServer => {
            let servers = agent.mcp_servers(&dirs.home);
            (servers.install(&launch)).map(|_| (servers.path().into(), None))
        }
    });
    let finding = match done {
        Ok((file, next_step)) => Finding {
            fix: next_step.map(Into::into),
            ..Finding::ok(
                "repaired",
                format!("repaired {part} in {}", dirs.show(&file)),
            )
        },
        Err(error) => Finding::problem(
            "repair-failed",
            format!("{part} could not be repaired: {error:#}"),
            "mend that, and run `vaulthook doctor --fix` again",
        ),
    };
    let agent = Some(agent.id());
    Finding { agent, ..finding }
}
