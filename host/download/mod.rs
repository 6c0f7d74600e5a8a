//! The only code that touches the network. Only commands that the user typed call it.

mod certificates;
mod proxy;

use crate::config::origin;
use crate::sandbox::Code;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::io::Read;
use std::time::{Duration, Instant};
use ureq::http::{Response, header};
use ureq::{Agent, Body};
use url::Url;

const MAX_REDIRECTS: usize = 10;
const LIMITS: Limits = Limits {
    silence: Duration::from_secs(30),
    total: Duration::from_mins(10),
};

#[derive(Clone, Copy)]
struct Limits {
    silence: Duration,
    total: Duration,
}

pub struct Download {
    pub code: Code,
    /// The last address on the same server that a redirect led to. From `latest` that is the
    /// release itself, which still has these bytes after the next one.
    pub permalink: Option<Url>,
}

/// Downloads a plugin into memory. `progress` gets the bytes so far, and how many are announced.
pub fn fetch(url: &Url, progress: impl FnMut(u64, Option<u64>)) -> Result<Download> {
    let download = follow(url, LIMITS, progress);
    download.with_context(|| format!("cannot download {}", origin::shown(url)))
}

fn follow(first: &Url, limits: Limits, progress: impl FnMut(u64, Option<u64>)) -> Result<Download> {
    let start = Instant::now();
    let (mut url, mut permalink) = (first.clone(), None);
    for _ in 0..=MAX_REDIRECTS {
        let total = limits.total.saturating_sub(start.elapsed());
        let response = get(&url, Limits { total, ..limits })?;
        let status = response.status();
        let location = response.headers().get(header::LOCATION);
        let Some(location) = location.filter(|_| status.is_redirection()) else {
            match status.as_u16() {
                200 => {}
                401 | 403 | 404 => bail!(
                    "the server answered {status}; check the address, or if it needs a login, download the file yourself and add that"
                ),
                _ => bail!("the server answered {status}"),
            }
            let code = read(response.into_body(), progress)?;
            return Ok(Download { code, permalink });
        };
        url = redirect(&url, &String::from_utf8_lossy(location.as_bytes()))?;
        if url.origin() == first.origin() && !origin::may_hold_secret(&url) {
            permalink = Some(url.clone());
        }
    }
    bail!("it redirects more than {MAX_REDIRECTS} times")
}

fn get(url: &Url, limits: Limits) -> Result<Response<Body>> {
    let proxy = proxy::for_url(url, |name| std::env::var(name).ok())?;
    let through = (proxy.as_ref()).map(|it| format!(" through the proxy {}", it.host()));
    let mut config = Agent::config_builder()
        .user_agent(concat!("vaulthook/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_resolve(Some(limits.silence))
        .timeout_connect(Some(limits.silence))
        .timeout_per_read(Some(limits.silence))
        .timeout_global(Some(limits.total))
        .proxy(proxy);
    if url.scheme() == "https" {
        config = config.tls_config(certificates::trusted()?);
    }
    let response = config.build().new_agent().get(url.as_str()).call();
    response.map_err(explain).with_context(|| {
        let host = url.host_str().unwrap_or_default();
        format!("asking {host}{}", through.unwrap_or_default())
    })
}

/// Where a redirect leads, if it may be followed.
fn redirect(from: &Url, location: &str) -> Result<Url> {
    let to = from.join(location).context("it redirects to no URL")?;
    let shown = origin::shown(&to);
    ensure!(
        to.scheme() == "https" || from.scheme() != "https",
        "it redirects to {shown}, which is not HTTPS"
    );
    ensure!(
        origin::is_loopback(from) || !origin::is_loopback(&to),
        "it redirects to {shown}, which is this machine"
    );
    origin::parse(to.as_str()).map_err(|fault| anyhow!("it redirects, and {fault}"))
}

fn read(body: Body, mut progress: impl FnMut(u64, Option<u64>)) -> Result<Code> {
    let announced = body.content_length();
    let mut reader = body.into_reader();
    let mut bytes = Vec::new();
    loop {
        let size = announced.unwrap_or(bytes.len() as u64);
        ensure!(size <= Code::MAX_BYTES, "it is larger than 64 MiB");
        progress(bytes.len() as u64, announced);
        let piece = reader.by_ref().take(64 << 10).read_to_end(&mut bytes);
        let piece = piece.map_err(|error| explain(error.into()));
        if piece.context("the download broke off")? == 0 {
            break;
        }
    }
    ensure!(
        !bytes.trim_ascii_start().starts_with(b"<"),
        "it is a web page, not a plugin; use the address of the .wasm file itself, such as a release's download link"
    );
    Ok(Code::new(bytes))
}

fn explain(error: ureq::Error) -> anyhow::Error {
    match error {
        ureq::Error::Timeout(_) => anyhow!("the server takes too long"),
        error if certificates::is_unknown_issuer(&error) => anyhow!(
            "its certificate is from no authority that this machine trusts; if that is your company's, name its PEM file in SSL_CERT_FILE"
        ),
        ureq::Error::Io(error) => error.into(),
        error => error.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;
    use std::net::TcpListener;

    #[test]
    fn a_redirect_never_leads_to_plain_http_or_from_elsewhere_to_this_machine() {
        for (from, to, is_followed) in [
            ("https://a.test/x", "../y", true),
            ("https://a.test/x", "//b.test/y?signed", true),
            ("https://a.test/x", "http://a.test/x", false),
            ("https://a.test/x", "http://localhost/x", false),
            ("https://a.test/x", "https://127.1/x", false),
            ("https://a.test/x", "file:///x", false),
            ("http://localhost/x", "http://127.0.0.1:81/x", true),
            ("http://localhost/x", "https://a.test/x", true),
            ("http://localhost/x", "http://a.test/x", false),
        ] {
            let result = redirect(&from.parse().unwrap(), to);
            assert_eq!(result.is_ok(), is_followed, "{from} {to}");
        }
    }

    #[test]
    fn a_server_that_never_finishes_meets_each_limit() {
        let (short, long) = (Duration::from_millis(50), Duration::from_hours(1));
        for (silence, total) in [(short, long), (long, short)] {
            for sent in ["", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n\0asm"] {
                let server = TcpListener::bind("127.0.0.1:0").unwrap();
                let url = format!("http://{}/", server.local_addr().unwrap());
                std::thread::spawn(move || {
                    let (mut client, _) = server.accept()?;
                    client.read_exact(&mut [0])?;
                    client.write_all(sent.as_bytes())?;
                    client.read_to_end(&mut Vec::new())
                });
                let result = follow(&url.parse().unwrap(), Limits { silence, total }, |_, _| {});
                let reason = result.err().unwrap().root_cause().to_string();
                assert_eq!(reason, "the server takes too long");
            }
        }
    }
}
