//! The rules that an entry states: in the explicit notation, or else in its prose.

use crate::prose::{self, Cue, Role, shape};
use cerebrum::notation::{Kind, MAX_PATTERN_BYTES, announced, is_advice, with_scope};
use cerebrum::{Piece, glob, pieces};

/// With this bound, no one entry can take long or fill the memory.
const LONGEST_ENTRY: usize = 32 << 10;

/// "Never commit `x`" is a rule against this command with `x` after it.
pub const STAGING: &str = "git add ";

#[derive(Debug, Clone, PartialEq)]
pub struct Rule {
    pub kind: Kind,
    pub span: String,
    /// Where the span is in its entry.
    pub at: usize,
    /// False for a guess, which never refuses a call.
    pub firm: bool,
    /// Globs of the files that it is limited to.
    pub scope: Vec<String>,
}

/// All that an entry says about tool calls.
#[derive(Debug, Default)]
pub struct Rules {
    pub rules: Vec<Rule>,
    /// The spans that the entry recommends. A match that is part of one of them does not count.
    pub fixes: Vec<String>,
    /// What makes the mistake harmless if it is on the same line.
    pub safeguards: Vec<String>,
}

impl Rule {
    /// Refuses a rule that is blank, is too long or has a bad glob.
    pub fn check(&self) -> Result<(), String> {
        if self.span.len() > MAX_PATTERN_BYTES {
            return Err(format!(
                "a pattern may have at most {MAX_PATTERN_BYTES} bytes"
            ));
        }
        if self.kind != Kind::Regex && self.span.trim().is_empty() {
            return Err("the pattern is blank; use Avoid regex for white space".into());
        }
        let path = (self.kind == Kind::Path).then_some(&self.span);
        (self.scope.iter().chain(path)).try_for_each(|it| glob::check(it))
    }
}

impl Rules {
    pub fn of(entry: &str) -> Result<Self, String> {
        if entry.len() > LONGEST_ENTRY {
            return Err("an entry may have at most 32 KiB; split it into several".into());
        }
        let pieces: Vec<Piece> = pieces(entry).collect();
        let mut found = Self::default();
        let (mut explicit, mut implied) = (Vec::new(), Vec::new());
        let coded = (0..pieces.len()).filter(|number| pieces[*number].code.is_some());
        // The pieces before this index are already used by an explicit rule or its scope.
        let mut taken = 0;
        for (number, role) in coded.zip(prose::roles(&pieces)) {
            let rest = &pieces[number..];
            let span = rest[0].span();
            match (announced(rest[0].prose), role) {
                (Some(kind), _) => {
                    let (spans, scope) = with_scope(rest);
                    taken = number + spans.len() + scope.len();
                    explicit.extend(spans.iter().map(|piece| rule(kind, piece, true, scope)));
                }
                _ if number < taken || span.len() > MAX_PATTERN_BYTES || span.trim().is_empty() => {
                }
                (_, Role::Fix) => found.fixes.push(notes::plain_spaces(span).into()),
                (_, Role::Safeguard) => found.safeguards.push(span.to_owned()),
                (_, Role::Guess | Role::Forbidden { .. }) => {
                    implied.extend(implied_rules(rest, role))
                }
                (_, Role::Context) => {}
            }
        }
        found.fixes.truncate(prose::MOST_COMPARED);
        found.safeguards.truncate(prose::MOST_COMPARED);
        if explicit.is_empty() {
            found.rules = if is_advice(entry) {
                Vec::new()
            } else {
                implied
            };
        } else {
            found.rules = explicit;
            found.safeguards.clear();
        }
        Ok(found)
    }

    /// The rules that an entry would have if `review` were written at its end.
    pub fn reviewed(entry: &str, review: &str) -> Result<Self, String> {
        let rules = Self::of(review)?.rules.into_iter().filter(|rule| rule.firm);
        Ok(Self {
            rules: rules.map(|rule| Rule { at: 0, ..rule }).collect(),
            fixes: Self::of(entry)?.fixes,
            safeguards: Vec::new(),
        })
    }
}

fn implied_rules(pieces: &[Piece], role: Role) -> Vec<Rule> {
    // "Never use `print()` in `*.py`" is a limit; "in `main.py`" is only where it once happened.
    let (_, scope) = with_scope(pieces);
    let is_limit = !scope.is_empty() && scope.iter().all(|glob| glob.span().contains('*'));
    let scope = if is_limit { scope } else { &[] };
    let (verb, firm) = match role {
        Role::Forbidden { verb, has_place } => (verb, is_limit || !has_place),
        _ => (None, false),
    };
    let (piece, span) = (&pieces[0], pieces[0].span());
    let is_file = shape::is_file(span) || span.starts_with('.');
    match verb {
        Some(Cue::Edit) if is_file => vec![rule(Kind::Path, piece, firm, scope)],
        Some(Cue::Commit) if is_file => {
            let mut command = rule(Kind::Command, piece, firm, scope);
            command.span.insert_str(0, STAGING);
            vec![rule(Kind::Path, piece, false, scope), command]
        }
        Some(Cue::Run) if !span.contains('(') => vec![rule(Kind::Command, piece, firm, scope)],
        _ if firm || !shape::is_ordinary(span) => vec![rule(Kind::Mention, piece, firm, scope)],
        // That a text has the word `npm` is no evidence, but that a command runs it is.
        _ if shape::is_plain_word(span) => vec![rule(Kind::Command, piece, false, scope)],
        _ => Vec::new(),
    }
}

fn rule(kind: Kind, piece: &Piece, firm: bool, scope: &[Piece]) -> Rule {
    Rule {
        kind,
        // Editors and web pages put no-break spaces in prose and commands. Only a rule about
        // exact text can mean one.
        span: match kind {
            Kind::Text | Kind::Regex => piece.span().into(),
            _ => notes::plain_spaces(piece.span()).into(),
        },
        at: piece.at,
        firm,
        scope: scope.iter().map(|glob| glob.span().to_owned()).collect(),
    }
}
