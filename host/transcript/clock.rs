//! Times as the user's clock shows them.

use std::sync::LazyLock;

use jiff::{Timestamp, civil::Date, tz::TimeZone};

/// The user's zone is read directly where possible, because `TimeZone::system` first lists every
/// zone on the machine, which takes over a millisecond.
static ZONE: LazyLock<TimeZone> = LazyLock::new(|| {
    let local = || TimeZone::tzif("local", &std::fs::read("/etc/localtime").ok()?).ok();
    let is_overridden = std::env::var_os("TZ").is_some();
    ((!is_overridden).then(local).flatten()).unwrap_or_else(TimeZone::system)
});

pub fn local_date(time: Timestamp) -> Date {
    ZONE.to_datetime(time).date()
}

/// RFC 3339, to the second, with the user's UTC offset.
pub fn local_time(time: Timestamp) -> String {
    format!("{:.0}", time.display_with_offset(ZONE.to_offset(time)))
}
