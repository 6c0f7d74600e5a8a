//! What a name says about its value.

use std::sync::LazyLock;

use super::hit::Hit;
use super::pattern::Pattern;
use super::text::{head, is_capitals, is_dashed, is_dotted, span_of, strip_any, tail, words_of};
use super::words::{ATTRIBUTES, LOOKUPS, OWNERS, PREFIXES, QUALIFIERS, VARIANTS};

use Certainty::{Likely, Possible, Sure};

/// How surely a name announces a secret, and so how little its value has to look like one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Only a long random value is a secret.
    Possible,
    /// A value is a secret unless it is a number or ordinary words.
    Likely,
    /// Any value is a secret.
    Sure,
}

impl Certainty {
    pub fn lowered(self) -> Self {
        if self == Sure { Likely } else { Possible }
    }
}

/// What kind of telling word a name has.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// People say it in sentences, and its value may be one ordinary word.
    Password,
    /// Its value may be a sentence.
    Phrase,
    /// It has no other meaning in a name.
    Secret,
    /// It has other meanings, unless the name says whose it is or is in capitals: `db_pass`.
    Token,
    /// It mostly has other meanings, unless the name says what it is for: `api_key`.
    Key,
    /// Its value is a few digits.
    Pin,
    /// The rest of the name adds nothing.
    Fixed(Certainty),
}

/// The telling words of each kind, with `|` between them.
/// Letter case is ignored only in ASCII, so other letters are listed in each case.
#[rustfmt::skip]
pub static STEMS: &[(Kind, &str)] = &[
    (Kind::Password, "password|passwd|passcode|wachtwoord|paswoord|passwort|kennwort|\
        mot de passe|mot_de_passe|mot-de-passe|motdepasse|contraseña|contraseÑa|contrasena|\
        contrasenya|senha|palavra-passe|parola d'ordine|parolă|lösenord|passord|adgangskode|\
        salasana|hasło|haslo|heslo|lozinka|jelszó|şifre|Şifre|sifre|kata sandi|mật khẩu|\
        пароль|Пароль|ПАРОЛЬ|κωδικός|Κωδικός|סיסמה|كلمة المرور|كلمة السر|رمز عبور|पासवर्ड|รหัสผ่าน|\
        密码|密碼|口令|パスワード|暗証番号|비밀번호"),
    (Kind::Phrase, "passphrase|pass phrase|pass_phrase|wachtzin|seed phrase|seed_phrase|recovery phrase"),
    (Kind::Secret, "secret|geheim|segredo|segreto|密钥|秘钥|密鑰|秘密鍵|シークレット|APIキー"),
    (Kind::Token, "token|pass|pw|clave|jeton|parola|mnemonic|токен|Токен|令牌|トークン|토큰|암호"),
    (Kind::Key, "key|sleutel|schlüssel|clé|chave|chiave|ключ|Ключ|salt|pepper"),
    (Kind::Pin, "pin|pincode|otp|cvv|cvc"),
    (Kind::Fixed(Sure), "pwd|psw|pswd|psk|mdp|masterauth"),
    (Kind::Fixed(Likely), "authorization|auth|cookie|credential|creds"),
    (Kind::Fixed(Possible), "sig|signature|sessionid|sessid|sid|hmac|pat|dsn|?code|&code"),
];

#[derive(Clone, Copy)]
pub struct Name<'a> {
    /// All of the name, such as `spring.datasource.password` or `--api-key`.
    pub text: &'a str,
    pub kind: Kind,
    pub certainty: Certainty,
}

/// The name around a telling word, unless the word is part of another or announces nothing.
pub fn read<'a>(hit: Hit<'a>, kind: Kind) -> Option<Name<'a>> {
    let is_distinct = matches!(kind, Kind::Password | Kind::Phrase | Kind::Secret);
    let ends_word = |rest: &str| {
        let goes_on =
            |c: char| c.is_ascii_lowercase() || c.is_ascii_uppercase() && is_capitals(hit.clue);
        !rest.starts_with(goes_on)
    };
    let plural =
        strip_any(hit.after, &["s"]).filter(|rest| !ends_word(hit.after) && ends_word(rest));
    let rest = plural.unwrap_or(hit.after);
    if !is_distinct && !ends_word(rest) {
        return None;
    }
    let left = start_of_name(hit);
    let right = head(rest, is_dotted).trim_end_matches(['.', '-']);
    let lead = &hit.before[..hit.before.len() - left.len()];
    let text = &hit.text[lead.len()..span_of(hit.text, right).end];

    // In a label such as `API key`, the word before the space belongs to the name.
    let label = || tail(lead.strip_suffix(' ').unwrap_or_default(), is_dashed);
    let earlier = if left.is_empty() { label() } else { left };
    let previous = words_of(earlier).last().unwrap_or_default();
    let is_attached = left.ends_with(|c: char| c.is_ascii_alphabetic())
        && (is_capitals(left) || !hit.clue.starts_with(char::is_uppercase));
    let (is_qualified, is_owned) = (QUALIFIERS.has(previous), OWNERS.has(previous));
    let certainty = match kind {
        Kind::Password | Kind::Phrase | Kind::Secret | Kind::Fixed(Sure) => Sure,
        Kind::Key if LOOKUPS.has(previous) => return None,
        Kind::Key if is_qualified => Sure,
        Kind::Token if is_qualified || is_owned => Sure,
        Kind::Token if left.is_empty() && is_after_user(hit) => Sure,
        // A short clue is often the end of another word, as in `monkey` and `bypass`.
        _ if is_attached && hit.clue.len() < 5 && !is_owned => return None,
        Kind::Token if is_capitals(text) => Sure,
        Kind::Key if is_capitals(text) && !left.is_empty() => Likely,
        Kind::Token | Kind::Pin => Likely,
        Kind::Key => Possible,
        Kind::Fixed(certainty) => certainty,
    };

    let is_about = !left.is_empty() && PREFIXES.has(previous) && !(is_attached && is_owned)
        || words_of(right).any(|word| ATTRIBUTES.has(word));
    let is_path = lead.ends_with('/') && !lead.ends_with(" /") && !lead.ends_with("//");
    let is_longer =
        plural.is_some() || !is_capitals(text) && !words_of(right).all(|word| VARIANTS.has(word));
    let certainty = match (is_about || is_path, is_longer) {
        // A random value after `secret_id` or `reset_token` is a secret all the same.
        (true, _) => (is_distinct || kind == Kind::Token).then_some(Possible)?,
        (_, true) => certainty.min(Likely),
        _ => certainty,
    };
    Some(Name {
        text,
        kind,
        certainty,
    })
}

/// Whether the clue is the `pass` of `{ user: 'me', pass: '…' }`.
fn is_after_user(hit: Hit) -> bool {
    static USER: Pattern = Pattern::ending(r"user(?:name)?{quote}?{assign}\S+\s*{quote}?");
    strip_any(hit.clue, &["pass", "pw"]).is_some() && USER.matches(hit.before)
}

/// The part of the name before its telling word.
fn start_of_name(hit: Hit<'_>) -> &str {
    let left = tail(hit.before, |c| {
        is_dotted(c) && !hit.clue.starts_with(['?', '&'])
    });
    let is_escaped = hit.before[..hit.before.len() - left.len()].ends_with('\\');
    left.strip_prefix(['n', 'r', 't'])
        .filter(|_| is_escaped)
        .unwrap_or(left)
}

/// Whether one of the words of `text` is a telling word, as in `new_password` or `args.tokens`.
pub fn is_mentioned(text: &str) -> bool {
    words_of(text)
        .any(|word| is_telling(word) || word.strip_suffix(['s', 'S']).is_some_and(is_telling))
}

/// Whether `word` is a telling word in one of the languages.
pub fn is_telling(word: &str) -> bool {
    static SPELLINGS: LazyLock<Vec<&str>> =
        LazyLock::new(|| Vec::from_iter(STEMS.iter().flat_map(|(_, words)| words.split('|'))));
    SPELLINGS.iter().any(|it| it.eq_ignore_ascii_case(word))
}
