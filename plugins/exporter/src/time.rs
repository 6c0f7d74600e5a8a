//! The host's times as numbers, to compare them.

pub use notes::time::{clock, date};

/// The present, in seconds since 1970.
pub fn now() -> u64 {
    unix(&vaulthook_sdk::host::now()).unwrap_or_default()
}

/// Seconds since 1970.
pub fn unix(time: &str) -> Option<u64> {
    let number = |at: usize, digits: usize| time.get(at..at + digits)?.parse::<i64>().ok();
    let (year, month, day) = (number(0, 4)?, number(5, 2)?, number(8, 2)?);
    // With March as the first month, the leap day is the last of the year.
    let (year, month) = (year - i64::from(month < 3), (month + 9) % 12);
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    let offset = match time.get(19..20)? {
        "+" => number(20, 2)? * 60 + number(23, 2)?,
        "-" => -(number(20, 2)? * 60 + number(23, 2)?),
        _ => 0,
    };
    let minutes = ((days - 719_469) * 24 + number(11, 2)?) * 60 + number(14, 2)? - offset;
    (minutes * 60 + number(17, 2)?).try_into().ok()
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
