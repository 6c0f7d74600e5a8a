#!/usr/bin/env bash
# Installs the real clients that the tests beside this file drive, into .tools/clients.
set -euo pipefail
folder=$(dirname "$0")/../../.tools/clients
mkdir -p "$folder"
npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel error \
  @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 \
  @google/gemini-cli@0.72.0 @github/copilot@1.0.102 opencode-ai@1.19.5 \
  old-claude-code@npm:@anthropic-ai/claude-code@2.1.100
