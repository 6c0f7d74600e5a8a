//! Reads the times that the host gives, which look like `2026-05-04T09:30:00+02:00`.

pub use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, fmt::temporal::Pieces, tz::Offset};
use vaulthook_sdk::{Result, host};

/// Returns the local date of a time, such as `2026-05-04`.
pub fn date(time: &str) -> &str {
    time.get(..10).unwrap_or_default()
}

/// Returns the local hour and minute of a time, such as `09:30`.
pub fn clock(time: &str) -> &str {
    time.get(11..16).unwrap_or_default()
}

/// Returns a time in seconds since 1970.
pub fn unix(time: &str) -> Option<u64> {
    time.parse::<Timestamp>().ok()?.as_second().try_into().ok()
}

/// Returns the present in seconds since 1970.
pub fn now() -> u64 {
    unix(&host::now()).unwrap_or_default()
}

/// Returns the date that a moment has in the user's present time zone.
pub fn local_date(unix_ms: u64) -> Date {
    let offset = Pieces::parse(&host::now()).map_or(None, |now| now.to_numeric_offset());
    let moment = Timestamp::from_millisecond(unix_ms as i64).unwrap_or_default();
    offset.unwrap_or(Offset::UTC).to_datetime(moment).date()
}

/// Returns the user's date as it was `days` ago.
pub fn days_ago(days: u16) -> Result<Date> {
    let today: Date = date(&host::now()).parse()?;
    Ok(today.saturating_sub(SignedDuration::from_hours(24 * i64::from(days))))
}

/// Finds the first ISO date in a text, such as a heading or a file's name.
pub fn date_in(text: &str) -> Option<Date> {
    let mut hyphens = text.match_indices('-');
    hyphens.find_map(|(at, _)| text.get(at.checked_sub(4)?..at + 6)?.parse().ok())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_time_is_the_same_moment_in_any_zone() {
        for time in [
            "2024-02-29T23:30:05Z",
            "2024-03-01T05:00:05+05:30",
            "2024-02-29T15:30:05-08:00",
        ] {
            assert_eq!(super::unix(time), Some(1_709_249_405));
        }
    }
}
