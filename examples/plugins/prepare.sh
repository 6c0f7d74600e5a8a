#!/usr/bin/env bash
# Gives each example the files that it shares with a new project in its language: the SDK and the build settings.
# They come from the `vaulthook` on your PATH, or the one that VAULTHOOK names. Run it again after an upgrade.
set -euo pipefail
examples=$(dirname "$0")
new=$(mktemp -d)
trap 'rm -rf "$new"' EXIT

# Takes the example, its language, and what it needs besides the SDK.
prepare() {
  "${VAULTHOOK:-vaulthook}" plugin new "$new/$1" --lang "$2" >/dev/null
  for file in sdk "${@:3}"; do
    rm -rf "${examples:?}/$1/$file"
    cp -R "$new/$1/$file" "$examples/$1/"
  done
}

prepare daily-note rust .cargo
prepare protect-main rust .cargo
prepare protect-paths js tsconfig.json
prepare context-warning python build.sh pyproject.toml requirements.txt
prepare related-notes python build.sh pyproject.toml requirements.txt
