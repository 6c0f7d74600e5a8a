//! Secrets that show what they are: providers' tokens, JWTs, webhook addresses and private keys.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{Spans, run, run_back};

/// What can follow a prefix.
#[derive(Clone, Copy)]
enum Body {
    /// Letters and digits.
    Plain,
    /// Exactly that many capitals and digits.
    Capitals,
    /// Also `-` and `_`.
    Dashed,
    /// Also `.`.
    Dotted,
}

use Body::{Capitals, Dashed, Dotted, Plain};

/// Each prefix with the body that follows it, and that body's least length.
const TOKENS: &[(&str, Body, usize)] = &[
    ("sk-", Dashed, 20),             // Anthropic, OpenAI, OpenRouter, DeepSeek
    ("xai-", Plain, 30),             // xAI
    ("gsk_", Plain, 30),             // Groq
    ("pplx-", Plain, 30),            // Perplexity
    ("r8_", Plain, 30),              // Replicate
    ("hf_", Plain, 30),              // Hugging Face
    ("ghp_", Plain, 20),             // GitHub
    ("gho_", Plain, 20),             // GitHub
    ("ghu_", Plain, 20),             // GitHub
    ("ghs_", Dotted, 20),            // GitHub
    ("ghr_", Plain, 20),             // GitHub
    ("github_pat_", Dashed, 20),     // GitHub
    ("glpat-", Dotted, 20),          // GitLab
    ("glrt-", Dotted, 20),           // GitLab
    ("gldt-", Dotted, 20),           // GitLab
    ("ATATT", Dashed, 40),           // Atlassian
    ("AKIA", Capitals, 16),          // AWS
    ("ASIA", Capitals, 16),          // AWS
    ("AIza", Dashed, 30),            // Google
    ("GOCSPX-", Dashed, 20),         // Google
    ("ya29.", Dotted, 20),           // Google
    ("dop_v1_", Plain, 40),          // DigitalOcean
    ("dapi", Plain, 32),             // Databricks
    ("sbp_", Plain, 30),             // Supabase
    ("sb_secret_", Dashed, 20),      // Supabase
    ("hvs.", Dashed, 24),            // HashiCorp Vault
    ("tskey-", Dashed, 20),          // Tailscale
    ("glsa_", Dashed, 30),           // Grafana
    ("sntrys_", Dashed, 30),         // Sentry
    ("xoxb-", Dashed, 15),           // Slack
    ("xoxp-", Dashed, 15),           // Slack
    ("xoxa-", Dashed, 15),           // Slack
    ("xoxs-", Dashed, 15),           // Slack
    ("xapp-", Dashed, 15),           // Slack
    ("sk_live_", Plain, 16),         // Stripe
    ("sk_test_", Plain, 16),         // Stripe
    ("rk_live_", Plain, 16),         // Stripe
    ("rk_test_", Plain, 16),         // Stripe
    ("whsec_", Plain, 24),           // Stripe
    ("shpat_", Plain, 30),           // Shopify
    ("SG.", Dotted, 60),             // SendGrid
    ("ntn_", Plain, 30),             // Notion
    ("lin_api_", Plain, 30),         // Linear
    ("npm_", Plain, 30),             // npm
    ("pypi-AgE", Dashed, 30),        // PyPI
    ("dckr_pat_", Dashed, 20),       // Docker Hub
    ("AGE-SECRET-KEY-1", Plain, 40), // age
];

/// No token is shorter than this, so most of a text is stepped over unread.
const SHORTEST: usize = 20;
/// How much of a body is judged. A bound keeps the scan linear.
const SAMPLE: usize = 96;

/// Addresses whose remainder is the secret.
const WEBHOOKS: [&str; 3] = [
    "hooks.slack.com/services/",
    "discord.com/api/webhooks/",
    "api.telegram.org/bot",
];

static PRIVATE_KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new("PRIVATE KEY"));

pub fn find(text: &str, spans: &mut Spans) {
    let bytes = text.as_bytes();
    let mut start = 0;
    while let Some(window) = bytes.get(start..start + SHORTEST) {
        match run_back(window, is_dotted) {
            SHORTEST => {
                let end = start + run(&bytes[start..], is_dotted);
                find_in_word(bytes, start, end, spans);
                start = end;
            }
            tail => start += SHORTEST - tail,
        }
    }
    private_keys(text, spans);
}

/// The secret part of a webhook's address, given what follows its `://`.
pub fn webhook(text: &[u8]) -> Option<std::ops::Range<usize>> {
    let start = (WEBHOOKS
        .iter()
        .find(|hook| text.starts_with(hook.as_bytes()))?)
    .len();
    let length = run(&text[start..], |byte| {
        is_dashed(byte) || b"/:".contains(&byte)
    });
    (length >= SHORTEST).then_some(start..start + length)
}

fn find_in_word(text: &[u8], mut at: usize, end: usize, spans: &mut Spans) {
    while at + SHORTEST <= end {
        match starts_word(&text[..at]).then(|| token(&text[at..end])) {
            Some(Some(length)) => {
                spans.push(at..at + length);
                at += length;
            }
            _ => at += 1,
        }
    }
}

/// A word also starts after `\n`, `%3D` or a terminal's colour code.
fn starts_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', _] | [.., b'%', _, _] => true,
        [rest @ .., b'm'] => {
            let rest = &rest[rest.len().saturating_sub(16)..];
            let code = run_back(rest, |byte| byte.is_ascii_digit() || byte == b';');
            rest[..rest.len() - code].ends_with(b"[")
        }
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

/// The length of the token with which `word` starts.
fn token(word: &[u8]) -> Option<usize> {
    if word.starts_with(b"eyJ") {
        return jwt(word);
    }
    let has_prefix = |prefix: &[u8]| prefix[0] == word[0] && word.starts_with(prefix);
    let &(prefix, body, least) = TOKENS.iter().find(|rule| has_prefix(rule.0.as_bytes()))?;
    let rest = &word[prefix.len()..];
    let allowed = |byte: u8| match body {
        Plain | Capitals => byte.is_ascii_alphanumeric(),
        Dashed => is_dashed(byte),
        Dotted => is_dotted(byte),
    };
    let sample = &rest[..run(&rest[..rest.len().min(SAMPLE)], allowed)];
    let fits = match body {
        Capitals => sample.len() == least && !sample.iter().any(u8::is_ascii_lowercase),
        _ => sample.len() >= least && is_opaque(sample),
    };
    fits.then(|| prefix.len() + without_full_stop(&rest[..run(rest, allowed)]))
}

/// A header, then at least a payload and a signature, all in base64.
fn jwt(word: &[u8]) -> Option<usize> {
    let header = run(&word[..word.len().min(4096)], |byte| {
        byte.is_ascii_alphanumeric()
    });
    let sample = &word[..word.len().min(header + SAMPLE)];
    let dot = sample.iter().position(|&byte| byte == b'.')?;
    (dot >= 10 && word.len() - dot > 10).then(|| without_full_stop(word))
}

/// Tells random characters from a name such as `sk-learn-model-selection`.
fn is_opaque(body: &[u8]) -> bool {
    let has = |class: fn(&u8) -> bool| body.iter().any(class);
    let mut pieces = body.split(|byte| !byte.is_ascii_alphanumeric());
    pieces
        .any(|piece| piece.len() >= 16 || piece.len() >= 10 && piece.iter().any(u8::is_ascii_digit))
        || has(u8::is_ascii_digit) && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase)
}

fn without_full_stop(word: &[u8]) -> usize {
    word.len() - run_back(word, |byte| byte == b'.')
}

/// Removes what lies between a key's BEGIN and END lines, or all the base64 that follows a
/// BEGIN line without an END. Code that merely names those lines has no base64 there.
fn private_keys(text: &str, spans: &mut Spans) {
    let bytes = text.as_bytes();
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    for at in PRIVATE_KEY.find_iter(bytes) {
        let label = &bytes[at.saturating_sub(24)..at];
        let tail = at
            + run(&bytes[at..bytes.len().min(at + 24)], |byte| {
                b" PRIVATEKYBLOC".contains(&byte)
            });
        if !label.windows(6).any(|word| word == b"BEGIN ") || !bytes[tail..].starts_with(b"----") {
            continue;
        }
        // Words of base64 may be apart by line numbers, quotes, escapes or a cipher's name.
        let body = tail + run(&bytes[tail..], |byte| byte == b'-');
        let (mut at, mut key) = (body, None::<std::ops::Range<usize>>);
        while at < bytes.len() && !bytes[at..].starts_with(b"----") {
            let length = run(&bytes[at..], is_base64);
            if length >= 16 {
                let escape = usize::from(bytes[at - 1] == b'\\');
                key.get_or_insert(at + escape..at).end = at + length;
            } else if at - key.as_ref().map_or(body, |key| key.end) > 120 {
                break;
            }
            at += length.max(1);
        }
        if let Some(key) = &mut key
            && bytes[at..].starts_with(b"-----END")
        {
            key.end = at - run_back(&bytes[key.end..at], |byte| byte.is_ascii_whitespace());
        }
        spans.extend(key);
    }
}

pub fn is_dashed(byte: u8) -> bool {
    is_dotted(byte) && byte != b'.'
}

pub fn is_dotted(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.');
            byte += 1;
        }
        table
    };
    TABLE[byte as usize]
}
