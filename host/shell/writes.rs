//! The files that common programs write, as far as their arguments tell.

use super::syntax::Word;
use super::text::{among, file_name};

/// A file that a command writes, with its text as far as the line shows it.
#[derive(Debug, Default, PartialEq)]
pub struct Write {
    pub path: String,
    pub removed: String,
    pub added: String,
}

impl Write {
    pub fn new(path: &str, added: String) -> Self {
        Self {
            path: path.into(),
            added,
            ..Self::default()
        }
    }
}

/// The paths are as the arguments give them. A program that writes its `input` takes it.
pub fn of(program: &str, arguments: &[&str], input: &mut Option<String>) -> Vec<Write> {
    let operands = Vec::from_iter(arguments.iter().copied().filter(|it| !it.starts_with('-')));
    let value_of = |options: &str| {
        let pair = arguments.windows(2).find(|pair| among(options, pair[0]));
        pair.map(|pair| pair[1])
    };
    let unknown_text = |path: &str| Write::new(path, String::new());
    match (program, &operands[..]) {
        // The text is checked once, however many files get it.
        ("tee" | "touch" | "truncate", files) => {
            let write = |file: &&str| Write::new(file, input.take().unwrap_or_default());
            files.iter().map(write).collect()
        }
        ("set-content" | "add-content" | "out-file" | "new-item", [file, values @ ..]) => {
            let text = input.take().unwrap_or_else(|| values.join("\n"));
            vec![Write::new(file, text)]
        }
        ("cp" | "mv" | "ln" | "rsync", [sources @ .., last]) if !sources.is_empty() => {
            let named = value_of("-t --target-directory");
            let target = named.unwrap_or(last);
            let is_folder = sources.len() > 1 || named.is_some() || target.ends_with(['/', '.']);
            let sources = operands.iter().filter(|source| **source != target);
            let inside = |source: &&str| unknown_text(&format!("{target}/{}", file_name(source)));
            let mut writes = Vec::from_iter((!is_folder).then(|| unknown_text(target)));
            // A path that ends in a name without a dot is probably a folder's too.
            if is_folder || (target.contains('/') && !file_name(target).contains('.')) {
                writes.extend(sources.map(inside));
            }
            writes
        }
        ("git", ["mv", ..]) => of("mv", &operands[1..], input),
        ("curl", _) => Vec::from_iter(value_of("-o --output").map(unknown_text)),
        ("wget", _) => Vec::from_iter(value_of("-O --output-document").map(unknown_text)),
        ("dd", _) => (operands.iter())
            .filter_map(|it| it.strip_prefix("of=").map(unknown_text))
            .collect(),
        ("sed" | "perl", [_, later @ ..]) if arguments.iter().any(|it| is_in_place(it)) => {
            let (removed, added): (Vec<_>, Vec<_>) =
                operands.iter().filter_map(|it| substitution(it)).unzip();
            let is_file = |word: &&&str| !word.is_empty() && substitution(word).is_none();
            let mut writes =
                Vec::from_iter(later.iter().filter(is_file).map(|it| unknown_text(it)));
            if let Some(last) = writes.last_mut() {
                (last.removed, last.added) =
                    (removed.join("\n").replace('\\', ""), added.join("\n"));
            }
            writes
        }
        _ => Vec::new(),
    }
}

/// What a program prints, if its arguments or its `input` tell.
pub fn printed(program: &str, arguments: &[&str], input: &mut Option<String>) -> Option<String> {
    let text = arguments
        .iter()
        .copied()
        .skip_while(|it| among("-e -n", it));
    match program {
        "echo" | "printf" => Some(Vec::from_iter(text).join(" ").replace("\\n", "\n")),
        "cat" => input.take(),
        _ => None,
    }
}

/// The files that a command's output goes to. The first takes what is `printed`.
pub fn redirected(redirects: &[(String, Word)], printed: &mut Option<String>) -> Vec<Write> {
    let is_to_file = |(operator, target): &&(String, Word)| {
        among("> >> >| 1> 1>> 2> 2>> &> &>>", operator) && !target.value.starts_with("/dev/")
    };
    let write = |(operator, target): &(String, Word)| {
        let text = printed.take_if(|_| !operator.starts_with('2'));
        Write::new(&target.value, text.unwrap_or_default())
    };
    redirects.iter().filter(is_to_file).map(write).collect()
}

fn is_in_place(argument: &str) -> bool {
    let letters = argument.strip_prefix('-').unwrap_or_default();
    letters.starts_with("-in-place")
        || letters
            .trim_start_matches(['p', 'E', 'r', 'n', '0'])
            .starts_with('i')
}

/// The two halves of sed's `s/old/new/`.
fn substitution(script: &str) -> Option<(&str, &str)> {
    let mut chars = script.strip_prefix('s')?.chars();
    let delimiter = chars.next().filter(char::is_ascii_punctuation)?;
    let (halves, _flags) = chars.as_str().rsplit_once(delimiter)?;
    halves.split_once(delimiter)
}
