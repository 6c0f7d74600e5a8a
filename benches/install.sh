#!/usr/bin/env bash
# Installs the peers that `cargo bench` compares with, into .tools/peers.
# The benchmark also needs jq, ripgrep and GNU time.
set -euo pipefail
folder=$(dirname "$0")/../.tools/peers
mkdir -p "$folder"
npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel error openwolf@2.5.2
python3 -m venv "$folder/venv"
"$folder/venv/bin/pip" install --quiet claude-conversation-extractor==1.1.2
