//! Reads the times that the host gives, which look like `2026-05-04T09:30:00+02:00`.

use jiff::Timestamp;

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
    unix(&vaulthook_sdk::host::now()).unwrap_or_default()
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
