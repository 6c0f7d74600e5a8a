//! The vocabulary by which names and values are judged.

use std::sync::OnceLock;

/// A set of words, written in small letters with spaces between them.
pub struct Words(&'static str, OnceLock<Vec<&'static str>>);

impl Words {
    const fn new(words: &'static str) -> Self {
        Self(words, OnceLock::new())
    }

    pub fn has(&self, word: &str) -> bool {
        let sorted = self.1.get_or_init(|| {
            let mut words: Vec<_> = self.0.split_ascii_whitespace().collect();
            words.sort_unstable();
            words
        });
        let small = || word.bytes().map(|byte| byte.to_ascii_lowercase());
        sorted
            .binary_search_by(|known| known.bytes().cmp(small()))
            .is_ok()
    }
}

/// Before `key`, `token` or `pass`, these leave no doubt: `api_key`, `authToken`.
pub static QUALIFIERS: Words = Words::new(
    "access account admin api app application auth bearer bot client consumer decryption deploy
    encryption hmac jwt licence license master oauth personal preshared priv private refresh secret security
    shared signing subscription webhook",
);

/// These leave no doubt before `pass` or `token`, but their `key` may be a name: `db_pass`.
pub static OWNERS: Words = Words::new(
    "basic bind database db email ftp imap key keystore ldap login mail mariadb mongo mysql pg
    postgres proxy rabbitmq redis require root service session smtp sql ssh store sudo user vault vpn
    wifi wpa",
);

/// A `key` after these is no secret, however random.
pub static LOOKUPS: Words = Words::new(
    "cache foreign host idempotency object partition primary pub public publishable query row site
    sort unique",
);

/// Before the telling word, these make the name one about a secret: `has_password`, `low_pass`.
pub static PREFIXES: Words = Words::new(
    "all allow ask band bos cancellation change check compiler continuation count did disable enable
    eos err error existing first forgot forgotten has hide high incorrect invalid is last low max min
    missing must next no num pad page per render require required requires reset second sep should
    show single skip tests toggle total unk use validate",
);

/// After the telling word, these make the name one about a secret: `password_file`, `token_url`.
pub static ATTRIBUTES: Words = Words::new(
    "age algorithm annotation arn ary at attempts auth authentication btn button bytes cache callback changed
    class cmd column command complexity count created days description dir directory disabled
    enabled encoder encoding encryption endpoint env err error errors event expiration expired
    expires expiry field file filename fingerprint form format handler hasher header help hint icon
    id ids index input key keys kind label len length less lifetime limit line link location ly
    manager max message method min mismatch mode msg name names namespace page param path pattern
    placeholder policy prefix prompt provider ref regex required reset route rules scope selector
    service size source status store strength suffix timeout title ttl type uri url usage
    validator validators var version visible",
);

/// After the telling word, these change nothing: `password_prod`, `secretValue`.
pub static VARIANTS: Words = Words::new(
    "admin b backup base confirm confirmation current data db default dev development hex live local
    main new old phrase plain primary prod production qa raw root secondary stage staging str string
    test text user val value",
);

/// Values that are a type, a keyword or a state, and so are no secret in any place.
pub static KEYWORDS: Words = Words::new(
    "any array async await blob bool boolean break buffer bytes char continue dict else empty false
    float function hidden include inherit int integer masked n/a nil no none null number object off
    omit on optional pass passphrase passwd password private raise redacted required return
    same-origin secret self str string text this tinytext todo token true u128 u16 u32 u64 undefined
    unknown unset usize value varchar void yes",
);

/// Words with digits that name a technique.
pub static TERMS: Words = Words::new(
    "aes128 aes256 argon2 argon2id base32 base58 base64 base64url curve25519 ecdsa256 ed25519 es256
    float32 float64 hs256 hs512 int16 int32 int64 latin1 oauth1 oauth2 pbkdf2 pkcs1 pkcs11 pkcs12
    pkcs8 python3 rs256 rsa2048 rsa4096 secp256k1 sha1 sha256 sha384 sha512 uint16 uint32 uint64
    uint8 uint8array utf8 utf16 win32 x25519 x509",
);

/// What a value that is code starts with.
pub static RECEIVERS: Words = Words::new(
    "args argv attrs await body cfg conf config context credentials creds ctx data e env event form
    function import lambda local match module new options opts os params payload process props r req
    request res response result secrets self settings state sys this typeof user values var yield",
);

/// Words of a message about a password.
pub static MESSAGES: Words = Words::new(
    "blank can't cannot caracteres caractères characters confirm debe deve doit enter erforderlich
    forgot incorrect invalid least match mindestens missing moet muss must obligatoire obligatoria
    obrigatória optional please required should tekens too verplicht wrong your zeichen",
);

/// A value that has one of these words is a sentence.
pub static GRAMMAR: Words = Words::new(
    "a an and are as be by das de der die een ein eine el for from het if in is it la le les no not
    of or that the this to um uma un una une use used when will with",
);

/// What a sentence says about a password without giving it. So do most words in `-ed` and `-ing`.
pub static PREDICATES: Words = Words::new(
    "abgelaufen absent again available bad below above blank broken case-sensitive correct correcta
    correto correta different erforderlich expiré falsch faux fine fout given gone good here
    incorrect incorrecta incorreta inválida invalid invalide it juist known korrekt leeg leer long
    lost mandatory necessary new not obligatoire obligatoria obrigatória ok okay ongeldig onjuist
    present public random read requis right safe same secure sent set short shown strong that them
    there too ungültig unique vacía valid vazia verlopen verplicht vide visible weak written wrong",
);

/// Programs that often follow `NAME=value` on a command line.
pub static PROGRAMS: Words = Words::new(
    "ansible aws bash bundle cargo curl docker gh git go java kubectl make mysql node npm npx pg_dump
    pg_restore php pnpm psql pytest python python3 rails restic ruby sh ssh sudo terraform uv yarn",
);
