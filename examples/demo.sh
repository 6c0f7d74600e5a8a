#!/usr/bin/env bash
# Plays one Claude Code session against a copy of examples/vault, in a throw-away home folder.
# Your own settings, vaults and transcripts are not touched.
set -euo pipefail
examples=$(cd "$(dirname "$0")" && pwd)
if [ -z "${VAULTHOOK:-}" ]; then
  cargo build --locked --manifest-path "$examples/../Cargo.toml"
  VAULTHOOK=${CARGO_TARGET_DIR:-$examples/../target}/debug/vaulthook
fi

home=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$home"' EXIT
vault=$home/vault
cp -R "$examples/vault" "$vault"

vaulthook() { env -i HOME="$home" "$VAULTHOOK" "$@"; }
step() { printf '\n== %s\n\n' "$1"; }
# Sends the hook an event as the agent would: its name, then its own fields.
event() {
  printf '{"session_id": "5e55101d-demo", "cwd": "%s", "transcript_path": "%s", "hook_event_name": "%s", %s}' \
    "$vault" "$home/conversation.jsonl" "$1" "$2" | vaulthook hook
}

step "vaulthook init"
vaulthook init "$vault" --preset kennisbank --no-install

step "A session starts in the vault, and is told this"
event SessionStart '"source": "startup"' >/dev/null
vaulthook preview --project "$vault"

step "The agent wants to run 'pip install paho-mqtt', a recorded mistake"
event PreToolUse '"tool_name": "Bash", "tool_input": {"command": "pip install paho-mqtt"}'

step "The turn ends, and the conversation is a note"
cp "$examples/conversation.jsonl" "$home/"
event Stop '"stop_hook_active": false'
(cd "$vault" && ls 01-raw/import-cc/*.md && echo && cat 01-raw/import-cc/*.md)

step "A later session is asked 'Why did we add the MQTT client with uv?', and is told this"
vaulthook preview --project "$vault" --prompt 'Why did we add the MQTT client with uv?'
