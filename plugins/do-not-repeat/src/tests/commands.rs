//! An exact rule holds however its command is spelled, and not where it is only mentioned.

use super::*;

/// The notation and a plain prohibition must give the same answers. `§` stands for the rule's command.
#[track_caller]
fn both(command: &str, mode: Option<Mode>, lines: &[&str]) {
    let lines = Vec::from_iter(lines.iter().map(|line| line.replace('§', command)));
    let lines = Vec::from_iter(lines.iter().map(String::as_str));
    for opening in ["Avoid command:", "Never run", "Never use"] {
        expect(&format!("- {opening} `{command}`."), mode, &lines);
    }
}

#[test]
fn a_command_is_held_in_any_shell_syntax() {
    let lines = [
        "§",
        "cd web && git  push origin main --force | tee log",
        "make\r\n/usr/bin/git -C web push \\\n --force",
        "\\git p'us'h \"--force\"",
        "if true; then (§); fi",
        "for a in b; do §; done",
        "while :; do { §; }; done &",
        "case $a in b|c) §;; esac",
        "function f { §; }; f",
        "f(){ §; }; f",
        "! §",
        "echo $'it\\'s'; §",
        "echo \"$(§)\"",
        "a=`§`",
        "echo ${a:-$(§)}",
        "diff <(ls) <(§)",
        "[[ a < b ]] && §",
        "(( a = 1 << 2 ))\n§",
        "echo $((1 << 2))\n§",
        "cat <<EOF > notes\n$(§)\nEOF",
        "cat <<-'EOF' > notes\n\tit's\n\tEOF\n§",
        "2>/dev/null §",
        "A='b c' §",
        "flag=--force; git push $flag",
        "line='§'; $line",
        "export line='§'; eval \"${line}\"",
        "trap '§' EXIT",
        "git commit -m 'a' && §",
        "git checkout log; §",
        "echo \"${a:-\"it's\"}\"; §",
        "$(which git) push -f",
        "${GIT:-git} push -f",
    ];
    both("git push --force", Some(Hold), &lines);
}

#[test]
fn a_command_is_held_behind_any_runner() {
    let lines = [
        "sudo -u me env A=1 timeout 5 §",
        "sudo --user bob §",
        "sudo -u git §",
        "timeout -s KILL 5 §",
        "direnv exec . §",
        "some-new-runner --fast now §",
        "mise exec node@22 -- §",
        "conda run -n test §",
        "uv run --with a §",
        "npm exec -- §",
        "pnpm --filter web exec §",
        "docker compose exec -T test §",
        "docker run --rm -v a:b image sh -c '§'",
        "kubectl exec pod -c app -- §",
        "ssh -p 22 host §",
        "ssh host 'cd app && §'",
        "ssh host <<EOF\n§\nEOF",
        "gcloud compute ssh vm --command='§'",
        "nix-shell -p git --run '§'",
        "bash -lc 'git commit -m \"Fix the bug\" && sudo §'",
        "bash <<< '§'",
        "su - bob -c '§'",
        "echo '§' | sh",
        "cat <<'EOF' | bash\n§\nEOF",
        "ls | xargs -I {} §",
        "find . -exec § \\;",
        "fd -t d -x §",
        "watch -n 5 '§'",
        "git submodule foreach '§'",
        "git rebase -x '§' main",
        "pwsh -NoProfile -Command \"§\"",
        "cmd.exe /c §",
        "script -qc '§' /dev/null",
        "ssh host 'Rscript a.R && §'",
    ];
    both("git push --force", Some(Hold), &lines);
    both("rm -rf", Some(Hold), &lines);
    both("git push --force", Some(Hold), &["cargo xtask §"]);
}

#[test]
fn a_command_is_held_in_its_other_spellings() {
    for (command, same, others) in [
        (
            "git push --force",
            &[
                "git push -f",
                "git push -uf a b",
                "git push origin +main",
                "git.exe -c a=b push -f",
            ][..],
            &[
                "git push --force-with-lease",
                "git push --follow-tags",
                "git push; rm --force a",
                "git stash push -f",
            ][..],
        ),
        (
            "git push -f origin main",
            &["git push origin +main", "git push --force origin main"],
            &["git push -f origin dev"],
        ),
        (
            "rm -rf",
            &[
                "rm -Rf a",
                "rm --recursive --force a",
                "rm a -v -r -f",
                "/bin/rm -rfv a",
            ],
            &[
                "rm -r a",
                "rm -- -rf",
                "git rm -rf a",
                "docker rm -f a",
                "aws s3 rm --recursive --force a",
            ],
        ),
        (
            "rm -rf node_modules",
            &["rm -rf ./node_modules/"],
            &["rm -rf web/node_modules"],
        ),
        (
            "rm -rf ~",
            &["rm -rf $HOME", "rm -rf \"${HOME}/\""],
            &["rm -rf ~/a"],
        ),
        (
            "git clean -fd",
            &["git clean -xdff", "git clean --force -d"],
            &["git clean -f"],
        ),
        (
            "git commit --no-verify",
            &["git commit -n", "git commit -nm 'a b'"],
            &["git commit -m -n", "git commit --no-edit"],
        ),
        (
            "git commit --amend",
            &["git commit -a --amend"],
            &["git commit -am a", "git commit --all"],
        ),
        (
            "git branch -D",
            &["git branch --delete --force a", "git branch -df a"],
            &["git branch -d a"],
        ),
        ("git add -A", &["git add --all"], &["git add a"]),
        (
            "--no-verify",
            &["git commit -n", "git push --no-verify"],
            &["git log -n 1", "sort -n"],
        ),
        (
            "pip install",
            &[
                "pip3 install a",
                "pip3.12 -q install a",
                "python3 -m pip install a",
                "py -m pip install a",
            ],
            &[
                "uv pip install a",
                "sudo -E uv pip install a",
                "pipx install a",
                "pip uninstall a",
            ],
        ),
        (
            "sudo pip install",
            &["sudo -H pip3 install a"],
            &["pip install a"],
        ),
        (
            "npm install -g",
            &["npm i --global a", "npm -g add a"],
            &["npm i a"],
        ),
        (
            "npm ci --omit=dev",
            &["npm ci --omit dev"],
            &["npm ci --omit=peer --include=dev"],
        ),
        (
            "curl -X DELETE",
            &["curl -XDELETE a", "curl --request=DELETE a"],
            &["curl -X GET a"],
        ),
        (
            "docker compose down -v",
            &[
                "docker-compose down --volumes",
                "docker compose -f a.yml down -v",
            ],
            &["docker compose down"],
        ),
        (
            "terraform apply -auto-approve",
            &["terraform apply --auto-approve"],
            &["terraform apply -auto-approve=false"],
        ),
        (
            "kubectl delete --force",
            &["kubectl -n a delete --force pod b"],
            &["kubectl delete -f a.yml"],
        ),
        ("kill -9", &["kill -KILL 1", "kill -s KILL 1"], &["kill 9"]),
        (
            "find -delete",
            &["find . -name a -delete"],
            &["find . -depth -ls -type d"],
        ),
        (
            "sed -i",
            &["sed -i.bak s/a/b/ c", "sed --in-place s/a/b/ c"],
            &["sed s/a/b/ c"],
        ),
        (
            "prisma migrate reset",
            &["npx prisma@6 migrate reset", "yarn prisma migrate reset"],
            &["prisma migrate dev"],
        ),
        (
            "/usr/bin/python3 -m venv",
            &["/usr/bin/python3 -m venv a"],
            &["python3 -m venv a"],
        ),
    ] {
        both(command, Some(Hold), same);
        both(command, None, others);
    }
    both("make deploy", Some(Hold), &["make -C a ENV=prod deploy"]);
    expect(
        "- Never run `./reset.sh`",
        Some(Hold),
        &["bash reset.sh", "cd a; ./reset.sh"],
    );
}

#[test]
fn a_spelling_that_the_entry_names_is_not_the_mistake() {
    expect(
        "- Use python3. Avoid command: `python`",
        None,
        &["python3 a.py"],
    );
    expect(
        "- Use uv. Avoid command: `python`",
        Some(Hold),
        &["python3 a.py"],
    );
    let entry = "- Never run `docker-compose`; use `docker compose`.";
    expect(entry, None, &["docker compose up", "docker ps"]);
    expect(entry, Some(Hold), &["docker-compose up"]);
}

#[test]
fn powershell_has_its_own_escapes_and_names() {
    for (line, mode) in [
        (r"Remove-Item -Recurse -Force C:\a\", Some(Hold)),
        ("cd C:\\a\\; rm `\n -r -force b", Some(Hold)),
        ("if ($a) {ri b -RECURSE -Force}", Some(Hold)),
        (r"& 'C:\Program Files\Git\bin\rm.exe' -rf a", Some(Hold)),
        ("iex 'rm -rf a'", Some(Hold)),
        ("Remove-Item -Force a", None),
        ("Remove-Item -Recurse -Force a -WhatIf", None),
        ("Write-Host 'rm -rf a' <# rm -rf b #>", None),
        ("git commit -m @'\nIt's gone\nrm -rf a\n'@", None),
    ] {
        let name = "PowerShell".into();
        let answer = own("- Avoid command: `rm -rf`").mode(&ToolCall {
            name,
            ..shell(line)
        });
        assert_eq!(answer, mode, "{line}");
    }
}

#[test]
fn a_path_with_a_drive_is_absolute() {
    for (name, line) in [
        ("PowerShell", r"cd C:\p\src; Set-Content a.py x"),
        ("PowerShell", r"echo x > c:\p\src\a.py"),
        ("Bash", "cd C:/p/src && touch a.py"),
        ("Bash", r"touch 'C:\p\src\a.py'"),
    ] {
        let tool = ToolCall {
            name: name.into(),
            ..call::of_command(line, "/d/other")
        };
        assert_eq!(
            call::script(&tool).writes[0].path,
            "/c/p/src/a.py",
            "{line}"
        );
    }
}

#[test]
fn a_mention_or_a_dry_run_is_let_through() {
    let lines = [
        "grep -rn '§' . | head",
        "docker exec app grep § a",
        "git log -S '§'",
        "git commit -am 'Stop §'",
        "git commit --message='no §'",
        "git commit -m \"$(cat <<'EOF'\nDon't\n§\nEOF\n)\"",
        "git commit -F - <<EOF\n§\nEOF",
        "gh pr create -t 'Ban §' --body \"§\"",
        "gh api repos/a/b/issues -f body='Someone ran § here'",
        "tracker create 'Stop using § in CI'",
        "tracker create --title '§'",
        "claude -p 'Explain § to me'",
        "claude -p <<EOF\nWhy is this bad?\n§\nEOF",
        "bash ask.sh 'what does § do'",
        "echo §",
        "ls # §",
        "cat > NOTES.md <<'EOF'\n`§`\nEOF",
        "echo '- Never `§`' >> ~/vault/cerebrum.md",
        "§ --dry-run",
        "§ --help",
    ];
    for entry in [
        "Avoid command: `git clean -fd`",
        "Never run `git clean -fd`",
    ] {
        let lines = lines.map(|line| line.replace('§', "git clean -fd"));
        expect(
            &format!("- {entry}"),
            None,
            &lines.each_ref().map(String::as_str),
        );
    }
    both(
        "git clean -fd",
        None,
        &["git clean -fdn", "git clean -n -fd"],
    );
    both(
        "kubectl delete",
        Some(Hold),
        &["§ a --dry-run=none", "§ -n a b", "ls --dry-run; §"],
    );
    expect(
        "- Avoid regex: `DROP TABLE`",
        None,
        &["tracker create 'Explain why DROP TABLE is slow'"],
    );
}

#[test]
fn what_may_or_may_not_run_draws_a_warning() {
    let lines = [
        "tmux new -d '§'",
        "agent exec 'explain §'",
        "notify-send '§'",
        "python -c \"os.system('§')\"",
        "echo '§' > a.sh",
    ];
    both("git push --force", Some(Warn), &lines[..]);
    both("deploy --prod", Some(Warn), &["deploy -p"]);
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
        &[
            "git push --no-verify",
            "psql <<EOF\n-- Drop the old one\nDROP TABLE a;\nEOF",
            "psql <<EOF\nDROP TABLE a;\nEOF",
        ],
    );
    expect(
        entry,
        None,
        &["uv pip install a", "grep 'DROP TABLE' a.sql"],
    );
}

#[test]
fn a_plain_word_is_held_only_as_a_program() {
    expect(
        "- Never use `npm`",
        Some(Hold),
        &[
            "npm i",
            "ssh host npm i",
            "cross-env A=1 npm i",
            "sudo -u bob npm i",
            "docker run --rm -w /a node npm i",
            "direnv exec . npm i",
            "mise x node@22 -- npm i",
            "/usr/bin/npm.cmd i",
        ],
    );
    expect("- Never use `npm`", Some(Warn), &["chronic npm i"]);
    expect(
        "- Never use `npm`",
        None,
        &[
            "pnpm i",
            "which npm",
            "cat npm",
            "brew install npm",
            "mkdir npm",
            "sudo -E apt install npm",
        ],
    );
}
