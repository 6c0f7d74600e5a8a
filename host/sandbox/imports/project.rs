//! Which project the session is in.

use super::Guest;
use crate::sandbox::wit::project;

impl project::Host for Guest {
    fn id(&mut self) -> Option<String> {
        self.access.project_id.clone()
    }

    fn matches(&mut self, text: String) -> bool {
        self.access.identity.matches(&text)
    }

    fn paths_of(&mut self, path: String) -> Vec<String> {
        self.access.checkouts.paths_of(&path)
    }

    fn names(&mut self) -> Vec<String> {
        self.access.project_names.clone()
    }
}
