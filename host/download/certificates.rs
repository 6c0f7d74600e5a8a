//! The TLS settings for downloads.

use crate::system::certificates;
use anyhow::{Result, ensure};
use rustls::CertificateError;
use ureq::tls::TlsConfig;

pub fn trusted() -> Result<TlsConfig> {
    let roots = certificates::trusted()?;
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
