//! Secrets in addresses: `scheme://user:password@host`, `user:password@tcp(host)` and webhooks.

use super::hit::Hit;
use super::shapes::{is_placeholder, is_random};
use super::text::{QUOTES, first_word, head, is_dotted, is_number, strip_any, tail};

/// Parts of addresses whose remainder is the secret.
pub const WEBHOOKS: &str = "hooks.slack.com/services/|hooks.slack.com/workflows/|\
    hooks.slack.com/triggers/|discord.com/api/webhooks/|discordapp.com/api/webhooks/|\
    api.telegram.org/bot|webhook.office.com/|outlook.office.com/webhook/|hooks.zapier.com/hooks/|\
    maker.ifttt.com/|tines.com/webhook/|make.com/|/open-apis/bot/v2/hook/|hc-ping.com/|\
    api.netlify.com/build_hooks/|api.vercel.com/v1/integrations/deploy/|\
    events.pagerduty.com/integration/|.infura.io/v3/|.alchemy.com/v2/";

pub fn webhook(hit: Hit<'_>) -> Option<&str> {
    let path = head(hit.after, |c| is_dotted(c) || "/:@%".contains(c)).trim_end_matches('.');
    let is_zapier = hit.clue.contains("zapier") && path.contains(|c: char| c.is_ascii_digit());
    (is_random(path) || is_zapier).then_some(path)
}

/// The password, or the token that stands for a user, after a `://`.
pub fn password(hit: Hit<'_>) -> Option<&str> {
    let user = head(hit.after, |c| is_dotted(c) || "%+@$\\{}<>~!*=|".contains(c));
    let token_as_user = || Some(user.rsplit_once('@')?.0).filter(|token| is_random(token));
    let Some(rest) = hit.after[user.len()..].strip_prefix(':') else {
        return token_as_user();
    };
    let scheme = tail(hit.before, |c| is_dotted(c) || c == '+' || c == ':');
    let digits = head(rest, |c| c.is_ascii_digit());
    let is_web = strip_any(scheme, &["http", "ws"]).is_some();
    let is_port = is_number(digits) && digits.len() <= 5 && {
        let rest = &rest[digits.len()..];
        let is_host = user.contains('.') || user == "localhost";
        is_host && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '@')
            || is_web && rest.starts_with(['/', '?', '#'])
    };
    if is_port {
        return token_as_user();
    }
    // The password may hold an `@` too, so the last one before the end of the address counts.
    let mut address = first_word(rest);
    address = address.find("://").map_or(address, |next| &address[..next]);
    let first = address.find('@')?;
    let lead = &hit.before[..hit.before.len() - scheme.len()];
    if let Some(quote) = lead.chars().next_back()
        && QUOTES.contains(&quote)
        && let Some(end) = address[first..].find(quote)
    {
        address = &address[..first + end];
    }
    let password = address.rsplit_once('@')?.0;
    // Some services take the token as the user, and a fixed word or nothing as the password.
    if is_random(user) && (password.len() < 2 || password == "x-oauth-basic") {
        return Some(user);
    }
    (!is_placeholder(password) || password.eq_ignore_ascii_case("secret")).then_some(password)
}

/// The password in Go's `user:password@tcp(host)/database`.
pub fn dsn_password(hit: Hit<'_>) -> Option<&str> {
    let host = head(hit.after, |c| is_dotted(c) || "/:%${}".contains(c));
    hit.after[host.len()..].strip_prefix(")/")?;
    let login = tail(hit.before, |c| !c.is_whitespace());
    let is_user = |&(at, _): &(usize, &str)| {
        login[..at].ends_with(is_dotted) && !login[at..].starts_with("://")
    };
    let password = &login[login.match_indices(':').find(is_user)?.0 + 1..];
    (!is_placeholder(password)).then_some(password)
}
