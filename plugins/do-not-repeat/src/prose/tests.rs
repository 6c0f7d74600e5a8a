//! Tests sentences in each language. A span's text starts with the role that it must get: `firm`,
//! `guess`, or `ok` for one that is no mistake.

use super::*;
use cerebrum::pieces;

fn check(entries: &str) {
    let misread = entries.trim().lines().filter_map(|entry| {
        let pieces: Vec<_> = pieces(entry.trim()).collect();
        let spans = pieces.iter().filter_map(|piece| piece.code.as_deref());
        let roles = roles(&pieces);
        let right = spans.zip(&roles).all(|(span, role)| match role {
            Role::Forbidden {
                has_place: false, ..
            } => span.starts_with("firm"),
            Role::Forbidden { .. } | Role::Guess => span.starts_with("guess"),
            _ => span.starts_with("ok"),
        });
        (!right).then(|| format!("{entry} {roles:?}\n"))
    });
    let misread: String = misread.collect();
    assert!(misread.is_empty(), "{misread}");
}

#[test]
fn a_lone_span_or_a_plain_prohibition_is_firm() {
    check(
        "`firm`
        **[2026-01-02]** `firm1`, `firm2`
        [3 May 2026] `firm`
        Never `firm`.
        In this repo never run `firm1`, `firm2` or `firm3`; use `ok` instead.
        **Avoid** using `firm` (see `ok`).
        Never use `firm`, `ok` is the package manager here.
        Do NOT ever call the function `firm` again.
        Never run `firm` unless the user asks.
        Stop using `firm`.
        Don't do `firm`.
        Use `ok`, never `firm`.
        `firm` must not be used.
        Never run `firm` without `ok`.",
    );
}

#[test]
fn a_prohibition_with_a_condition_or_another_object_is_only_a_guess() {
    check(
        "Do not call `guess(1)` in `ok`.
        Never run `guess --all` on the shared branch.
        Never run `guess --all` while the importer runs.
        On Windows, never run `guess --all`.
        When deploying, do not use `guess(1)`.
        Never pipe the output through `guess --all`.
        `ok.env` 文件不要用富文本编辑器打开",
    );
}

#[test]
fn a_post_mortem_yields_a_guess() {
    check(
        "Use `ok` instead of `guess(1)`.
        Use `ok`, not `guess(1)`.
        Used `guess(1)` instead of `ok`.
        Fixed by passing `ok` rather than `guess(1)`.
        Ran `guess(1)` in `ok1` and lost the stash. Fix: ran `ok2`.
        `guess(1)` in `ok_1` silently drops rows with `ok_2`.
        `guess(1)` does not exist; the real one is `ok`.
        `guess(1)` is deprecated.
        `guess(1)` → `ok`
        | `guess(1)` | `ok` |
        Prefer `ok` over `guess(1)`.
        Running `guess --all` never finishes.
        Setting `guess: 1` on the card clipped the menu.
        `guess -u` shuffles the fixtures. Use `ok`.
        The root cause was `guess(1)`.
        Replace `guess(1)` with `ok`.
        Wrong: `guess(1)`. Correct: `ok`.
        Never start the server through `guess(1)`.
        Never run `guess(1)` with `ok`.
        `guess --all` only reads the first page. Always call `ok`.
        The limit came from `guess.max_rows`. It must be `ok.max_rows`.",
    );
}

#[test]
fn the_opening_of_a_post_mortem_names_the_mistake() {
    check(
        "**2026-01-02** — `guess --all` reorders the queue. Use `ok`.
        Stubbed `guess(1)` and the suite went green for nothing.
        Caching through `guess(1)` served old prices.
        The worker had `guess=1`, so jobs vanished.
        The report is slow. We sorted it with `guess(1)`. Use `ok`.
        Ran the importer on every old tenant at once (`guess --all`) and filled the disk.
        Empty export. Root cause: `guess(1)` buffers.
        Lege export. Oorzaak: `guess(1)` buffert.
        Ran the job (twice) with `guess(1)`.",
    );
}

#[test]
fn an_entry_reads_the_same_whichever_agent_it_names() {
    for agent in ["Claude", "Codex", "Gemini", "Copilot", "OpenCode"] {
        check(&format!("{agent} stubbed `guess(1)` and the suite passed."));
    }
}

#[test]
fn what_a_mistake_hurt_is_not_blamed() {
    check(
        "`guess(1)` hangs, and then `ok/deploy.sh` fails.
        `guess(1)` leaks in `ok_1`, so `ok_2` crashes.
        If `ok --sync` fails, wait a minute.
        The daemon slept and did not answer. It forks and no parent sees `ok_1`.
        Don't expect `ok_1` on a fresh clone.
        Logging: `ok_1` holds the level.
        The rows ended up with an empty `ok_1`. Replaced with `ok.fill_blanks()`.
        Plain `ok --up` is enough.",
    );
}

#[test]
fn a_fix_or_a_description_is_left_alone() {
    check(
        "Never forget `ok_1`.
        It is `ok`.
        Всегда запускай `ok`.
        Never use a tool other than `ok`.
        Stop `ok` before an upgrade.
        Don't skip `ok_1` before a release.
        Always run `ok_1` before `ok_2`, or the build fails.
        Without `ok_1` the build fails.
        `ok_1` never reads `ok_2`.
        `ok_1` is never `ok_2`.
        `ok_1` returns `ok_2` instead of `ok_3`.
        Pass `ok_1` to avoid `ok_2`.
        Check `ok_1`, not just `ok_2`.
        The tests in `ok_1` fail on Mondays.
        `ok_1` never fails.
        Caching never stores `ok_1`.
        Editing `ok_1` never restarts the server.
        `ok_1` with a closed pipe crashes.
        Don't assume `ok_1` is set.
        A missing key causes `okError`, which aborts the run.",
    );
}

#[test]
fn dutch_is_understood() {
    check(
        "Gebruik nooit `firm`, maar `ok`.
        Gebruik geen `firm`.
        Gebruik `firm` niet; neem `ok`.
        `firm` nooit gebruiken.
        Nooit meer `firm1` of `firm2` draaien.
        Gebruik `ok` in plaats van `guess(1)`.
        `guess(1)` werkt niet op de server. Oplossing: `ok`.
        Ik gebruikte `guess(1)` in plaats van `ok`.
        Vervang `guess(1)` door `ok`.
        Vergeet nooit `ok_1`.
        Vergeet `ok_1` niet.
        Altijd `ok_1` draaien voor een commit.",
    );
}

#[test]
fn portuguese_is_understood() {
    check(
        "Nunca use `firm`; prefira `ok`.
        NÃO rodar `firm`.
        Usar `ok` em vez de `guess(1)`.
        `guess(1)` não funciona no Windows. Solução: `ok`.
        Usei `guess(1)` e perdi os dados.
        Trocar `guess(1)` por `ok`.
        Não esquecer de `ok_1`.
        Sempre rodar os testes no `ok_1`.",
    );
}

#[test]
fn spanish_is_understood() {
    check(
        "No uses `firm`, usa `ok`.
        No usar `firm1` ni `firm2`.
        Jamás ejecutar `firm`.
        Usa `ok` en lugar de `guess(1)`.
        `guess(1)` falla con `ok1`. Solución: `ok2`.
        El script usaba `guess(1)` en vez de `ok`.
        No olvides `ok_1`.
        Siempre hay que ejecutar `ok_1`.",
    );
}

#[test]
fn chinese_is_understood() {
    check(
        "不要使用 `firm`，改用 `ok`。
        本项目禁止直接调用`firm1`、`firm2`。
        `firm` 不能用。
        使用 `ok` 而不是 `guess(1)`。
        `guess(1)` 会导致 `ok_server` 崩溃，应该用 `ok2`。
        把 `guess(1)` 改成 `ok`。
        之前用了 `guess(1)`，正确做法是 `ok`。
        不要忘记 `ok_1`。
        用户的别名保存在 `ok_1`。",
    );
}
