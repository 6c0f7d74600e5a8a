#!/bin/sh
# Builds NAME.wasm, with the name in manifest.json, and bindings/ for your editor and type checker.
set -eu
cd "$(dirname "$0")"

export VIRTUAL_ENV="$PWD/.venv"
[ -x .venv/bin/pip ] || python3 -m venv .venv
.venv/bin/pip install --quiet --disable-pip-version-check --requirement requirements.txt

name=$(python3 -c 'import json; print(json.load(open("manifest.json", "rb"))["name"])')
trap 'rm -rf __pycache__ sdk/__pycache__' EXIT
rm -rf bindings
.venv/bin/componentize-py --quiet --wit-path sdk/wit bindings bindings
.venv/bin/componentize-py --wit-path sdk/wit componentize app -p . -p sdk --output "$name.wasm"
