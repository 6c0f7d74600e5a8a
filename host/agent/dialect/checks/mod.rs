//! What `doctor` checks in `hooks` tables. Each file checks one topic, and no hook is ever run.

mod installation;
mod layers;
mod programs;
mod repeats;
mod syntax;
mod versions;

pub use layers::{Hook, Layers};

use super::Settings;
use crate::agent::{Diagnosis, Examination};

impl Settings {
    pub fn diagnose(&self, examination: &Examination) -> Diagnosis {
        let layers = Layers::read(self, examination);
        let mut findings = layers.check();
        for check in [
            versions::check,
            installation::check,
            self.rules.check_trust,
            syntax::check,
            programs::check,
            repeats::check,
        ] {
            findings.extend(check(&layers));
        }
        let events = layers.events().collect();
        Diagnosis { findings, events }
    }
}
