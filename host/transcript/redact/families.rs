//! The tokens that show what they are. A token with no marker of its own is found by its name.

use std::ops::RangeInclusive;

use Body::{Base64, Capitals, Crypt, Dashed, Dotted, Hex, Parts, Plain};

/// The characters of a token.
#[derive(Clone, Copy)]
pub enum Body {
    /// Hexadecimal digits and `-`.
    Hex,
    /// Capitals, digits and `-`.
    Capitals,
    /// Letters and digits.
    Plain,
    /// Letters, digits, `-` and `_`.
    Dashed,
    /// As `Dashed`, and `.`.
    Dotted,
    /// As `Dotted`, with at least one `.`.
    Parts,
    /// As `Dotted`, and `+/=%~`.
    Base64,
    /// As `Base64`, and `$,`.
    Crypt,
}

pub struct Family {
    /// The least number of characters before the marker. With 0 the marker starts the token.
    pub lead: usize,
    /// Alternatives, with `|` between them.
    pub markers: &'static str,
    pub body: Body,
    /// How many characters follow the marker.
    pub length: RangeInclusive<usize>,
}

const ANY: usize = usize::MAX;

const fn prefix(markers: &'static str, body: Body, length: RangeInclusive<usize>) -> Family {
    inside(0, markers, body, length)
}

const fn inside(
    lead: usize,
    markers: &'static str,
    body: Body,
    length: RangeInclusive<usize>,
) -> Family {
    Family {
        lead,
        markers,
        body,
        length,
    }
}

#[rustfmt::skip]
pub static FAMILIES: &[Family] = &[
    // Models and machine learning
    prefix("sk-", Dashed, 20..=ANY), // Anthropic, OpenAI, OpenRouter, DeepSeek, Langfuse
    prefix("xai-|gsk_|pplx-|csk-", Plain, 30..=ANY), // xAI, Groq, Perplexity, Cerebras
    prefix("r8_|nvapi-|pcsk_|lsv2_|tvly-", Dashed, 24..=ANY), // Replicate, NVIDIA, Pinecone, LangSmith, Tavily
    prefix("hf_|api_org_", Plain, 30..=ANY), // Hugging Face
    prefix("ABSK|bedrock-api-key-", Base64, 60..=ANY), // Amazon Bedrock
    prefix("VF.", Dotted, 40..=ANY), // Voiceflow
    prefix("salad_cloud_", Dashed, 15..=ANY), // SaladCloud
    // Source code, builds and packages
    prefix("ghp_|gho_|ghu_|ghr_", Plain, 20..=ANY), // GitHub
    prefix("ghs_|github_pat_", Dotted, 20..=ANY), // GitHub
    prefix("glpat-|glrt-|glrtr-|gldt-|glcbt-|glptt-|glft-|glffct-", Dotted, 20..=ANY), // GitLab
    prefix("glimt-|glagent-|gloas-|glsoat-|glwt-|GR1348941", Dotted, 20..=ANY), // GitLab
    prefix("ATATT|ATCTT|ATBB|BBDC-", Base64, 24..=ANY), // Atlassian, Bitbucket
    prefix("CCIPAT_|CCIPRJ_|bkua_|bkct_", Dashed, 30..=ANY), // CircleCI, Buildkite
    prefix("sgp_|sgd_|slk_", Dashed, 40..=ANY), // Sourcegraph
    prefix("sqp_|squ_|sqa_|sqco_", Plain, 40..=ANY), // Sonar
    prefix("npm_|rubygems_|CLOJARS_", Plain, 30..=ANY), // npm, RubyGems, Clojars
    prefix("pypi-Ag", Dashed, 30..=ANY), // PyPI
    prefix("oy2", Plain, 43..=43), // NuGet
    prefix("cio", Plain, 32..=32), // crates.io
    prefix("dckr_pat_|dckr_oat_", Dashed, 20..=ANY), // Docker Hub
    prefix("AKCp|cmVmdGtu", Plain, 50..=ANY), // JFrog
    prefix("API-", Capitals, 26..=34), // Octopus Deploy
    prefix("pat.|sat.", Parts, 68..=ANY), // Harness
    prefix("odt_|ion_|ico-|ddp_|ddw_", Plain, 32..=ANY), // Dependency-Track, Ionic, Infracost, Deno
    prefix("endr+|thog-secret-", Dashed, 16..=ANY), // Endor Labs, TruffleHog
    prefix("hawk.", Parts, 41..=ANY), // StackHawk
    prefix("PMAK-|PMAT-|rdme_", Dashed, 26..=ANY), // Postman, ReadMe
    // Clouds and hosting
    prefix("AKIA|ASIA|ABIA|ACCA", Capitals, 16..=16), // AWS
    prefix("A3T", Capitals, 17..=17), // AWS
    prefix("IQoJb3JpZ2lu|FwoGZXIvYXdz|FQoGZXIvYXdz", Base64, 60..=ANY), // AWS sessions
    prefix("amzn.mws.", Hex, 36..=ANY), // Amazon MWS
    prefix("AIza|GOCSPX-", Dashed, 20..=ANY), // Google
    prefix("ya29.|1//0", Dotted, 20..=ANY), // Google
    inside(3, "7Q~|8Q~", Base64, 31..=34), // Microsoft Entra
    inside(50, "JQQJ99", Plain, 18..=ANY), // Azure
    inside(33, "+ASt|AzCa|ACDb|+ACR|+ASb|+AEh|+ABa|AzSe|AzFu", Base64, 5..=10), // Azure
    prefix("LTAI|AKID", Plain, 17..=32), // Alibaba, Tencent
    prefix("AQVN", Dashed, 35..=ANY), // Yandex
    prefix("dop_v1_|doo_v1_|dor_v1_", Plain, 40..=ANY), // DigitalOcean
    prefix("cfut_|cfat_|cfk_", Plain, 40..=ANY), // Cloudflare
    prefix("v1.0-", Hex, 160..=ANY), // Cloudflare
    prefix("HRKU-|tk-us-|nfp_|rnd_", Dashed, 28..=ANY), // Heroku, Scalingo, Netlify, Render
    prefix("vcp_|vci_|vca_|vcr_|vck_", Plain, 24..=ANY), // Vercel
    prefix("fo1_|fm1a_|fm1r_|fm2_", Base64, 40..=ANY), // Fly.io
    prefix("sha256~", Dashed, 43..=ANY), // OpenShift
    inside(14, ".atlasv1.", Dashed, 60..=ANY), // Terraform
    prefix("pul-", Hex, 40..=ANY), // Pulumi
    prefix("tskey-|dnkey-", Dashed, 20..=ANY), // Tailscale, Defined Networking
    // Data
    prefix("dapi", Hex, 32..=ANY), // Databricks
    prefix("sbp_|sb_secret_|mdb_sa_sk_|AVNS_", Dashed, 16..=ANY), // Supabase, MongoDB, Aiven
    prefix("npg_", Plain, 12..=ANY), // Neon
    prefix("pscale_tkn_|pscale_pw_|pscale_oauth_", Dotted, 32..=ANY), // PlanetScale
    prefix("pnu_|pnb_|apify_api_", Plain, 30..=ANY), // Prefect, Apify
    prefix("CFPAT-", Dashed, 40..=ANY), // Contentful
    // Stores of secrets
    prefix("hvs.|hvb.|hvr.", Dashed, 24..=ANY), // HashiCorp Vault
    prefix("dp.pt.|dp.st.|dp.ct.|dp.sa.|dp.scim.|dp.audit.", Dotted, 40..=ANY), // Doppler
    prefix("ops_eyJ", Base64, 60..=ANY), // 1Password
    prefix("A3-", Capitals, 36..=37), // 1Password
    prefix("AGE-SECRET-KEY-", Capitals, 40..=ANY), // age
    // Monitoring
    prefix("glsa_|glc_|eyJrIjoi", Base64, 30..=ANY), // Grafana
    prefix("sntrys_|sntryu_|sntrya_", Base64, 30..=ANY), // Sentry
    prefix("NRAK-|NRII-|NRIQ-|NRAA-|NRRA-|NRBR-|NRJS-", Dashed, 19..=ANY), // New Relic
    prefix("dt0c01.|dt0s01.|dt0s02.|dt0s16.", Parts, 80..=ANY), // Dynatrace
    prefix("phx_|rootly_", Plain, 40..=ANY), // PostHog, Rootly
    // Messages and mail
    prefix("xoxb-|xoxp-|xoxa-|xoxs-|xoxr-|xoxo-|xoxe-|xoxc-|xapp-", Dashed, 15..=ANY), // Slack
    prefix("xoxd-|xoxe.", Base64, 30..=ANY), // Slack
    inside(8, ":AA", Dashed, 32..=34), // Telegram
    inside(24, ".G", Parts, 33..=44), // Discord
    prefix("SK", Hex, 32..=32), // Twilio
    prefix("SG.", Parts, 60..=ANY), // SendGrid
    prefix("key-", Hex, 32..=32), // Mailgun
    inside(32, "-us", Hex, 1..=2), // Mailchimp
    prefix("xkeysib-|xsmtpsib-", Dashed, 64..=ANY), // Brevo
    prefix("EAA", Plain, 90..=ANY), // Facebook
    prefix("AAAAAAAAAAAAAAAAAAAAA", Base64, 80..=100), // X
    // Payments and shops
    prefix("sk_live_|sk_test_|sk_prod_|rk_live_|rk_test_|rk_prod_", Dashed, 16..=ANY), // Stripe, Clerk, Paystack
    prefix("whsec_", Base64, 24..=ANY), // Stripe, Svix
    prefix("sk_", Hex, 48..=ANY), // ElevenLabs
    prefix("sq0atp-|sq0csp-|sq0csb-", Dashed, 22..=ANY), // Square
    prefix("EAAA", Dashed, 60..=60), // Square
    prefix("access_token$production$", Crypt, 16..=ANY), // Braintree
    prefix("access-production-|access-development-|access-sandbox-", Hex, 36..=ANY), // Plaid
    prefix("shpat_|shpca_|shppa_|shpss_", Plain, 30..=ANY), // Shopify
    prefix("FLWSECK-|FLWSECK_TEST-|rzp_live_|ak_live_", Dashed, 12..=ANY), // Flutterwave, Razorpay, Pagar.me
    prefix("EZAK|EZTK|shippo_live_|shippo_test_|ramp_sec_", Plain, 40..=ANY), // EasyPost, Shippo, Ramp
    prefix("duffel_live_|duffel_test_|shltm_|flb_live_", Dashed, 20..=ANY), // Duffel, Flexport, Fleetbase
    // Other services
    prefix("ntn_|lin_api_|lin_oauth_", Plain, 30..=ANY), // Notion, Linear
    prefix("secret_", Plain, 43..=43), // Notion
    prefix("pat", Parts, 79..=79), // Airtable
    prefix("pat-na1-|pat-eu1-|rh-api-", Hex, 36..=ANY), // HubSpot, Robinhood
    prefix("figd_|figp_|fio-u-|tfp_", Dashed, 40..=ANY), // Figma, Frame.io, Typeform
    prefix("p8e-|aio_|BBFF-|BBUS-", Dashed, 28..=ANY), // Adobe, Adafruit, Ubidots
    prefix("sl.", Dotted, 130..=ANY), // Dropbox
    prefix("sk.eyJ", Parts, 60..=ANY), // Mapbox
    inside(15, "!AQ|!AR", Dotted, 80..=ANY), // Salesforce
    prefix("5Aep861", Base64, 60..=ANY), // Salesforce
    prefix("1000.", Parts, 65..=65), // Zoho
    prefix("s-s4t2ud-|s-s4t2af-", Hex, 64..=ANY), // 42
    prefix("sm_aat_|sm_pat_|sm_sat_", Plain, 16..=ANY), // SettleMint
    inside(36, "_mmk", Dashed, 0..=0), // MaxMind
    // Formats
    prefix("eyJ", Parts, 20..=ANY), // JSON Web Tokens
    prefix("ZXlKaGJHY2lP|ZXlKMGVYQWlP", Base64, 40..=ANY), // JSON Web Tokens in base64
    prefix("$2a$|$2b$|$2y$", Crypt, 56..=56), // bcrypt
    prefix("$argon2|$apr1$|$6$|$5$|$y$|$scrypt$|$pbkdf2", Crypt, 26..=ANY), // Other hashes of passwords
    prefix("b3BlbnNzaC1rZXktdjE", Base64, 40..=ANY), // An OpenSSH private key without its first line
];
