//! The address that a plugin is downloaded from.

use crate::text::one_line;
use url::{Host, Url};

/// Reads an address that we may download from.
pub fn parse(text: &str) -> Result<Url, String> {
    // The text is not repeated, as it may hold a password.
    let mut url = Url::parse(text).map_err(|fault| format!("it is not a URL: {fault}"))?;
    url.set_fragment(None);
    match url.scheme() {
        "https" => Ok(url),
        "http" if is_loopback(&url) => Ok(url),
        _ => Err(format!(
            "{} is not HTTPS; plain HTTP is only for this machine",
            shown(&url)
        )),
    }
}

/// Checks an address in `vaulthook.toml`. Only its normal form is taken, so that the user reads the
/// same host that we connect to.
pub(super) fn check(text: &str) -> Result<(), String> {
    let url = parse(text)?;
    if may_hold_secret(&url) {
        return Err("must have no user, password or query, as this file is synced".into());
    }
    match url.as_str() == text {
        true => Ok(()),
        false => Err(format!("write it as `{}`", shown(&url))),
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Whether the address has a user, a password or a query, which is where access tokens and
/// signatures go.
pub fn may_hold_secret(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some() || url.query().is_some()
}

/// The address without the parts that may hold a secret.
pub fn shown(url: &Url) -> String {
    let mut url = url.clone();
    let _ = (url.set_username(""), url.set_password(None));
    url.set_query(None);
    one_line(url.as_str(), 2000)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn plain_http_is_only_for_this_machine() {
        for (text, is_taken) in [
            ("https://plugins.test/a.wasm", true),
            ("http://localhost:8000/a.wasm", true),
            ("http://127.8.0.1/a.wasm", true),
            ("http://[::1]/a.wasm", true),
            ("http://plugins.test/a.wasm", false),
            ("http://localhost.plugins.test/a.wasm", false),
            ("http://127.0.0.1.plugins.test/a.wasm", false),
            ("http://localhost@plugins.test/a.wasm", false),
            ("http://plugins.test\\@localhost/a.wasm", false),
            ("ftp://localhost/a.wasm", false),
            ("file:///a.wasm", false),
        ] {
            assert_eq!(parse(text).is_ok(), is_taken, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn what_is_shown_of_any_address_has_no_secret_and_is_fit_for_the_config(
            text in "(https?|HTTPS|ftp)://(SECRET@|a:SECRET@)?(localhost|[a-cé.]{1,6}|\\[::1\\])(:[0-9]{1,5})?\
                     /[a-c/%. \n\u{1b}\u{202e}]{0,8}(\\?SECRET)?(#SECRET)?"
        ) {
            let said = parse(&text).map_or_else(|fault| fault, |url| shown(&url));
            prop_assert!(!said.contains("SECRET") && said.is_ascii() && !said.contains('\n'));
            prop_assert_eq!(check(&said).is_ok(), parse(&text).is_ok());
            prop_assert!(check(&text).is_ok() == (said == text));
        }
    }
}
