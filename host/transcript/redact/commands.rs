//! Secrets that only their position announces: in a command, a call or a known line.

use std::sync::LazyLock;

use super::ends::{End, Place};
use super::forms::LONGEST_GAP;
use super::hit::Hit;
use super::names::{Certainty, Kind, Name};
use super::pattern::Pattern;
use super::text::{before, start_of};
use super::values;

use End::{Line, Word};
use Place::{Argument, Code, Doubtful, Literal};

pub struct Command {
    /// Alternatives, with `|` between them.
    pub names: &'static str,
    /// What follows the name. The secret starts at `§`, or else after it.
    pub after: Pattern,
    place: Place,
    end: End,
}

fn command(names: &'static str, after: &'static str, place: Place, end: End) -> Command {
    let after = Pattern::starting(after);
    Command {
        names,
        after,
        place,
        end,
    }
}

#[rustfmt::skip]
pub static COMMANDS: LazyLock<Vec<Command>> = LazyLock::new(|| vec![
    // A separate word after these programs' `-p` is no password.
    command("mysql|mariadb|7z |7za |rar |unrar ", r"(?:{arguments})?(?-i:-p)§\S", Argument, Word),
    command("sshpass|mongo |mongosh|mongodump|mongorestore|mongoexport|mongoimport| login |useradd|cqlsh", r"(?:{arguments})?(?-i:-p)(?: +|=)?", Argument, Word),
    command("redis-cli|valkey-cli", r"{arguments}-a +", Argument, Word),
    command("sqlcmd|bcp |ipmitool|mosquitto_|zip |unzip ", r"(?:{arguments})?(?-i:-P) *", Argument, Word),
    command("ldapsearch|ldapadd|ldapmodify|ldapdelete|ldapwhoami|ldappasswd|-generic-password", r"{arguments}(?-i:-w) *", Argument, Word),
    command("ssh-keygen", r"{arguments}(?-i:-N) *", Argument, Word),
    command("ssh-keygen", r"{arguments}(?-i:-P) *", Argument, Word),
    command("openssl", r"{arguments}-k +", Argument, Word),
    command("create secret", r"{arguments}--from-literal[= ]{quote}?[\w.-]+=", Doubtful, Word),
    command("gh secret set", r"{arguments}(?:-b|--body)[ =]*", Argument, Word),
    command("curl|lftp|smbclient|rpcclient", r#"{arguments}(?:-[a-z]*u *|--(?:proxy-)?user[ =]+){quote}?[^\s:%"']*[:%]"#, Literal, Word),
    command("http |https ", r#"(?:{arguments})?(?:-a|--auth)[ =]+{quote}?[^\s:"']+:"#, Literal, Word),
    command("htpasswd", r"(?: -\w+)* -\w*(?:nb|bn)\w*(?: -\w+)* \S+ ", Argument, Word),
    command("htpasswd", r"(?: -\w+)* -\w*b\w*(?: -\w+)* \S+ \S+ ", Argument, Word),
    command("rabbitmqctl add_user|rabbitmqctl change_password|net user|wpa_passphrase", r" +(?:{string}|\S+) +", Argument, Word),
    command("sqlplus|expdp|impdp|rman target", r"(?: -\w+)* \w+/", Literal, Word),
    command("vault login|ngrok authtoken|add-authtoken", " +", Doubtful, Word),
    command("echo |printf ", r"(?:-[ne] )?§[^\n]*\| *(?:sudo (?-i:-S)|[^\n|]*(?:(?:password|token)-stdin|passwd --stdin|--with-token|secrets? (?:set|put|create)))", Literal, Word),
    command("echo ", r"{quote}?[\w.-]+:§[^\n]*\| *(?:sudo )?chpasswd", Literal, Word),
    command("identified by|_password by", r#" +§(?:\\*["']|\S+;)"#, Literal, Word),
    command("ConvertTo-SecureString", r"(?: +-\w+)* +§{quote}", Literal, Word),
    command("login(|auth(|auth=(|auth = (|credential(|credentials(|authenticate(|getConnection(|PasswordAuthentication(", r#"(?:[^,()\n]+,\s*){1,2}§(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\s*[).]"#, Code, Word),
    command("mysqli(|mysqli_connect(|mysql_connect(|new PDO(", r"(?:[^,()\n]+,\s*){2}§{quote}", Code, Word),
    command("bearer ", "", Doubtful, Word),
    // host:port:database:user:password in `.pgpass`
    command(":543|:6432|:6543|:25060|:*", r"\d?:(?:\*|[a-z][\w.-]*):(?:\*|[a-z][\w.-]*):§\S", Literal, Line),
]);

pub fn find<'a>(hit: Hit<'a>, command: &Command) -> Option<&'a str> {
    let is_word = hit.clue.starts_with(char::is_alphabetic) && !hit.clue.ends_with('(');
    if is_word && hit.before.ends_with(char::is_alphanumeric) {
        return None;
    }
    let value = command.after.skip(start_of(hit.after, 2 * LONGEST_GAP))?;
    let name = Name {
        text: hit.clue,
        kind: Kind::Password,
        certainty: Certainty::Sure,
    };
    let start = before(hit.text, value).len();
    values::read(hit.text, start, name, command.place, command.end)
}
