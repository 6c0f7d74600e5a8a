//! Downloading with a progress bar, and getting the bytes that an entry pins.

use crate::config::{Config, Entry, origin};
use crate::dispatch::Host;
use crate::download::{self, Download};
use crate::files;
use crate::sandbox::Code;
use anyhow::{Context, Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use std::time::Duration;
use url::Url;

/// The bar shows only on a terminal.
pub fn with_bar(url: &Url) -> Result<Download> {
    let style = ProgressStyle::with_template;
    let sized = style("{spinner} {msg} {wide_bar} {bytes}/{total_bytes}")?;
    let bar = ProgressBar::no_length().with_style(style("{spinner} {msg} {bytes}")?);
    let host = url.host_str().unwrap_or_default();
    bar.set_message(format!("Downloading from {host}"));
    bar.enable_steady_tick(Duration::from_millis(100));
    let download = download::fetch(url, |done, announced| {
        if let (0, Some(length)) = (done, announced) {
            bar.set_length(length);
            bar.set_style(sized.clone());
        }
        bar.set_position(done);
    });
    bar.finish_and_clear();
    download
}

/// Keeps a downloaded plugin on this machine.
pub fn keep(host: &Host, code: &Code) -> Result<()> {
    files::replace(&host.dirs.download(code.sha256()), code.bytes())
}

/// The enabled entries whose download this machine lacks, or has only damaged.
pub fn missing<'a>(host: &Host, config: &'a Config) -> Vec<&'a Entry> {
    let is_missing = |entry: &&Entry| Code::of(entry, &config.root, &host.dirs).is_err();
    let wanted = (config.plugins.iter()).filter(|it| it.enabled && it.origin.is_some());
    wanted.filter(is_missing).collect()
}

/// Downloads exactly the bytes that an entry pins, and keeps them.
pub fn pinned(host: &Host, config: &Config, entry: &Entry) -> Result<()> {
    // Another entry may have the same bytes, and have just fetched them.
    if Code::of(entry, &config.root, &host.dirs).is_ok() {
        return Ok(());
    }
    let (name, pin) = (&entry.name, entry.sha256.as_deref().unwrap_or_default());
    let from = |address: &String| {
        let url = origin::parse(address).map_err(|fault| anyhow!(fault))?;
        let Download { code, .. } = with_bar(&url)?;
        anyhow::ensure!(
            code.sha256() == pin,
            "{address} has other bytes than the pinned ones, so they were refused. If that is a newer \
             release, `vaulthook plugin update {name}` shows it; or else copy the pinned file from \
             another machine, and `vaulthook plugin add` it"
        );
        Ok(code)
    };
    let origin = entry.origin.as_ref().context("it has no origin")?;
    let from_permalink = entry.permalink.as_ref().and_then(|it| from(it).ok());
    keep(host, &from_permalink.map_or_else(|| from(origin), Ok)?)
}
