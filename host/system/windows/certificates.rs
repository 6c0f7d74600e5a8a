//! The certificate authorities that this machine trusts.

use anyhow::{Context, Result};
use ureq::tls::Certificate;

/// Those of the user's certificate store, or else of the file that SSL_CERT_FILE names.
pub fn trusted() -> Result<Vec<Certificate<'static>>> {
    let mut found = rustls_native_certs::load_native_certs();
    if let Some(error) = found.errors.pop().filter(|_| found.certs.is_empty()) {
        return Err(error).context("cannot read the certificates");
    }
    let roots = found.certs.iter();
    Ok(Vec::from_iter(
        roots.map(|root| Certificate::from_der(root).to_owned()),
    ))
}
