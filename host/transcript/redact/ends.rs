//! Where a value without quotes ends. In doubt it goes on, since a password may hold anything.

use super::names::{Kind, Name};
use super::pattern::Pattern;
use super::shapes::{is_plain, is_sentence};
use super::strings::{enclosing, quoted, up_to_closing};
use super::text::{
    QUOTES, after, before, first_line, first_word, head, is_dashed, is_dotted, last_line, span_of,
    words_of,
};
use super::words::PROGRAMS;

/// What a word without quotes is, in the place where a value stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// A literal, as in `NAME=word`.
    Literal,
    /// A literal, unless it is the next option or the text is about the option: `--name word`.
    Argument,
    /// A literal, unless it is a type, an expression or a sentence: `name: word`.
    Setting,
    /// As for `Argument`, and surely a secret whatever the name: `Authorization: Bearer word`.
    Credential,
    /// A `Setting` in an INI file, and `Code` in a program: `name = word`.
    Assignment,
    /// A variable, unless nobody would give a variable that name: `call(name=word)`.
    Code,
    /// A word of the sentence, unless it is opaque or the sentence ends with it.
    Prose,
    /// Most likely something else, even in quotes, so it has to look more like a secret.
    Doubtful,
}

/// Where a value ends.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    /// At white space.
    Word,
    /// At the end of the line, or at a comment, another variable or a command.
    Line,
    /// At this text, on the same line.
    Until(&'static str),
    /// At the first line that does not start as the value's own line does.
    Block,
    /// At the closing tag.
    Element,
    /// After the last of a list of strings.
    List,
}

/// The value at the start of `rest`, which follows `lead`.
pub fn bare<'a>(lead: &str, rest: &'a str, name: Name, place: Place, end: End) -> Option<&'a str> {
    let line = first_line(rest);
    let value = match end {
        End::Block => block(lead, rest),
        End::Element => element(lead, rest)?,
        End::Until(end) => line.split(end).next()?.trim_end(),
        End::Word | End::Line | End::List => {
            let value = in_string(lead, line);
            // `-e "PASSWORD=two words"`, and a string that is not closed
            let fills_string =
                place == Place::Literal && value.len() < line.len() && is_first_in_string(lead)
                    || line.starts_with('"') && line.matches('"').count() == 1;
            match place {
                Place::Credential if end == End::Line => value.trim_end(),
                _ if end == End::Line || fills_string => without_remark(field(lead, value), place),
                Place::Prose if name.kind == Kind::Phrase => value.trim_end_matches(['.', ' ']),
                _ => word(field(lead, value), place),
            }
        }
    };
    Some(value)
}

fn is_first_in_string(lead: &str) -> bool {
    lead.trim_end_matches(|c| is_dotted(c) || c == '=' || c == ':')
        .ends_with(QUOTES)
}

/// The part of `line` before the end of the string around it, or of its line in that string.
fn in_string<'a>(lead: &str, line: &'a str) -> &'a str {
    static NEXT_LINE: Pattern = Pattern::starting(
        r#"(?:\\r)?\\n(?:$|[ #]|\\n|"[,}]|"$|(?-i:[A-Z_]{3,}|[a-zA-Z][a-z_.]{2,})\w*[=: ])"#,
    );
    let string = enclosing(lead);
    let closed = string.and_then(|(quote, escapes)| up_to_closing(line, quote, escapes));
    let line = closed.unwrap_or(line);
    let is_escaped = string.is_some() || last_line(lead).contains("\\n");
    let mut escapes = line.match_indices('\\').map(|(at, _)| at);
    let end = escapes.find(|&at| is_escaped && NEXT_LINE.matches(&line[at..]));
    &line[..end.unwrap_or(line.len())]
}

/// The part of `line` before the next `name=` of a query or a connection string.
fn field<'a>(lead: &str, line: &'a str) -> &'a str {
    let earlier = last_line(lead).trim_end_matches(|c| is_dotted(c) || c == '=' || c == ' ');
    let Some(separator) = earlier.chars().next_back().filter(|c| ";&?,".contains(*c)) else {
        return line;
    };
    let separator = if separator == '?' { '&' } else { separator };
    let starts_field = |rest: &str| {
        let name = head(rest, |c| is_dashed(c) || c == ' ');
        let is_name = is_plain(name) && words_of(name).any(|word| word.len() > 1);
        rest.is_empty() || is_name && rest[name.len()..].starts_with('=')
    };
    let mut ends = line.match_indices(separator).map(|(at, _)| at);
    let end = ends.find(|at| starts_field(&line[at + 1..]));
    &line[..end.unwrap_or(line.len())]
}

/// `line` without the comment, the next variable or the command that follows its value.
fn without_remark(line: &str, place: Place) -> &str {
    let is_remark = |at: &usize| {
        let rest = &line[at + 1..];
        let word = first_word(rest);
        let name = word.split_once('=').unwrap_or_default().0;
        let is_variable = name.len() > 1 && is_plain(name);
        let is_command =
            PROGRAMS.has(word) || word.starts_with("./") || rest[word.len()..].starts_with(" --");
        let is_shell = matches!(word, "&&" | "||" | "|" | ">>" | ">") || is_variable || is_command;
        matches!(word, "#" | "//" | "\\") || place == Place::Literal && is_shell
    };
    let mut blanks = line.match_indices([' ', '\t']).map(|(at, _)| at);
    line[..blanks.find(is_remark).unwrap_or(line.len())].trim_end()
}

fn word(line: &str, place: Place) -> &str {
    // Google shows an app's password as four groups of four letters.
    static GROUPS: Pattern = Pattern::starting(r"(?-i:[a-z]{4}(?: [a-z]{4}){3})\b");
    // Compact JSON has no space after a number.
    static NUMBER: Pattern = Pattern::starting(r"[\d.]+§[}\]]*,{quote}[\w-]+{quote}:");
    let line = NUMBER.skip(line).map_or(line, |rest| before(line, rest));
    let groups = GROUPS.skip(line).map(|rest| before(line, rest));
    let groups = groups.filter(|groups| !is_sentence(groups));
    let word = groups.unwrap_or_else(|| first_word(line));
    // Chinese and Japanese have no space after the value.
    let word = match word.find(|c| c >= '\u{3000}') {
        Some(end) if end > 0 || place != Place::Literal => &word[..end],
        _ => word,
    };
    match place {
        Place::Literal | Place::Argument | Place::Credential => {
            word.strip_suffix(';').unwrap_or(word)
        }
        _ => word.trim_end_matches(['.', ',', ';', ')', '}']),
    }
}

fn block<'a>(lead: &str, rest: &'a str) -> &'a str {
    /// A tool that shows a file numbers its lines.
    fn unnumbered(line: &str) -> &str {
        let rest = line
            .trim_start()
            .trim_start_matches(|c: char| c.is_ascii_digit());
        rest.strip_prefix(['→', '\t']).unwrap_or(line)
    }
    let margin = unnumbered(last_line(lead));
    let is_inside = |line: &&str| !margin.is_empty() && unnumbered(line).starts_with(margin);
    let last = rest.lines().skip(1).take_while(is_inside).last();
    &rest[..span_of(rest, last.unwrap_or(first_line(rest))).end]
}

fn element<'a>(lead: &str, rest: &'a str) -> Option<&'a str> {
    static CHILD: Pattern = Pattern::starting(r"<[\w:-]+(?:\s[^<>]*)?(?:/>|>[^<]*</|>\s*<)");
    let tag = head(lead.rsplit_once('<')?.1, |c| !c.is_whitespace() && c != '>');
    let content = match rest.split_once(&format!("</{tag}")) {
        Some((content, _)) => content.trim(),
        // A tag that is never closed is a placeholder, unless its content goes on out of sight.
        None => {
            Some(rest.trim()).filter(|rest| first_word(rest).len() > 64 && !rest.contains('<'))?
        }
    };
    let data = quoted(content).filter(|_| content.starts_with('<'));
    data.or((!CHILD.matches(content)).then_some(content))
}

/// The strings at the start of `rest`, from the inside of the `first` to that of the last.
pub fn list<'a>(rest: &'a str, first: &'a str) -> &'a str {
    let next = |item: &&'a str| {
        let rest = after(rest, item).trim_start_matches(|c| c == '\\' || QUOTES.contains(&c));
        quoted(rest.strip_prefix(',')?.trim_start())
    };
    let items = std::iter::successors(Some(first), next);
    let last = items.last().unwrap_or(first);
    &rest[span_of(rest, first).start..span_of(rest, last).end]
}
