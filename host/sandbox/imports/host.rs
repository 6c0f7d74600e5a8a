//! The plugin's surroundings.

use super::Guest;
use crate::sandbox::wit::host;
use crate::text::one_line;

const MAX_EXPLAINING_LINES: usize = 50;

impl host::Host for Guest {
    fn settings(&mut self) -> String {
        self.access.settings.clone()
    }

    fn commands(&mut self) -> Vec<String> {
        self.access.commands.clone()
    }

    fn now(&mut self) -> String {
        let now = || crate::transcript::local_time(jiff::Timestamp::now());
        self.access.now.clone().unwrap_or_else(now)
    }

    fn log(&mut self, line: String) {
        self.access.trace.log(&line);
    }

    fn explain(&mut self, line: String) {
        if self.reply.explanation.len() < MAX_EXPLAINING_LINES {
            self.reply.explanation.push(one_line(&line, 1000));
        }
    }
}
