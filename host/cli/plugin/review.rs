//! What the user reads before a plugin is added or replaced.

use super::manifest::{introduce, quoted, warn_of_unenforced};
use super::offer::Offer;
use crate::cli::consent;
use crate::config::{Config, Entry, Manifest};
use crate::dispatch::Host;
use crate::text::one_line;
use crate::user::Approval;
use anyhow::Result;

pub struct Review<'a> {
    pub host: &'a Host,
    /// The config and the entry as they would be.
    pub config: &'a Config,
    pub entry: &'a Entry,
    pub manifest: &'a Manifest,
    /// The entry that is replaced, and its manifest if its file still loads.
    pub old: Option<&'a Entry>,
    pub old_manifest: Option<&'a Manifest>,
}

impl Review<'_> {
    /// Prints the review. Returns true if the new code may be another plugin than the old, and
    /// would inherit grants that it does not ask for.
    pub fn show(&self, offer: &Offer) -> Result<bool> {
        introduce(self.manifest);
        if let Some(origin) = &offer.origin {
            say!("  origin    {origin}\n  sha256    {}", offer.code.sha256());
        } else if offer.has_private_address {
            say!(
                "\nIts address has a password or a query, which may be secret and is not recorded. So the\n\
                 file is copied into the vault, and `vaulthook plugin update` passes it over."
            );
        }
        let needed = Approval::needed_by(self.entry, self.config, &self.host.dirs.home);
        let hands_over_grants = match self.old {
            Some(old) => self.show_replacement(old, &needed)?,
            None => {
                say!(
                    "\nIn {} it asks to:",
                    self.host.dirs.show(&self.config.root)
                );
                self.list_all(&needed);
                false
            }
        };
        warn_of_unenforced(self.manifest);
        Ok(hands_over_grants)
    }

    fn show_replacement(&self, old: &Entry, needed: &Approval) -> Result<bool> {
        let Self { host, config, .. } = self;
        let (name, vault) = (&self.entry.name, host.dirs.show(&config.root));
        let given = host.registry.approval(&config.root, name);
        // The approval comes first, as anyone who can write to the vault can change the entry.
        let mut was = (given.cloned()).unwrap_or(Approval::needed_by(old, config, &host.dirs.home));
        // An entry of release 0.1.0 records no version.
        if was.version.is_none() && needed.version.is_some() {
            was.version = self.old_manifest.map(Manifest::short_version);
        }
        say!(
            "\nIt replaces {name} in {vault}{}.",
            consent::versions(&was, needed)
        );
        consent::warn_of_origin_and_version(&was, needed);
        let may_be_another_plugin = self.warn_of_other_author() || was.origin != needed.origin;

        if let Some(given) = given {
            let mut more = needed.beyond(Some(&given.for_code_of(needed)));
            let old_limits = self
                .old_manifest
                .map(Manifest::unusual_limits)
                .unwrap_or_default();
            let limits = self.manifest.unusual_limits().into_iter();
            more.extend(limits.filter(|limit| !old_limits.contains(limit)));
            if !more.is_empty() {
                say!("Beyond what that may do, it asks to:");
                consent::bullets(&more);
            }
        }
        say!("In all, it may:");
        self.list_all(needed);
        let asked = self.manifest.asks_for()?;
        let unasked = self.entry.authority.beyond(&asked);
        if !unasked.is_empty() {
            say!("Of that, it does not ask for this, but keeps it from your entry:");
            consent::bullets(&unasked);
        }
        if let Err(error) = config.check_against(self.entry, self.manifest) {
            say!(
                "  ! It will not run until you change its entry: {}",
                one_line(&format!("{error:#}"), 500)
            );
        }
        let mut inherits = !unasked.is_empty();
        let sharing_file = config.plugins.iter().filter(|it| it.source == old.source);
        for other in sharing_file
            .map(|it| &it.name)
            .filter(|other| *other != name)
        {
            let given = host.registry.approval(&config.root, other);
            if let Some(given) = given.filter(|given| given.code != needed.code) {
                say!("\n{other} uses the same file, so the new build may also:");
                consent::bullets(&given.beyond(None));
                inherits |= !given.authority.beyond(&asked).is_empty();
            }
        }
        Ok(may_be_another_plugin && inherits)
    }

    /// Warns if the manifests disagree on whose plugin this is, and returns whether they do.
    fn warn_of_other_author(&self) -> bool {
        let (Some(old), new) = (self.old_manifest, self.manifest) else {
            return false;
        };
        if old.name != new.name {
            say!(
                "  ! It is another plugin: the one before called itself {}.",
                old.name
            );
        }
        let former_author = old.author.as_ref().filter(|_| old.author != new.author);
        if let Some(author) = former_author {
            say!("  ! Its author was {} before.", quoted(author));
        }
        old.name != new.name || former_author.is_some()
    }

    fn list_all(&self, needed: &Approval) {
        let mut all = needed.beyond(None);
        all.extend(self.manifest.unusual_limits());
        consent::list(self.host, self.config, self.entry, &all);
    }
}
