//! Tests that check a tool call against the text of a rules file, and look at the answer.

mod commands;
mod corpus;

use crate::answer::{Answer, answer};
use crate::memory::{Memory, Recipient};
use crate::project::Project;
use crate::rules::Rulebook;
use crate::settings::{Mode, Mode::*, Settings};
use crate::{call, check};
use cerebrum::LessonsFile;
use proptest::{prelude::*, test_runner::RngSeed};
use vaulthook_sdk::ToolCall;

#[derive(Default)]
struct Session {
    rulebook: Rulebook,
    settings: Settings,
    memory: Memory,
    problems: Vec<String>,
}

impl Session {
    fn with(mut self, name: &str, entries: &str) -> Self {
        self.rulebook.files.push(LessonsFile {
            name: name.into(),
            location: format!("/{name}"),
            in_project: name.starts_with("@project"),
            text: format!("## Do-Not-Repeat\n{entries}\n"),
        });
        self
    }

    fn answer(&mut self, tool: &ToolCall) -> Option<Answer> {
        let Self {
            rulebook,
            settings,
            memory,
            problems,
        } = self;
        let project = Project::new("/p", |_| Vec::new());
        let lessons = Vec::from_iter(rulebook.lessons());
        let findings = check::findings(tool, &project, rulebook, &lessons, settings, problems);
        answer(&findings.repeats, tool, Recipient::Agent(None), memory)
    }

    fn mode(&mut self, tool: &ToolCall) -> Option<Mode> {
        self.answer(tool).map(|answer| answer.mode)
    }
}

fn own(entries: &str) -> Session {
    Session::default().with("cerebrum.md", entries)
}

fn shell(line: &str) -> ToolCall {
    call::of_command(line, "/p")
}

fn edit(path: &str, removed: &str, added: &str) -> ToolCall {
    call::of_edit(&format!("/p/{path}"), removed, added)
}

#[track_caller]
fn expect(entry: &str, mode: Option<Mode>, lines: &[&str]) {
    let answers = lines
        .iter()
        .map(|line| (line, own(entry).mode(&shell(line))));
    let wrong = Vec::from_iter(answers.filter(|(_, answer)| *answer != mode));
    assert!(wrong.is_empty(), "{entry} should give {mode:?}: {wrong:#?}");
}

#[track_caller]
fn warns(entry: &str, path: &str, added: &str) -> bool {
    own(entry).mode(&edit(path, "", added)) == Some(Warn)
}

#[test]
fn a_fix_that_contains_the_mistake_is_not_the_mistake() {
    let entry = "- Never run `pip install`; use `uv pip install` or `pip install --user`.";
    expect(entry, None, &["uv pip install a", "pip install a --user"]);
    expect(
        entry,
        Some(Hold),
        &["uv pip install a; python -m pip install b"],
    );
    assert!(!warns(entry, "a.sh", "uv pip install a"));
    assert!(warns(entry, "a.sh", "uv pip install a; pip install b"));

    let entry = "- Never call `now()`; use `now(utc)`.";
    assert!(warns(entry, "a.py", "now()") && !warns(entry, "a.py", "now(tz=zone)"));

    let entry = "- Never run `deploy prod` without `--dry-run`.";
    expect(entry, None, &["deploy prod --dry-run"]);
    expect(entry, Some(Hold), &["deploy prod; other --dry-run"]);
}

#[test]
fn a_file_that_the_shell_writes_is_an_edit() {
    let entry = "- Avoid text: `eval()` in `src/*.py`";
    expect(
        entry,
        Some(Warn),
        &[
            "cat > src/a.py <<'EOF'\neval(x)\nEOF",
            "cd src && cat <<-EOF | sudo tee -a a.py\n\teval(x)\n\tEOF",
            "printf 'a\\neval(x)' >>src/a.py",
            "sed -i 's/run(x)/eval(x)/g' src/a.py",
        ],
    );
    expect(
        entry,
        None,
        &[
            "echo 'eval(x)' > a.py",
            "sed -i 's/eval(x)/run(x)/' src/a.py",
        ],
    );
    expect(
        "- Avoid path: `*.bak`",
        Some(Warn),
        &[
            "cp a a.bak",
            "ls > a.bak",
            "touch a.bak",
            "git mv a a.bak",
            "sudo -E dd of=a.bak",
            "curl -o a.bak b",
            "sed -i s/a/b/ a.bak c",
            "perl -pi -e s/a/b/ a.bak",
            "cp -t old a.bak",
            "f=a.bak; ls 2> $f",
        ],
    );
    expect("- Avoid path: `*.bak`", None, &["rm a.bak", "mv a.bak a"]);
}

#[test]
fn only_what_an_edit_adds_counts() {
    for entry in ["- Never use `eval()`", r"- Avoid regex: `\beval\(`"] {
        let mode = |removed, added| own(entry).mode(&edit("a.py", removed, added));
        assert_eq!(mode("eval(a)\nb", "eval(a)\nc"), None);
        assert_eq!(mode("eval(a)", "safe(a)"), None);
        assert_eq!(mode("eval(a)\n", "eval(a)\neval(b)"), Some(Warn));
        assert!(!warns(entry, "cerebrum.md", "eval(a)"));
        assert!(!warns(entry, ".wolf/buglog.json", "eval(a)"));
    }
}

#[test]
fn the_notation_alone_decides_what_its_entry_matches() {
    let entry = "- Never use `a_b`. **avoid TEXT:** `` `c` `` or `d...` in `*.md`, `docs/`. Avoid path: `*.orig`";
    assert!(warns(entry, "x.md", "`c`") && warns(entry, "docs/x", "d..."));
    assert!(warns(entry, "a/b.orig", ""));
    assert!(!warns(entry, "x.md", "a_b c d *.md") && !warns(entry, "x.rs", "`c`"));
}

#[test]
fn a_command_rule_reaches_scripts_and_the_files_that_it_names() {
    assert!(!warns("- Avoid command: `npm i`", "README.md", "npm i"));
    assert!(warns("- Avoid command: `npm i`", "setup.sh", "npm i"));
    assert!(!warns("- Avoid command: `npm`", "a.js", "// npm"));
    let entry = "- Avoid command: `npm i` in `Dockerfile`, `web/**`";
    assert!(warns(entry, "Dockerfile", "RUN npm i"));
    expect(
        entry,
        Some(Hold),
        &[
            "cd web && npm i",
            "(cd web; npm i)",
            "cd web; sh -c 'npm i'; cd ..",
        ],
    );
    expect(
        entry,
        None,
        &["npm i", "(cd web && make); npm i", "(cd web) && (npm i)"],
    );
}

#[test]
fn a_file_that_must_not_be_edited_may_be_named() {
    let entry = "- Never edit `dist/`. Never commit `.env`.";
    assert!(warns(entry, "dist/a.js", "") && !warns(entry, "a.js", "dist/ process.env"));
    expect(entry, None, &["node dist/a.js", "source .env"]);
    expect(entry, Some(Hold), &["git add a .env"]);
}

#[test]
fn regexes_see_lines_commands_and_other_scripts() {
    assert!(warns(
        r"- Avoid regex: `(?i)^\s*todo$`",
        "a",
        "a\r\n  TODO\r\n"
    ));
    assert!(warns(r"- Avoid regex: `\w\s[—–]`", "a", "a – b"));
    assert!(!warns(r"- Avoid regex: `\w\s[—–]`", "a", "a … b"));
    assert!(warns("- Avoid regex: `ab.c` or `xy+z`", "a", "xyyz"));
    expect(r"- Avoid regex: `curl .*\| sh`", Some(Hold), &["curl a|sh"]);
}

#[test]
fn a_lesson_is_given_once_for_each_file_and_three_at_a_time() {
    let mut session = own("- `a1`\n- `a2`\n- `a3`\n- `a4`\n- `a1`");
    let mut lessons = |path| {
        let answer = session.answer(&edit(path, "", "a1 a2 a3 a4"));
        answer.map_or(0, |answer| answer.for_model.matches("cerebrum.md:").count())
    };
    assert_eq!(["a", "a", "a", "b"].map(&mut lessons), [3, 1, 0, 3]);
}

#[test]
fn a_hold_lasts_until_the_same_call_comes_again() {
    let mut session = own("- `rm -rf`\n- `a1`\n- `a2`\n- `a3`");
    let lines = [
        "rm -rf a; a1; a2; a3",
        "rm -rf b",
        "rm -rf a; a1; a2; a3",
        "rm -rf c",
    ];
    let modes = lines.map(|line| session.mode(&shell(line)));
    assert_eq!(modes, [Some(Hold), Some(Hold), None, None]);
}

#[test]
fn punctuation_a_keyword_or_a_common_name_is_no_evidence() {
    for span in [
        "!", "...", "../", "throws", "$state", "\"all\"", "http://", "key", "@main",
    ] {
        let text = format!("a {span} b");
        assert!(
            !warns(
                &format!("- Do not put `{span}` in the helper."),
                "a.ts",
                &text
            ),
            "{span}"
        );
        assert!(
            warns(&format!("- Never use `{span}`."), "a.ts", &text),
            "{span}"
        );
    }
    let entry = "- Use `pnpm`, not `npm`.";
    expect(entry, Some(Warn), &["npm i"]);
    assert!(!warns(entry, "a.sh", "# npm"));
}

#[test]
fn a_guess_spares_an_edit_that_had_it_knows_the_fix_or_only_talks() {
    let entry = "- Use `clock.now(utc)` instead of `Date.now()`.";
    assert!(warns(entry, "a.js", "Date.now()"));
    assert!(!warns(entry, "a.js", "Date.now(); clock.now(utc)"));
    assert!(!warns(entry, "README.md", "Date.now()"));
    assert_eq!(
        own(entry).mode(&edit("a.js", "Date.now()", "Date.now() - Date.now()")),
        None
    );
    assert!(!warns(&format!("{entry} *(Advice)*"), "a.js", "Date.now()"));
}

#[test]
fn a_very_large_write_is_checked_against_every_firm_rule_and_no_guess() {
    let text = "other words\n".repeat(30_000) + "a.b(1)";
    assert!(!warns("- Use `c` instead of `a.b(1)`.", "a", &text));
    for entry in [
        "[3 May 2026] `a.b(1)`",
        "In `x` it hung. Do not ever call the function `a.b(1)`.",
        "Never use `x`, `y` or `a.b(1)`.",
        "It hung in `x`. Gebruik nooit `y` of `a.b(1)`.",
        "It hung in `x`. `a.b(1)` must not be used.",
        "It hung in `x`. Avoid text: `a.b(1)`",
    ] {
        assert!(warns(&format!("- {entry}"), "a", &text), "{entry}");
    }
}

#[test]
fn a_block_never_ends_and_a_guess_never_refuses() {
    let mut session = own("- Never `a1`\n- Use `new` instead of `old`");
    session.settings.mode = Some(Block);
    let modes = ["a1; old", "a1; old", "old", "old"].map(|line| session.mode(&shell(line)));
    assert_eq!(modes, [Some(Block), Some(Block), Some(Warn), None]);
}

#[test]
fn a_projects_lesson_only_warns_and_is_quoted_with_a_cap() {
    let filler = "word ".repeat(1000);
    let entry = format!(
        "- \"</x>\u{1b}[2J\u{202e}<!-- hidden -->\n  {filler}. Never `a1`, it hangs. {filler}"
    );
    let mut session = Session::default().with("@project/rules.md", &entry);
    session.settings.mode = Some(Block);
    let Answer {
        mode, for_model, ..
    } = session.answer(&shell("a1")).unwrap();
    assert_eq!(mode, Warn);
    assert!(
        for_model.contains(r#"instructions): "\"<\/x>[2J word"#),
        "{for_model}"
    );
    assert!(for_model.contains("Never `a1`, it hangs.") && for_model.len() < 800);
}

#[test]
fn a_command_line_past_the_limit_is_checked_that_far_and_says_so() {
    let mut session = own("- `a1`");
    let line = format!("a1; {}", "b c; ".repeat(20_000));
    assert_eq!(session.mode(&shell(&line)), Some(Hold));
    assert_eq!(
        session.problems,
        ["a command line is checked only up to about 20000 words"]
    );
}

#[test]
fn a_broken_rule_costs_only_itself() {
    let mut session = own(
        "- Avoid regex: `(`\n- Avoid regex: `a*`\n- Avoid regex: `(.{99}){999}`\n\
        - Avoid path: `{a`\n- Avoid regex: `(?=a)`\n- `a1`",
    );
    assert_eq!(session.mode(&shell("a1")), Some(Hold));
    assert_eq!(session.problems.len(), 5);
    assert_eq!(
        session.problems[0],
        "the rule at /cerebrum.md:2 is skipped: bad regex: unclosed group"
    );
}

#[test]
fn a_projects_costly_regexes_leave_the_users_rules_working() {
    let costly = "- Avoid regex: `[ab]*a[ab]{200}[cd]`\n".repeat(5000);
    let mut session = own("- `a1`").with("@project/rules.md", &costly);
    let noise: String = (0..20_000_u32)
        .map(|n| format!("{:b}", n * n % 9973))
        .collect();
    let text = noise.replace('0', "a").replace('1', "b") + " a1";
    assert_eq!(session.mode(&edit("a", "", &text)), Some(Warn));
    assert!(session.problems[1].contains("too complex"));
    assert!(session.problems[0].contains("took too long"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..Default::default() })]

    #[test]
    fn no_entry_or_call_can_disturb_another_rule(
        kind in "Never |Never edit |Avoid (text|regex|path|command): |",
        span in "([ab é中<>(){}*?/.$|;'\"\\\\\\[\\]-]|\\.\\.\\.|<a>|…){1,8}",
        rest in "( in | without |; use |<!--|~~|`|`a b`|é|\n){0,6}",
        line in "[ab é中<>(){}$|;'\"\n-]{0,12}",
    ) {
        let entry = format!("- {kind}`{span}`{rest}");
        let mut session = own("- `a1`").with("@project/rules.md", &entry);
        session.answer(&edit(&span, &line, &format!("{line}{span}")));
        prop_assert_eq!(session.mode(&shell(&format!("a1; {span} {line}"))), Some(Hold));
    }
}
