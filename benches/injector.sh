#!/usr/bin/env bash
# A session-start hook of the kind that vaulthook replaces, for the benchmark to compare with.
set -euo pipefail
vault=$(jq -r .cwd)
context=$(cat "$vault/prime.md" "$vault/agreements.md")
logs=$(python3 - "$vault/logs" <<'PYTHON'
import pathlib, re, sys
for log in sorted(pathlib.Path(sys.argv[1]).glob("*.md"), key=lambda log: -log.stat().st_mtime)[:2]:
    print(re.search(r"## Summary\n(.*?)\n## ", log.read_text(), re.S)[1][:400])
PYTHON
)
jq -cn --arg text "$context$logs" '{hookSpecificOutput: {hookEventName: "SessionStart", additionalContext: $text}}'
