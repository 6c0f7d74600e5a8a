//! The certificate authorities that this machine trusts. They are read from its PEM bundle: asking
//! macOS for them would link a framework that every event then has to load.

use anyhow::{Context, Result};
use std::path::Path;
use ureq::tls::{Certificate, PemItem, parse_pem};

/// Where Debian and Arch, Fedora, openSUSE, and macOS and Alpine keep the bundle.
const BUNDLES: [&str; 4] = [
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
];

/// Those of the system's bundle, and of the one that SSL_CERT_FILE names.
pub fn trusted() -> Result<Vec<Certificate<'static>>> {
    let system = BUNDLES.iter().map(Path::new).find(|it| it.exists());
    let own = std::env::var_os("SSL_CERT_FILE").filter(|it| !it.is_empty());
    let mut roots = Vec::new();
    for path in system.into_iter().chain(own.as_ref().map(Path::new)) {
        let pem = std::fs::read(path);
        let pem = pem.with_context(|| format!("cannot read the certificates in {path:?}"))?;
        roots.extend(parse_pem(&pem).filter_map(|item| match item {
            Ok(PemItem::Certificate(certificate)) => Some(certificate),
            _ => None,
        }));
    }
    Ok(roots)
}
