#!/usr/bin/env bash
# Rebuilds the committed components from their source: all of them, or those named.
#
# The compiler is pinned and paths are remapped, so that any Linux x86-64 machine gets the
# same bytes.
set -euo pipefail
cd "$(dirname "$0")"

# shellcheck source=plugins/toolchain.sh
source ./toolchain.sh

cargo fetch --quiet --locked
flags=(-Ctarget-feature=+simd128)
for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/; do
  flags+=("--remap-path-prefix=$registry=/crates/")
done
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}")
export CARGO_ENCODED_RUSTFLAGS

[ $# -gt 0 ] || set -- alerts checks context do-not-repeat exporter recall recap tracker wiki rogue rogue-wasi
for name in "$@"; do
  cargo build --locked --release --package "$name" --target wasm32-unknown-unknown --target-dir target/wasm
  folder=../host/bundled
  [ ! -d "fixtures/$name" ] || folder=../tests/fixtures/plugins
  install -m 644 "target/wasm/wasm32-unknown-unknown/release/${name//-/_}.wasm" "$folder/$name.wasm"
done
