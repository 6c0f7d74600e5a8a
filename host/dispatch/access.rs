//! Puts together what one call of a plugin gets besides its event.

use super::run::Run;
use crate::config::{Manifest, Permission, schema};
use crate::routing::{Checkouts, Identity};
use crate::sandbox::{Access, Limits};
use crate::search::Caller;
use crate::transcript::Redactor;
use crate::user::State;
use std::time::{Duration, Instant};

impl Run<'_> {
    pub(super) fn access(
        &self,
        manifest: &Manifest,
        time: Duration,
        redactor: &Redactor,
    ) -> Access {
        let (host, workspace, entry) = (self.host, self.workspace, self.entry);
        let (session, transcript) = (&self.request.event.session, &self.request.transcript);
        let vault = workspace.config.root.to_string_lossy();
        // A plugin from another origin may be someone else's, and must not inherit this one's state.
        let source = entry.origin_or_source();
        let in_vault: [&str; 3] = [&vault, &entry.name, &source];
        let in_session = [&in_vault[..], &[&session.agent, &session.id]].concat();
        let commands = workspace.commands(host).into_iter();
        let bytes = entry.memory_mb << 20;
        let identity = workspace.identity(host).clone();
        let (project_id, project_names) = self.project_labels(&identity, redactor);
        let caller = match host.deadline {
            Some(_) => Caller::Event,
            // The plugin needs some of its time for the answer.
            None => Caller::Command(Some(Instant::now() + time * 3 / 4)),
        };
        let call = self.request.event.kind.tool_call();
        let named = call.into_iter().flat_map(|call| {
            let edited = call.edits.iter().map(|edit| &*edit.path);
            edited.chain([&*call.cwd])
        });
        Access {
            cause: Some(self.request.event.clone()),
            programs: entry.authority.programs.clone(),
            may_resume: self.resumes_so_far < entry.authority.resumes(),
            earlier_orders: self.earlier_orders,
            played_git: (self.request.played.as_ref()).and_then(|played| played.git.clone()),
            checkouts: Checkouts::new(&workspace.project, &host.dirs.home, named),
            identity,
            project_id,
            project_names,
            cursor_key: host.dirs.private_number(),
            limits: Limits { time, bytes },
            trace: self.trace.clone(),
            settings: schema::with_defaults(&entry.settings, &manifest.settings).to_string(),
            commands: commands.map(|(name, _)| name.into()).collect(),
            now: self.request.now.clone(),
            allow: entry.authority.allow.clone(),
            vault: workspace.files_of(host, entry),
            search: workspace.search_of(host, entry, caller),
            transcript: transcript.clone().filter(|_| workspace.withheld.is_none()),
            redact: workspace.config.redact.clone(),
            session_state: match session.id.is_empty() {
                true => State::default(),
                false => State::of(&host.dirs, &in_session),
            },
            vault_state: State::of(&host.dirs, &in_vault),
        }
    }

    /// Whether the user's `redact` patterns are removed from what names the project. A guard
    /// compares paths with the project's folder, so it needs the real one.
    pub(super) fn hides_project(&self) -> bool {
        let authority = &self.entry.authority;
        authority.grants.can_write() && !authority.allows(Permission::Block)
    }

    /// The project's id and names as this plugin gets them. A redacted id would be the same for
    /// several projects, so its hash takes its place.
    fn project_labels(
        &self,
        identity: &Identity,
        redactor: &Redactor,
    ) -> (Option<String>, Vec<String>) {
        let (mut id, mut names) = (identity.id().map(String::from), identity.names.clone());
        let hidden = names.iter_mut().filter(|_| self.hides_project());
        hidden.chain(&mut id).for_each(|it| redactor.remove_own(it));
        if id.as_deref() != identity.id() {
            id = identity.id().map(Identity::hashed);
        }
        (id, names)
    }
}
