#!/usr/bin/env bash
# Plays two days of work on one project: day 1 in Claude Code, and day 2 in Codex, which starts out
# knowing day 1. This script acts the agents' parts, so it needs no agent and no model. Every answer
# comes from the real program, and the script fails if one lacks what it should show.
#
# It runs in a throw-away home folder, so your own settings, vaults and transcripts are not touched.
# VAULTHOOK names the program to run; without it, the program is built. The script keeps to what
# macOS's bash 3.2 and Git Bash on Windows have.
set -euo pipefail
examples=$(cd "$(dirname "$0")" && pwd)
if [ -z "${VAULTHOOK:-}" ]; then
  cargo build --locked --manifest-path "$examples/../Cargo.toml"
  VAULTHOOK=${CARGO_TARGET_DIR:-$examples/../target}/debug/vaulthook
fi
case $VAULTHOOK in
  */*) VAULTHOOK=$(cd "$(dirname "$VAULTHOOK")" && pwd)/$(basename "$VAULTHOOK") ;;
esac

# Prints a path as vaulthook takes it, which on Windows is C:/like/this.
native() {
  if command -v cygpath >/dev/null; then cygpath -m "$1"; else printf '%s\n' "$1"; fi
}

# An update of the search index may still be writing when the demo ends.
clean_up() {
  cd /
  for _ in 1 2 3 4 5; do
    rm -rf "$scratch" 2>/dev/null && return
    sleep 1
  done
  echo "demo: could not remove $scratch" >&2
}

scratch=$(mktemp -d)
scratch=$(cd "$scratch" && pwd -P)
trap clean_up EXIT

HOME=$scratch/home
USERPROFILE=$(native "$HOME")
APPDATA=$(native "$HOME/AppData/Roaming")
LOCALAPPDATA=$(native "$HOME/AppData/Local")
export HOME USERPROFILE APPDATA LOCALAPPDATA
# These would lead vaulthook to your own folders, or switch it off.
unset VAULTHOOK_OFF "${!XDG_@}" "${!CLAUDE_@}" "${!CODEX_@}" "${!GEMINI_@}" "${!COPILOT_@}" "${!OPENCODE_@}"

vault=$HOME/notes project=$HOME/code/shop
mkdir -p "$HOME/AppData/Roaming" "$HOME/AppData/Local" "$project/.git"
printf '[remote "origin"]\n\turl = https://example.com/acme/shop.git\n' >"$project/.git/config"
cd "$project"

vaulthook() { "$VAULTHOOK" "$@"; }
step() { printf '\n== %s\n\n' "$1"; }

# Passes its input on, and fails unless that holds each of the arguments.
expect() {
  local output part
  output=$(cat)
  printf '%s\n' "$output"
  for part in "$@"; do
    [[ $output == *"$part"* ]] || { echo "demo: expected to see: $part" >&2 && return 1; }
  done
}

# Sends the hook an event of the current agent's session. Takes the event's name and its own fields.
event() {
  printf '{"session_id": "%s", "cwd": "%s", "transcript_path": "%s", "hook_event_name": "%s", %s}' \
    "$session" "$(native "$project")" "$(native "$transcript")" "$1" "$2" |
    vaulthook hook --agent "$agent"
}

# Prints one text of a JSON reply, indented under a label. Takes the reply, the key and the label.
show() {
  local text
  text=$(printf '%s\n' "$1" | sed -nE 's/.*"'"$2"'":"(([^"\\]|\\.)*)".*/\1/p' | sed 's/\\"/"/g')
  [ -n "$text" ] || return 0
  printf '%s\n' "$3"
  printf '%b\n' "$text" | sed 's/^./  &/'
}

# Sends an event, and shows what the agent would do with the hook's reply.
play() {
  local reply
  reply=$(event "$@")
  show "$reply" systemMessage "You see:"
  show "$reply" additionalContext "The model is told:"
  show "$reply" permissionDecisionReason "The command is not run, and the model is told:"
}

# Records a lesson as the agent's MCP tool does, and shows the line that you would see.
record() {
  vaulthook run record_lesson scope=project "$@" 2>&1 >/dev/null | expect "recorded for this project"
}

step "Set-up: vaulthook init ~/notes"
vaulthook init "$(native "$vault")" --no-install | expect "wrote vaulthook.toml"

agent=claude-code session=3f2a9c1e-5e6f-4a7b-8c9d-0e1f2a3b4c5d transcript=$scratch/day-1.jsonl
event SessionStart '"source": "startup"' >/dev/null

step "Day 1, in Claude Code: you correct the agent, and it records two lessons"
record kind=learning text='Prices are whole cents, never floats.'
record kind=do-not-repeat text='Use uv add.' avoid_command='pip install'

step "Day 1 ends: the conversation is a Markdown note, without the password"
# The lessons have today's date, so the conversation gets it too.
sed "s/2026-05-04T09:30/$(date -u +%Y-%m-%dT%H:%M)/" "$examples/demo/day-1.jsonl" >"$transcript"
event Stop '"stop_hook_active": false' >/dev/null
event SessionEnd '"reason": "other"' >/dev/null
cat "$vault"/sessions/*-a-queue-for-invoices-3f2a9c1e.md |
  expect 'agent: "claude-code"' "Stay on Postgres" "password is [REDACTED]"

agent=codex session=01a2ae33-361b-71f3-8f4e-cd460724fcd6 transcript=$scratch/day-2.jsonl

step "Day 2, in Codex: a new session starts"
play SessionStart '"source": "startup"' |
  expect "picking up from" "in claude-code" "Failed jobs are not retried yet" "Prices are whole cents"

step "Day 2: you ask 'Why did we not use Redis?'"
# A prompt does not wait for the first search index. A preview does, which keeps a slow machine on track.
vaulthook preview --prompt 'Why did we not use Redis?' >/dev/null
play UserPromptSubmit '"prompt": "Why did we not use Redis?"' |
  expect "recall: quoted" "jobs would be lost on a restart"

step "Day 2: the agent is about to run 'pip install tenacity'"
play PreToolUse '"tool_name": "Bash", "tool_input": {"command": "pip install tenacity"}' |
  expect "The command is not run" "Use uv add."
