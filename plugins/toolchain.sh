# shellcheck shell=bash
# Source this to get the pinned Rust, with which wasm32-unknown-unknown yields a component.
# It comes from conda-forge, unless WASM_TOOLCHAIN names a copy.

rust=1.96.0
toolchain=${WASM_TOOLCHAIN:-$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/.tools/rust-$rust}
if [ ! -x "$toolchain/bin/cargo" ]; then
  micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
    "rust=$rust" "rust-std-wasm32-unknown-unknown=$rust"
fi
PATH=$toolchain/bin:$PATH

export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
# This linker makes a component, and this target imports no WASI.
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_LINKER=wasm-component-ld
