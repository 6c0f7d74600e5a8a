//! The plugin's surroundings.

use super::Guest;
use crate::interface::host;

impl host::Host for Guest {
    fn settings(&mut self) -> String {
        self.access.settings.clone()
    }

    fn commands(&mut self) -> Vec<String> {
        self.access.commands.clone()
    }

    fn now(&mut self) -> String {
        let now = || {
            jiff::Zoned::now()
                .strftime("%Y-%m-%dT%H:%M:%S%:z")
                .to_string()
        };
        self.access.now.clone().unwrap_or_else(now)
    }

    fn log(&mut self, line: String) {
        self.trace.log(&line);
    }
}
