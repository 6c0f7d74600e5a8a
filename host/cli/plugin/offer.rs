//! A plugin that the user names: a file, a URL or `bundled:NAME`.

use crate::cli::fetch;
use crate::cli::terminal::with_progress;
use crate::config::{Pin, PluginCode, formats, origin};
use crate::dispatch::Host;
use crate::sandbox::{Code, Plugin};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::sync::Arc;
use url::Url;

/// Bytes that have been read and checked against the hash that the user gave, but not yet compiled.
pub struct Offer {
    /// How the user named it, without any secret.
    pub named: String,
    pub code: Code,
    pub bundled: Option<PluginCode>,
    pub origin: Option<String>,
    pub permalink: Option<String>,
    /// Whether it came from an address that cannot be its origin, as that may hold a secret.
    pub has_private_address: bool,
}

impl Offer {
    pub fn get(named: &str, sha256: Option<&str>) -> Result<Self> {
        let offer = match named.contains("://") {
            true => Self::download(&origin::parse(named).map_err(|fault| anyhow!(fault))?)?,
            false => Self::local(named)?,
        };
        let (named, found) = (&offer.named, offer.code.sha256());
        ensure!(
            sha256.is_none_or(|expected| expected.eq_ignore_ascii_case(found)),
            "{named} is not the file that --sha256 names, so it was refused; its hash is {found}"
        );
        Ok(offer)
    }

    /// A file, or `bundled:NAME`.
    pub fn local(named: &str) -> Result<Self> {
        let (code, bundled) = match PluginCode::try_from(named.to_owned()) {
            Ok(source @ PluginCode::Bundled(plugin)) => (Code::bundled(plugin), Some(source)),
            Err(reason) if named.starts_with("bundled:") => bail!(reason),
            _ => (Code::read(named.as_ref())?, None),
        };
        Ok(Self {
            named: named.into(),
            code,
            bundled,
            origin: None,
            permalink: None,
            has_private_address: false,
        })
    }

    fn download(url: &Url) -> Result<Self> {
        let download = fetch::with_bar(url)?;
        let is_public = !origin::may_hold_secret(url);
        Ok(Self {
            named: origin::shown(url),
            code: download.code,
            bundled: None,
            origin: is_public.then(|| url.to_string()),
            permalink: download.permalink.filter(|_| is_public).map(Into::into),
            has_private_address: !is_public,
        })
    }

    pub fn compile(&self, host: &Host) -> Result<Arc<Plugin>> {
        let load = || host.sandbox()?.load_code(&self.code);
        let plugin = with_progress(format!("Compiling {}", self.named), load);
        plugin.with_context(|| format!("cannot use {}", self.named))
    }

    pub fn pin(&self) -> Pin<'_> {
        Pin {
            sha256: self.code.sha256(),
            origin: self.origin.as_deref(),
            permalink: self.permalink.as_deref(),
        }
    }
}

/// Reads the value of `--sha256`.
pub fn parse_hash(text: &str) -> Result<String, String> {
    formats::check("sha256", text).map(|()| text.into())
}
