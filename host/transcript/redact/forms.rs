//! The forms in which a name gets its value.

use std::sync::LazyLock;

use super::ends::{End, Place};
use super::hit::{Found, Hit};
use super::names::{self, Certainty, Kind, Name};
use super::pattern::Pattern;
use super::shapes::{is_plain, may_hold_random};
use super::tables;
use super::text::{after, before, end_of, last_line, span_of, start_of, strip_any};
use super::values;

use End::{Block, Element, Line, List, Until, Word};
use Place::{Argument, Assignment, Code, Credential, Doubtful, Literal, Prose, Setting};

/// How many bytes may lie between a name or a program and its value.
pub const LONGEST_GAP: usize = 256;

/// How much of a line, up to the end of the name, decides its form.
const LONGEST_LEAD: usize = 128;
/// No form of sentence has more words between a name and the end of its value.
const MOST_WORDS: usize = 12;

pub struct Form {
    /// The line up to the end of the name.
    pub before: Pattern,
    /// What follows the name and its closing quote. The value starts at `§`, or else after it.
    pub after: Pattern,
    /// `None` for text that only resembles one of the later forms.
    value: Option<(Place, End)>,
}

fn form(before: &'static str, after: &'static str, place: Place, end: End) -> Form {
    let value = Some((place, end));
    Form {
        value,
        ..no_value(before, after)
    }
}

fn no_value(before: &'static str, after: &'static str) -> Form {
    let (before, after) = (Pattern::ending(before), Pattern::starting(after));
    Form {
        before,
        after,
        value: None,
    }
}

/// The first form that matches decides. `tests/announced.txt` has examples of each.
#[rustfmt::skip]
pub static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| vec![
    // Authorization: Digest user="me", response="…"
    form("authorization", r"(?:{assign}|, *){quote}?[\w-]+ +§[\w-]+=[^=\s]", Credential, Line),
    // Authorization: Bearer …
    form("authorization", r"(?:{assign}|, *){quote}?(?:bearer|basic|token|bot|api-?key|negotiate|ntlm) +", Credential, Word),
    form("authorization", r"{assign}{quote}?[\w-]+ +§[^\s(]", Doubtful, Word),
    // Cookie: id=…; theme=dark
    form("cookies?", r"(?:{assign}|, *){quote}?§[\w.-]+=[^=\s]", Credential, Line),

    // A shell's message for a missing variable
    no_value(r"\$\{{name}", r":[?+]"),
    // ${PASSWORD:-…} and password: ${DB:…}
    form(r"\$\{{name}", r":[-=]?", Literal, Until("}")),
    form("", r"{assign}{quote}?\$\{[\w.]+:[-=]?§[^?+]", Literal, Until("}")),
    // YAML's blocks and lists, and a shell's here-document
    form("", r"{assign}(?:[|>][-+]?\d?|<<[-~]?{quote}?\w+{quote}?){newline}", Literal, Block),
    form("", r":{newline}- +§\S+{end}", Doubtful, Block),
    // password:⏎  value: …
    form("", r": *\{?{newline}{quote}?value{quote}?: +", Setting, Line),
    // An empty value, and then the next setting
    no_value("", r" *:{newline}[\w.-]+:{end}| *={newline}(?:[\w.-]+ *=|\[[\w .-]+\]{end})"),
    // A value alone on the next line
    form(r"\b(?:if|elif|not|in|and|or|case|class|while|as|return)\b.*", r":{newline}", Code, Word),
    form("", r"{assign}[\\(]?\**{newline}(?:```\w*{newline})?§(?:\w?{string}[,;)]*|\S+){end}", Prose, Word),
    // DB_PASSWORD=…
    form(r"{start}(?-i:[A-Z][A-Z\d_]*)", r"=§\S", Literal, Line),

    // password = SecretStr("…") and password = env.DB || "…"
    form("", r"{assign}(?:new |\[\])?[\w:.]*(?:bytes?|from|new|of|secret|some|str|string)\(§\w?{quote}", Code, Word),
    form("", r#"{assign}[\w$][\w.\[\]"'()$]* (?:\|\||\?\?|\?:|or) §{quote}"#, Code, Word),
    form("", r"{assign}[\w.]*(?:env|environ\.get|env\.fetch)\({string}, *(?:default=)?§{quote}", Code, Word),
    // tokens = ["…", "…"]
    form("", r#"{assign}\[\s*§(?:{string}\s*[,\]]|"[^"\s]*$)"#, Doubtful, List),
    // password: &str = "…", var password string = "…" and char password[] = "…"
    form("", r"(?:\??: *[&\w.' <\[]*(?:str|string|bytes|u8|char)[\w<>\[\]|?; ]*| (?:as )?string |\[\d*\] *)= *", Code, Word),
    // password == "…"
    form("", r"(?: +[!=]==? *|[!=]==?§{quote})", Code, Word),
    // /password:…
    form(r" /\w+", r":§\S", Literal, Word),
    // A path in Rust or C++
    no_value("", r"::[\w{<$*]"),
    // connect(password=…), self.password = … and { password: … }
    form(r"(?:[({] *|, +|\b(?:self|this)\.|[$@]|->){quote}?{name}", r"{assign}", Code, Word),
    // Server=db;Password=…;Port=1
    form(r"; ?{name}", r"=§[^\r\n]*;", Literal, Line),
    // db.password=…
    form(r"^\w[\w.-]*", r"=§\S", Literal, Line),
    form(r"{start}\w[\w.-]*", r"=§\S", Setting, Line),
    // --password=… and ?password=…
    form("", r"(?:=|%3D)§\S", Literal, Word),
    // password = …
    form(r"{start}{name}", r"[ \t]*(?:\??=|＝)[ \t]+", Assignment, Line),
    // Database password: …
    form(r"{start}(?:[a-z]+ ){0,3}{name}", r"[ \t]*(?:：|:(?:\*\*|__|</b>|</strong>)?[ \t]|:§[^\s:=])[ \t]*", Setting, Line),
    form("", r"[ \t]*(?:：|:\**[ \t])[ \t]*", Prose, Word),
    form("", r"{assign}", Code, Word),

    // <password value="…"/> and <password>…</password>
    form(r"<(?:[\w-]+:)?{name}", r"{attributes}\s+value=", Literal, Word),
    form(r"<(?:[\w-]+:)?{name}", r"{attributes}\s*>\s*(?:<value>)?", Setting, Element),
    // <key>Password</key><string>…</string> and <property name="password">…</property>
    form("", r":?(?:</(?:key|name|t[dh]|dt)>|>)\s*<(?:string|value|[dt]d)>", Setting, Element),
    form(r"\b(?:name|key)={quote}{name}", ">", Setting, Element),
    // - name: PASSWORD⏎  value: …, and the same in JSON, XML and Terraform
    form(
        r"(?:name|key|variable|type|id){quote}?[ :=]+{quote}?{name}",
        r"[ ,{]*(?:{newline})?(?:(?:type|description|sensitive|class|id|name) *[:=][^\n>]*?(?: |{newline}))*{quote}?(?:value|parametervalue|default|content){quote}?{assign}",
        Setting, Line,
    ),
    // The next key in JSON, and a link's text
    no_value("", r#",\s*\\*"[\w-]+\\*":|(?: [\w-]+)+\]\(http"#),
    // define("PASSWORD", "…") and ["--password", "…"]
    form(r"(?:(?:define|set|put|env|get|fetch|add|config|fill|type)\w*\( *{quote}#?|{quote}--){name}", r",\s*(?:default ?[=:] *)?§{quote}[^-]", Code, Word),
    form(r"{quote}{name}", r",\s*§{quote}", Doubtful, Word),
    // setPassword("…")
    form(r"(?:\.|\bset|\bwith)\w*", r"\(\s*§\w?{quote}", Code, Word),
    form("", r"\)\.(?:type|fill|send_?keys)\(§{quote}", Code, Word),
    form("", r"[({]\s*§\w?{quote}", Doubtful, Word),
    // | Password | … |
    form(r"(?:│|{start}\|| \|)[^|│]*", r" *[|│] *", Setting, Until(" |")),

    // SET PASSWORD FOR me = '…'
    form("set password", r" for \S+ *= *(?:password\()?", Code, Word),
    // --password …
    form(r#"(?:^|[\s"'`\[])--?\w[\w.-]{2,}"#, r"[ \t]+(?:\\\r?\n\s*)?(?:pass:)?", Argument, Word),
    // ENV PASSWORD …, aws configure set aws_secret_access_key … and .netrc
    form(r"(?-i:ENV [A-Z\d_]+)", " +", Literal, Line),
    form(r"(?:\bset(?:x|env)?|-g?x) +{quote}?(?:(?-i:[A-Z\d]+)|\w*[_.:-][\w.:-]*)", " +", Argument, Word),
    form(r"\b(?:machine|login) +\S+ +password", " +", Argument, Word),
    // WITH PASSWORD '…'
    form(r"(?-i:\b[A-Z\d_]+)|with password|{start}{name}", r#" +§[NE]?\\*["']"#, Code, Word),
    // A router's `password 0 …`, where the digit names a cipher
    form("", r" [05789] §\S+{end}", Doubtful, Word),
    // requirepass …
    form(r"^[ \t]*(?-i:[a-z][a-z\d_.-]*)", r"[ \t]+§\S+{end}", Argument, Word),

    // A variable that is being used, and a name before the next attribute
    no_value(r"\$\{?\w+", " "),
    no_value("", r" +(?-i:[a-z-]{2,}|[A-Z_]{3,})={quote}"),
    // The password for the database is …
    form(
        "",
        r"(?: (?:for|of|on|to|voor|van|für|des|von|pour|de|du|del|para|do|da|per|di|для|от)(?: \S*[^\s.,;]){1,5}?| [(\[][^\n)\]]*[)\]])?(?: (?:is|was|ist|lautet|war|luidt|est|était|es|era|será|é|foi|è|är|er|jest|je|adalah|là|это)(?: now| still| set to| just| nu| jetzt)?:?| ?:)(?:{newline}(?:```\w*{newline})?| +)",
        Prose, Word,
    ),
    form(r"\b(?:set|reset|change|update|wijzig|verander|ändere|setze).*", r" (?:to|naar|auf) +", Prose, Word),
    form("", r" ?(?:就是|是|设置为|改为|为|為|は|が|는|은)[:：、]? *", Prose, Word),
    form("", r"(?: [^\s!#%&+=^|~]*[^\s.,;:=({]){0,6}?(?: is| to| as| ?:|：| -| –| —| ->| →) +", Doubtful, Word),
    // A heading, and the value below it
    form(r"{start}(?:[a-z]+ ){0,3}{name}", r"{newline}(?:```\w*{newline})?§\S+{end}", Doubtful, Word),
    // Use password …
    form("", r"[ \t]+", Doubtful, Word),
]);

/// The secrets that the name around a telling word announces.
pub fn find<'a>(hit: Hit<'a>, kind: Kind) -> Found<'a> {
    let Some(name) = names::read(hit, kind) else {
        return Found::default();
    };
    // Most names announce only a random value, and none follows. Checking that first is quicker
    // than finding their form.
    if name.certainty == Certainty::Possible && !may_hold_random(hit.after) {
        return Found::default();
    }
    let rows = tables::column(hit.text, name).or_else(|| tables::inserted(hit.text, name));
    rows.unwrap_or_else(|| value(hit.text, name).into())
}

fn value<'a>(text: &'a str, name: Name<'a>) -> Option<&'a str> {
    let line = last_line(&text[..span_of(text, name.text).end]);
    let line = end_of(line, LONGEST_LEAD);
    let rest = after(text, name.text);
    let rest = strip_any(rest, &["&quot;", "</b>", "</strong>"]).unwrap_or(rest);
    let closed = rest.trim_start_matches(['"', '\'', '`', '\\', ']', '*', '”']);
    let rest = start_of(closed, LONGEST_GAP);
    // In an ordinary sentence only a sure name announces a secret, so others need not try each form.
    if name.certainty < Certainty::Sure && is_ordinary_speech(rest) {
        return None;
    }
    let (form, value) = FORMS.iter().find_map(|form| {
        let value = form.after.skip(rest)?;
        form.before.matches(line).then_some((form, value))
    })?;
    let (place, end) = form.value?;
    values::read(text, before(text, value).len(), name, place, end)
}

fn is_ordinary_speech(rest: &str) -> bool {
    let is_word = |word: &str| {
        is_plain(word.trim_end_matches(',')) && !word.contains(|c: char| c.is_ascii_digit())
    };
    rest.strip_prefix(' ').is_some_and(|words| {
        words.starts_with(char::is_alphabetic)
            && words.split_whitespace().take(MOST_WORDS).all(is_word)
    })
}
