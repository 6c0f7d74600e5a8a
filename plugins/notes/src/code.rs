//! Code spans and fences: how to write them, and which of them Obsidian's plugins would run.

/// A zero-width space. It parts the characters that Templater and Dataview look for where a
/// backslash cannot: in code, and in the rendered page.
pub const BREAK: &str = "\u{200b}";

/// Languages that are only ever highlighted. Any other name may belong to an Obsidian plugin
/// that runs the block.
const LANGUAGES: &str = "asm astro awk bash bat c c# c++ cc clojure cmake cmd conf console cpp cs \
    csharp css csv cuda dart diff docker dockerfile elixir elm env erlang fish fortran fsharp go \
    golang gradle graphql groovy h haskell hcl hs html http ini java javascript js json json5 \
    jsonc jsonl jsx julia kotlin kt latex less lisp log lua make makefile markdown matlab md \
    nginx nim nix objc ocaml patch perl php plain plaintext powershell properties proto protobuf \
    ps1 py python r rb regex rs ruby rust sass scala scheme scss sh shell solidity sql svelte \
    swift terraform tex text tf toml ts tsx txt typescript vim vue wasm wat wit xml yaml yml \
    zig zsh";

/// Whether a block with `info` after its opening fence is only ever shown.
pub fn is_only_shown(info: &str) -> bool {
    let is_known =
        |language: &str| (LANGUAGES.split(' ')).any(|name| name.eq_ignore_ascii_case(language));
    info.split_whitespace().next().is_none_or(is_known)
}

/// A trimmed line as a code span that reads back the same.
pub fn span(line: &str) -> String {
    let ticks = "`".repeat(longest_backtick_run(line) + 1);
    let padded = line.is_empty() || ticks.len() > 1;
    let pad = if padded { " " } else { "" };
    [&ticks, pad, line, pad, &ticks].concat()
}

/// A fence that nothing in `code` closes.
pub fn fence_for(code: &str) -> String {
    "`".repeat(longest_backtick_run(code).max(2) + 1)
}

fn longest_backtick_run(text: &str) -> usize {
    let (mut longest, mut run, mut next) = (0, 0, 0);
    for at in memchr::memchr_iter(b'`', text.as_bytes()) {
        run = if at == next { run + 1 } else { 1 };
        (longest, next) = (longest.max(run), at + 1);
    }
    longest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_cannot_close_its_span_or_fence() {
        assert_eq!(span("a"), "`a`");
        assert_eq!(span("`a`"), "`` `a` ``");
        assert_eq!(fence_for("a\n````"), "`````");
    }
}
