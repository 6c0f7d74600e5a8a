//! Decides whether the value that a name announces is a secret.

use super::code::{is_call, is_expression};
use super::ends::{self, End, Place};
use super::names::{Certainty, Kind, Name, is_mentioned};
use super::pattern::Pattern;
use super::shapes::{is_message, is_opaque, is_plain, is_reference, is_secret, is_sentence};
use super::strings::{enclosing, quoted};
use super::text::{after, first_line, first_word, is_capitals, is_number};
use super::words::PREDICATES;

/// The secret that starts at `start`.
pub fn read<'a>(
    text: &'a str,
    start: usize,
    name: Name,
    place: Place,
    end: End,
) -> Option<&'a str> {
    let (lead, rest) = text.split_at(start);
    let line = first_line(rest);
    let (place, end) = match place {
        Place::Assignment if is_variable(lead, line) => (Place::Code, End::Word),
        Place::Assignment => (Place::Setting, end),
        _ => (place, end),
    };
    let certainty = match place {
        Place::Credential => Certainty::Sure,
        Place::Doubtful => name.certainty.lowered(),
        _ => name.certainty,
    };
    if closes_string(lead, rest) {
        return None;
    }
    let string = quoted(rest).filter(|_| !matches!(end, End::Element | End::Block));
    let value = string.or_else(|| ends::bare(lead, rest, name, place, end))?;
    let is_found = match (string, end) {
        _ if is_pin(value, name) => true,
        (None, End::Block) => is_secret(first_line(value), certainty),
        (Some(_), _) | (_, End::Element) => {
            // A term in a code span is the subject of most such sentences in documentation.
            let is_term = place == Place::Prose
                && line.starts_with('`')
                && is_mentioned(value)
                && is_plain(value);
            let is_label = place != Place::Literal && is_message(value);
            is_secret(value, certainty) && !is_label && !is_term
        }
        (None, _) => {
            let is_delimited = matches!(end, End::Until(_));
            let line = if is_delimited { value } else { line };
            let certainty = certainty_of_bare(line, value, name, place, certainty)?;
            if certainty < Certainty::Sure {
                return Some(first_word(value)).filter(|word| is_secret(word, certainty));
            }
            is_secret(value, certainty)
        }
    };
    is_found.then(|| match end {
        End::List => ends::list(rest, value),
        _ => value,
    })
}

/// How surely a `value` without quotes, at the start of `line`, is a secret. `None` if it is not.
fn certainty_of_bare(
    line: &str,
    value: &str,
    name: Name,
    place: Place,
    certainty: Certainty,
) -> Option<Certainty> {
    let is_other = match place {
        Place::Literal => is_call(line) && is_mentioned(line),
        Place::Argument | Place::Credential => is_about_option(line, value),
        Place::Setting if name.kind == Kind::Phrase => {
            is_expression(line, false) || is_message(value)
        }
        Place::Setting => is_expression(line, false) || is_sentence(value),
        _ => is_expression(line, place == Place::Code),
    };
    let must_be_opaque = match place {
        Place::Code => !is_number(value) || value.len() < 6,
        Place::Prose => !is_stated_as_secret(line, value, name),
        _ => false,
    };
    (!is_other && !is_reference(line)).then(|| match must_be_opaque {
        true => certainty.min(Certainty::Likely),
        false => certainty,
    })
}

/// Whether a quote at the start of `rest` ends the string around the name: `input("Password: ")`.
fn closes_string(lead: &str, rest: &str) -> bool {
    static CLOSING: Pattern =
        Pattern::starting(r"{quote}(?:[,;)\]}]*(?:\s|$)| ?[+,.] ?[\w$.]+[,;)\s])");
    let is_quote = |(quote, _)| rest.trim_start_matches('\\').starts_with(quote);
    enclosing(lead).is_some_and(is_quote) && CLOSING.matches(rest)
}

/// Whether the value is a variable, as in `password = new_password` outside an INI section.
fn is_variable(lead: &str, line: &str) -> bool {
    let is_section = |line: &str| line.starts_with('[') && line.trim_end().ends_with(']');
    let is_named = is_mentioned(line) || line.contains(['_', '(']) || line.ends_with(';');
    is_named && is_expression(line, true) && !lead.lines().any(is_section)
}

fn is_pin(value: &str, name: Name) -> bool {
    name.kind == Kind::Pin && is_number(value) && value.len() >= 3
}

/// Whether `value` is the next option, a port, or part of a program's help or of a sentence.
fn is_about_option(line: &str, value: &str) -> bool {
    static OTHER: Pattern =
        Pattern::starting(r"(?:--[a-z][\w-]+(?:=.*)?|-[a-z]+|[\d.:]+:\d+|ort|ath|rint|rune)$");
    let is_prose = PREDICATES.has(value) || is_sentence(line) && !line.contains(" -");
    let word = value.trim_end_matches([',', '.', ')', ']', '`']);
    OTHER.matches(word) || is_plain(word) && !is_opaque(word) && (is_capitals(word) || is_prose)
}

/// Whether ordinary words or a number are the secret, as in "the password is swordfish".
fn is_stated_as_secret(line: &str, value: &str, name: Name) -> bool {
    static CLAUSE_END: Pattern =
        Pattern::starting(r"[*_]* *(?:$|[.,;!)]|[^ -~])| (?:and|en|und|et|y|e)\b");
    let mut numbers = value.split(|c: char| !c.is_ascii_digit());
    let has_number = numbers.any(|digits| digits.len() >= 4);
    let endings = ["ed", "ing", "ly", "ble"];
    let is_predicate = PREDICATES.has(value) || endings.iter().any(|end| value.ends_with(end));
    let is_word = value.len() >= 5 && value.is_ascii() && !is_predicate && !is_message(value);
    matches!(name.kind, Kind::Password | Kind::Phrase)
        && (has_number || is_word && CLAUSE_END.matches(after(line, value)))
}
