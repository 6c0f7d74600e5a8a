//! Which words of a command may name a program.
//!
//! Any program may run another, so no list of runners could be complete. Instead a word can name a
//! program wherever it stands, unless the words before it are known to make it something else. The
//! lists below only make the answer surer.

use super::text::among;
use super::variables::assignment;

/// Words after which a program comes.
const WRAPPERS: &str = "! . if then elif else do while until time coproc sudo doas env nice nohup \
    timeout command builtin xargs watch source npx bunx uvx corepack pnpm yarn bun python node wsl";
/// Words after which a host, a container or the like may come first.
const RUNNERS: &str = "run exec dlx foreach ssh chroot flock";
/// The options with which `find` and `fd` run a program.
const EXEC_OPTIONS: &str = "-exec -execdir -ok --exec --exec-batch";
/// Programs that take a whole script as an argument or as their input.
pub const SHELLS: &str =
    "sh bash zsh dash ash ksh fish pwsh cmd ssh su eval trap watch parallel concurrently";
/// Programs that only look at, look for or print their arguments.
const READERS: &str = "grep egrep fgrep rg ag ack fd find cat bat head tail less wc ls which whereis \
    man tldr diff awk sed jq echo printf [ [[ : true cd vaulthook";
/// More of those, whose names are just as likely to be a host's or a container's.
const READERS_OR_NAMES: &str = "test file type stat tree help";
const GIT_READERS: &str = "grep log show diff blame status ls-files check-ignore help";
/// Programs whose arguments are subcommands and packages, until one such as `run` comes.
const TOOLS: &str = "git gh jj hg svn docker podman kubectl helm aws gcloud gsutil az uv pip conda \
    npm cargo go brew apt apt-get dnf apk add install remove";
/// Programs that take files or addresses, and run none of them.
const FILE_TOOLS: &str = "mkdir touch tee cp mv rm ln chmod dd truncate rsync curl wget perl";
/// Programs whose names such tools use for subcommands, as in `git rm` and `uv pip`.
const SUBCOMMANDS: &str = "rm mv cp ls kill pip install diff test env";
/// Options whose value is a name, which may happen to be a program's: `sudo -u git`.
const NAMING_OPTIONS: &str = "-u --user -g -l -n --name";

/// What a word is to its command.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    /// It stands where a program does: first, or behind a known runner.
    Program,
    /// It follows a program that we do not know, and which may be a runner.
    Unknown,
    /// It follows a known tool, and so is probably a subcommand, a package or a file.
    Operand,
    /// It is an option, or a tool's own subcommand.
    Other,
    /// It is only read, searched for or printed.
    Data,
}

#[derive(Clone, Copy, PartialEq)]
enum Next {
    /// A program comes, perhaps after one word such as a host's name.
    Program {
        after_name: bool,
    },
    Unknown,
    Operand,
    File,
    Data,
}

const PROGRAM: Next = Next::Program { after_name: false };

/// A program's name without its folder, extension or version, and the same for each of its aliases.
pub fn name(word: &str) -> String {
    let name = spelling(word);
    let usual = match &*name {
        "py" => "python",
        "powershell" => "pwsh",
        "iex" | "invoke-expression" => "eval",
        "remove-item" | "ri" | "del" => "rm",
        "copy-item" => "cp",
        "move-item" => "mv",
        "write-output" | "write-host" => "echo",
        "select-string" | "findstr" => "grep",
        "get-content" => "cat",
        "set-location" | "pushd" => "cd",
        "docker-compose" => "docker",
        _ => match name.split_once('3') {
            Some((tool @ ("python" | "pip"), rest)) if !rest.contains(char::is_alphabetic) => tool,
            _ => &name,
        },
    };
    usual.into()
}

/// A program's name as the word spells it: `pip3` for `C:\bin\Pip3.exe`, `prisma` for `prisma@6`, and
/// `git` for `$(which git)`.
pub fn spelling(word: &str) -> String {
    let looks_up = |start: &str| word.trim_start_matches(['$', '(', '`']).strip_prefix(start);
    let found =
        (word.starts_with(['$', '`'])).then(|| looks_up("which ").or(looks_up("command -v ")));
    let word = found
        .flatten()
        .map_or(word, |rest| rest.trim_end_matches([')', '`']));
    let file = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let mut name = file.split('@').next().unwrap_or(file).to_ascii_lowercase();
    if [".exe", ".cmd", ".bat"]
        .iter()
        .any(|end| name.ends_with(end))
    {
        name.truncate(name.len() - ".exe".len());
    }
    name
}

/// The place of each word. `names` has the [`name`] of each.
pub fn places(words: &[&str], names: &[String]) -> Vec<Place> {
    let (mut next, mut program) = (PROGRAM, "");
    let place = |at: usize| {
        let (word, name) = (words[at], &*names[at]);
        let before = at.checked_sub(1).map_or("", |at| words[at]);
        let place = match next {
            Next::Data => Place::Data,
            _ if at > 0 && word.starts_with('-') => Place::Other,
            _ if among("pnpm yarn bun", before) && among(SUBCOMMANDS, word) => Place::Other,
            Next::Program { .. } => Place::Program,
            Next::Unknown => Place::Unknown,
            Next::Operand if among(SUBCOMMANDS, word) => Place::Other,
            Next::Operand | Next::File => Place::Operand,
        };
        next = match next {
            _ if among(EXEC_OPTIONS, word) && among("find fd", program) => PROGRAM,
            _ if among("-x -X", word) && program == "fd" => PROGRAM,
            Next::Data | Next::File => next,
            _ if word == "{" || (word == "--" && program != "git") => PROGRAM,
            _ if word == "-v" && before == "command" => Next::Data,
            _ if place == Place::Other => next,
            _ if name == "exec" && at == 0 => PROGRAM,
            _ if among(RUNNERS, name) || (word == "x" && among("npm bun mise", before)) => {
                Next::Program { after_name: true }
            }
            Next::Operand
                if program == "git" && among(GIT_READERS, word) && is_subcommand(&names[..at]) =>
            {
                Next::Data
            }
            Next::Operand => next,
            Next::Unknown if assignment(word).is_some() => PROGRAM,
            Next::Unknown => {
                program = name;
                after(name).unwrap_or(next)
            }
            Next::Program { after_name } => {
                program = name;
                let may_be_value =
                    before.starts_with('-') && before != "--" && !before.contains('=');
                match after(name) {
                    _ if word.contains('=') || word.starts_with(|c: char| c.is_ascii_digit()) => {
                        next
                    }
                    _ if among(NAMING_OPTIONS, before)
                        && at + 1 < words.len()
                        && !among(SHELLS, name) =>
                    {
                        next
                    }
                    Some(known) => known,
                    None if may_be_value && before != "-m" => next,
                    None if after_name => PROGRAM,
                    None if among(READERS_OR_NAMES, name) => Next::Data,
                    None => Next::Unknown,
                }
            }
        };
        place
    };
    (0..words.len()).map(place).collect()
}

/// What follows a program, if we know it.
fn after(name: &str) -> Option<Next> {
    match name {
        _ if among(WRAPPERS, name) || among(SHELLS, name) => Some(PROGRAM),
        _ if among(READERS, name) => Some(Next::Data),
        _ if among(FILE_TOOLS, name) => Some(Next::File),
        _ => among(TOOLS, name).then_some(Next::Operand),
    }
}

/// Whether the word after these is git's subcommand, and no branch that is called `log`.
fn is_subcommand(earlier: &[String]) -> bool {
    match earlier {
        [.., option, _] if option == "-c" => true,
        [.., last] => among("git --no-pager", last),
        [] => false,
    }
}
