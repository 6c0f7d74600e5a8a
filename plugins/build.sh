#!/usr/bin/env bash
# Rebuilds the committed components from their source: all of them, or those named.
#
# The compiler is pinned and paths are remapped, so that any Linux x86-64 machine gets the
# same bytes. The toolchain comes from conda-forge, unless WASM_TOOLCHAIN names a copy.
set -euo pipefail
cd "$(dirname "$0")"

rust=1.96.0
toolchain=${WASM_TOOLCHAIN:-$PWD/../.tools/rust-$rust}
if [ ! -x "$toolchain/bin/cargo" ]; then
  micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
    "rust=$rust" "rust-std-wasm32-unknown-unknown=$rust"
fi
PATH=$toolchain/bin:$PATH
PATH=$(dirname "$(rustc --print target-libdir)")/bin:$PATH

cargo fetch --quiet --locked
flags=(-Ctarget-feature=+simd128)
for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/; do
  flags+=("--remap-path-prefix=$registry=/crates/")
done
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}")
export CARGO_ENCODED_RUSTFLAGS
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
# This linker makes a component, and this target imports no WASI.
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_LINKER=wasm-component-ld

[ $# -gt 0 ] || set -- context do-not-repeat exporter tracker wiki rogue rogue-wasi
for name in "$@"; do
  cargo build --locked --release --package "$name" --target wasm32-unknown-unknown --target-dir target/wasm
  folder=../host/bundled
  [ ! -d "fixtures/$name" ] || folder=../tests/fixtures/plugins
  install -m 644 "target/wasm/wasm32-unknown-unknown/release/${name//-/_}.wasm" "$folder/$name.wasm"
done
