//! The plugin's private values.

use super::Guest;
use crate::sandbox::wit::errors::Error;
use crate::sandbox::wit::state::{Host, Lifetime};
use crate::user::State;

impl Guest {
    fn state(&mut self, lifetime: Lifetime) -> &mut State {
        match lifetime {
            Lifetime::Session => &mut self.access.session_state,
            Lifetime::Vault => &mut self.access.vault_state,
        }
    }
}

impl Host for Guest {
    fn get(&mut self, lifetime: Lifetime, key: String) -> Option<String> {
        self.state(lifetime).get(&key).cloned()
    }

    fn set(&mut self, lifetime: Lifetime, key: String, value: String) -> Result<(), Error> {
        match self.state(lifetime).set(key, Some(value)) {
            true => Ok(()),
            false => Err(self.too_large("its state would be larger than 1 MiB")),
        }
    }

    fn remove(&mut self, lifetime: Lifetime, key: String) {
        self.state(lifetime).set(key, None);
    }
}
