//! Reads the times that the host gives, which look like `2026-05-04T09:30:00+02:00`, and the dates
//! that people write.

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

fn own_offset() -> Offset {
    let offset = Pieces::parse(&host::now()).map_or(None, |now| now.to_numeric_offset());
    offset.unwrap_or(Offset::UTC)
}

/// Returns the date that a moment has in the user's present time zone.
pub fn local_date(unix_ms: u64) -> Date {
    let moment = Timestamp::from_millisecond(unix_ms as i64).unwrap_or_default();
    own_offset().to_datetime(moment).date()
}

/// Returns the moment that a note states, in seconds since 1970. For a date alone that is the
/// file's last change if that was on the day, and else the day's start.
pub fn stated(text: &str, modified_unix_ms: u64) -> Option<u64> {
    unix(text).or_else(|| {
        let day = date_in(text)?;
        let time = text.parse().ok().filter(|_| text.contains(':'));
        if time.is_none() && day == local_date(modified_unix_ms) {
            return Some(modified_unix_ms / 1000);
        }
        let moment = own_offset().to_timestamp(time.unwrap_or(day.into())).ok()?;
        moment.as_second().try_into().ok()
    })
}

/// Returns the user's date as it was `days` ago.
pub fn days_ago(days: u16) -> Result<Date> {
    let today: Date = date(&host::now()).parse()?;
    Ok(today.saturating_sub(SignedDuration::from_hours(24 * i64::from(days))))
}

/// Finds the first date in a text, such as a heading or a file's name. The year may come first or
/// last, and the month may be a name. A date such as `03/04/2026` is not guessed at.
pub fn date_in(text: &str) -> Option<Date> {
    let mut hyphens = text.match_indices('-');
    let iso = hyphens.find_map(|(at, _)| text.get(at.checked_sub(4)?..at + 6)?.parse().ok());
    iso.or_else(|| readings(text).and_then(|[a, b]| a.xor(b).or(a.filter(|_| a == b))))
}

/// Whether the text has a date in which the day and the month can change places.
pub fn has_ambiguous_date(text: &str) -> bool {
    date_in(text).is_none() && readings(text).is_some()
}

/// The one or two dates that the first three words which spell a date can mean.
fn readings(text: &str) -> Option<[Option<Date>; 2]> {
    let is_gap = |c: char| !c.is_alphanumeric();
    let words = Vec::from_iter(text.split(is_gap).filter(|word| !word.is_empty()).take(40));
    let date = |year: &str, month: &str, day: &str| {
        let day = day
            .split(char::is_alphabetic)
            .next()
            .filter(|it| it.len() <= 2)?;
        let year = year
            .parse()
            .ok()
            .filter(|year| (1970..2100).contains(year))?;
        Date::new(year, month_number(month)?, day.parse().ok()?).ok()
    };
    (0..words.len()).find_map(|at| {
        let found = match words[at..] {
            // Zettelkasten names add the hour and minute, and perhaps the second.
            [it, ..] if matches!(it.len(), 8 | 12 | 14) && it.parse::<u64>().is_ok() => {
                [date(&it[..4], &it[4..6], &it[6..8]), None]
            }
            [year, month, day, ..] if date(year, month, day).is_some() => {
                [date(year, month, day), None]
            }
            [a, b, year, ..] => [date(year, a, b), date(year, b, a)],
            _ => [None; 2],
        };
        (found != [None; 2]).then_some(found)
    })
}

/// Reads a month's number, or its name in English or Dutch, which may be cut short.
fn month_number(word: &str) -> Option<i8> {
    const NAMES: [&str; 12] = [
        "january januari",
        "february februari",
        "march maart mrt",
        "april",
        "may mei",
        "june juni",
        "july juli",
        "augustus",
        "september",
        "october oktober",
        "november",
        "december",
    ];
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return word.parse().ok().filter(|_| word.len() <= 2);
    }
    let word = Some(word.to_lowercase()).filter(|word| word.len() >= 3)?;
    let is_meant = |names: &&str| names.split(' ').any(|name| name.starts_with(&word));
    NAMES.iter().position(is_meant).map(|index| index as i8 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_in_its_usual_spellings_but_never_guessed() {
        for text in [
            "logs/raw-2026-11-20-work.md",
            "Daily/2026/11/2026_11_20.md",
            "Daily/2026/November/20.md",
            "202611200930 Plan",
            "20.11.2026",
            "11/20/2026",
            "Friday, Nov 20th, 2026",
            "20 november 2026",
        ] {
            assert_eq!(date_in(text), Some(Date::constant(2026, 11, 20)), "{text}");
        }
        let texts = ["03/04/2026", "04/04/2026", "v1.2.3", "12345678", "note-20"];
        assert_eq!(
            texts.map(has_ambiguous_date),
            [true, false, false, false, false]
        );
        assert_eq!(
            texts.map(|it| date_in(it).is_some()),
            [false, true, false, false, false]
        );
    }

    #[test]
    fn a_time_is_the_same_moment_in_any_zone() {
        for time in [
            "2024-02-29T23:30:05Z",
            "2024-03-01T05:00:05+05:30",
            "2024-02-29T15:30:05-08:00",
        ] {
            assert_eq!(unix(time), Some(1_709_249_405));
        }
    }
}
