//! The certificate authorities that this machine trusts. They are read from its PEM bundle: asking
//! macOS for them would link a framework that every event then has to load.

use anyhow::{Context, Result, ensure};
use rustls::CertificateError;
use std::path::PathBuf;
use ureq::tls::{PemItem, TlsConfig, parse_pem};

/// Where Debian and Arch, Fedora, openSUSE, and macOS and Alpine keep the bundle.
const BUNDLES: [&str; 4] = [
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
];

/// Trusts the system's bundle, and the one that SSL_CERT_FILE names.
pub fn trusted() -> Result<TlsConfig> {
    let system = BUNDLES.iter().map(PathBuf::from).find(|it| it.exists());
    let own = std::env::var_os("SSL_CERT_FILE").filter(|it| !it.is_empty());
    let mut roots = Vec::new();
    for path in system.into_iter().chain(own.map(PathBuf::from)) {
        let pem = std::fs::read(&path);
        let pem = pem.with_context(|| format!("cannot read the certificates in {path:?}"))?;
        roots.extend(parse_pem(&pem).filter_map(|item| match item {
            Ok(PemItem::Certificate(certificate)) => Some(certificate),
            _ => None,
        }));
    }
    ensure!(
        !roots.is_empty(),
        "this machine has no root certificates; install them, or name a PEM file in SSL_CERT_FILE"
    );
    // The other provider, aws-lc, has an initialiser that would run on every event.
    #[allow(deprecated)]
    let provider = rustls::crypto::ring::default_provider();
    let config = TlsConfig::builder().unversioned_rustls_crypto_provider(provider.into());
    Ok(config.root_certs(roots.into()).build())
}

pub fn is_unknown_issuer(error: &ureq::Error) -> bool {
    let cause = match error {
        ureq::Error::Rustls(cause) => Some(cause),
        ureq::Error::Io(error) => error.get_ref().and_then(|it| it.downcast_ref()),
        _ => None,
    };
    cause == Some(&CertificateError::UnknownIssuer.into())
}
