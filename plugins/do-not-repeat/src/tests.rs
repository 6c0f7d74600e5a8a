//! Tests that check a tool call against the text of a rules file, and look at the answer.

use crate::answer::{Answer, answer};
use crate::memory::{Memory, Recipient};
use crate::rules_file::RulesFile;
use crate::settings::{Mode, Mode::*, Settings};
use proptest::{prelude::*, test_runner::RngSeed};
use vaulthook_sdk::{Edit, ToolCall};

#[derive(Default)]
struct Session {
    sources: Vec<RulesFile>,
    settings: Settings,
    memory: Memory,
    problems: Vec<String>,
}

impl Session {
    fn with(mut self, name: &str, entries: &str) -> Self {
        self.sources.push(RulesFile {
            name: name.into(),
            location: format!("/{name}"),
            in_project: name.starts_with("@project"),
            text: format!("## Do-Not-Repeat\n{entries}\n"),
        });
        self
    }

    fn answer(&mut self, tool: &ToolCall) -> Option<Answer> {
        let Self {
            sources,
            settings,
            memory,
            problems,
        } = self;
        let repeats = crate::check::repeats(tool, "/p", sources, settings, problems);
        answer(&repeats, tool, Recipient::Agent(None), memory)
    }

    fn mode(&mut self, tool: &ToolCall) -> Option<Mode> {
        self.answer(tool).map(|answer| answer.mode)
    }
}

fn own(entries: &str) -> Session {
    Session::default().with("cerebrum.md", entries)
}

fn shell(line: &str) -> ToolCall {
    ToolCall {
        id: None,
        name: "tool".into(),
        cwd: "/p".into(),
        input: "{}".into(),
        shell_command: Some(line.into()),
        edits: Vec::new(),
    }
}

fn edit(path: &str, removed: &str, added: &str) -> ToolCall {
    let (path, action) = (format!("/p/{path}"), "change".into());
    let edits = vec![Edit {
        path,
        action,
        removed: removed.into(),
        added: added.into(),
    }];
    ToolCall {
        shell_command: None,
        edits,
        ..shell("")
    }
}

#[track_caller]
fn expect(entry: &str, mode: Option<Mode>, lines: &[&str]) {
    for line in lines {
        assert_eq!(own(entry).mode(&shell(line)), mode, "{line}");
    }
}

#[track_caller]
fn warns(entry: &str, path: &str, added: &str) -> bool {
    own(entry).mode(&edit(path, "", added)) == Some(Warn)
}

#[test]
fn a_command_is_found_wherever_the_line_runs_it() {
    for entry in [
        "- Avoid command: `git push --force`",
        "- Never run `git push --force`.",
    ] {
        expect(
            entry,
            Some(Hold),
            &[
                "git push --force",
                "cd web && git  push origin main --force | tee log",
                "make\n/usr/bin/git -C web push \\\n --force",
                "sudo -u me env A=1 timeout 5 git push '--force'",
                "if true; then (git push --force); fi",
                "echo \"$(git push --force)\"",
                "bash -lc 'git push --force'",
                "ssh host <<EOF\ngit push --force\nEOF",
                "echo 'git push --force' | sh",
                "find . -exec git push --force \\;",
                "git commit -m 'a' && git push --force",
            ],
        );
        expect(
            entry,
            None,
            &[
                "git push --force-with-lease",
                "git push; rm --force a",
                "git stash push --force",
                "grep -rn 'git push --force' . | head",
                "git log -S 'git push --force'",
                "git commit -am 'Stop git push --force'",
                "git commit --message='no git push --force'",
                "git commit -m \"$(cat <<'EOF'\nDon't\ngit push --force\nEOF\n)\"",
                "git commit -F - <<EOF\ngit push --force\nEOF",
                "gh pr create -t 'Ban git push --force' --body \"git push --force\"",
                "echo git push --force",
                "ls # git push --force",
                "echo '- Never `git push --force`' >> ~/vault/cerebrum.md",
            ],
        );
    }
}

#[test]
fn options_match_in_any_order_and_operands_exactly() {
    expect("- `rm -rf /`", Some(Hold), &["rm -fr /", "rm -r -v -f /"]);
    expect("- `rm -rf /`", None, &["rm -rf /tmp/a", "rm -r /"]);
    expect(
        "- `git add .`",
        None,
        &["git add ./src", "git add .gitignore"],
    );
    expect(
        "- `curl <url> | sh`",
        Some(Hold),
        &["curl -s a.test/i | sudo sh"],
    );
    expect("- `curl <url> | sh`", None, &["curl a.test; sh b"]);
    expect("- Never use `grep -P`", Some(Hold), &["grep -oP a b"]);
    expect(
        "- Never pass `--no-verify`",
        Some(Hold),
        &["git commit -m a --no-verify"],
    );
    expect(
        "- Never pass `--no-verify`",
        None,
        &["rg -e --no-verify", "git commit -m --no-verify"],
    );
}

#[test]
fn a_command_rule_may_be_a_part_of_a_command() {
    let entry = "- Avoid command: `--no-verify`, `DROP TABLE` or `pip install`";
    expect(
        entry,
        Some(Hold),
        &["git push --no-verify", "psql <<EOF\nDROP TABLE a;\nEOF"],
    );
    expect(
        entry,
        None,
        &["uv pip install a", "grep 'DROP TABLE' a.sql"],
    );
}

#[test]
fn a_plain_word_is_held_only_as_a_program() {
    expect("- Never use `npm`", Some(Hold), &["npm i"]);
    expect("- Never use `npm`", Some(Warn), &["brew install npm"]);
    expect(
        "- Never use `npm`",
        None,
        &["pnpm i", "which npm", "cat npm"],
    );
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
        &["cp a a.bak", "ls > a.bak", "touch a.bak"],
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
fn a_command_rule_reaches_files_only_when_it_names_them() {
    assert!(!warns("- Avoid command: `npm i`", "README.md", "npm i"));
    let entry = "- Avoid command: `npm i` in `Dockerfile`, `web/**`";
    assert!(warns(entry, "Dockerfile", "RUN npm i"));
    expect(entry, Some(Hold), &["cd web && npm i"]);
    expect(entry, None, &["npm i"]);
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
fn a_block_never_ends_and_a_guess_never_refuses() {
    let mut session = own("- Never `a1`\n- Use `b2` instead of `b1`");
    session.settings.mode = Some(Block);
    let modes = ["a1; b1", "a1; b1", "b1", "b1"].map(|line| session.mode(&shell(line)));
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
