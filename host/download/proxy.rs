//! The proxy variables, read as curl reads them. ureq's own reading passes over a proxy that is
//! misspelt, and does not let a domain in NO_PROXY stand for its hosts.

use anyhow::{Context, Result};
use ureq::Proxy;
use url::Url;

pub fn for_url(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>> {
    let first_of = |names: &[&'static str]| {
        let set = |name: &&'static str| Some((*name, variable(name).filter(|it| !it.is_empty())?));
        names.iter().find_map(set)
    };
    let host = url.host_str().unwrap_or_default();
    let is_excepted = first_of(&["no_proxy", "NO_PROXY"]).is_some_and(|(_, it)| lists(&it, host));
    // Plain HTTP is only for this machine, and must not leave it.
    if url.scheme() != "https" || is_excepted {
        return Ok(None);
    }
    let named = first_of(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]);
    let proxy = named.map(|(name, address)| {
        Proxy::new(&address).with_context(|| format!("{name} is not the address of a proxy"))
    });
    proxy.transpose()
}

fn lists(exceptions: &str, host: &str) -> bool {
    let bare = |name: &str| name.trim_matches(['*', '.', '[', ']']).to_ascii_lowercase();
    let host = format!(".{}", bare(host));
    let mut names = exceptions.split([',', ' ']);
    names.any(|name| name == "*" || host.ends_with(&format!(".{}", bare(name))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn an_exception_covers_its_domain_and_no_name_that_only_ends_like_it(
            host in prop::collection::vec("[ab]{1,2}", 1..4),
            domain in prop::collection::vec("[ab]{1,2}", 1..3),
            before in "(c,|,| c , )?(\\.|\\*\\.)?",
            after in "(,| ,c)?",
        ) {
            let exceptions = before + &domain.join(".").to_uppercase() + &after;
            prop_assert_eq!(lists(&exceptions, &host.join(".")), host.ends_with(&domain));
        }
    }
}
