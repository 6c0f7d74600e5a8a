//! The host's times, which look like `2026-05-04T09:30:00+02:00`.

/// `2026-05-04`
pub fn date(time: &str) -> &str {
    time.get(..10).unwrap_or_default()
}

/// `09:30`
pub fn clock(time: &str) -> &str {
    time.get(11..16).unwrap_or_default()
}
