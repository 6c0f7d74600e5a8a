//! Finds the date in a property or a file's name, however people spell it.

use jiff::civil::Date;

/// The first letters of each month in the languages that search knows.
const MONTHS: [&str; 12] = [
    "jan ene gen",
    "feb fev fév",
    "mar maa mrt mär",
    "apr abr avr",
    "may mei mai mag",
    "jun juin giu",
    "jul juil lug",
    "aug ago aoû",
    "sep set",
    "oct okt out ott",
    "nov",
    "dec dez dic déc",
];

/// The first date in the text. One such as `03/04/2026` is not guessed at.
pub fn date_in(text: &str) -> Option<Date> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|it| !matches!(*it, "" | "de" | "of")).take(40));
    (0..words.len()).find_map(|at| match words[at..] {
        // Zettelkasten names add the hour and minute, and perhaps the second.
        [it, ..] if matches!(it.len(), 8 | 12 | 14) && it.parse::<u64>().is_ok() => {
            date(&it[..4], &it[4..6], &it[6..8])
        }
        [a, b, c, ..] => date(a, b, c).or(match (date(c, a, b), date(c, b, a)) {
            (Some(one), Some(other)) if one != other => None,
            (one, other) => one.or(other),
        }),
        _ => None,
    })
}

fn date(year: &str, month: &str, day: &str) -> Option<Date> {
    let year = year.parse().ok().filter(|it| (1900..2100).contains(it))?;
    let name = month.to_lowercase();
    let is_named = |starts: &&str| starts.split(' ').any(|start| name.starts_with(start));
    let by_name = || Some(MONTHS.iter().position(is_named)? as i8 + 1);
    let month = month.parse().ok().or_else(by_name)?;
    let day = day.split(char::is_alphabetic).next()?.parse().ok()?;
    Date::new(year, month, day).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_in_any_spelling_that_has_one_meaning() {
        for text in [
            "2026-05-24T09:30:00+02:00",
            "daily/2026/05/24.md",
            "202605240930 idea.md",
            "24.5.2026",
            "05/24/2026",
            "May 24th, 2026",
            "[[24 mei 2026]]",
            "24 de maio de 2026",
        ] {
            assert_eq!(date_in(text), Date::new(2026, 5, 24).ok(), "{text}");
        }
        assert_eq!(date_in("03/04/2026"), None);
    }
}
