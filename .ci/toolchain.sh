# shellcheck shell=bash
# Source this for a Rust that has the standard libraries of macOS and Windows. It comes from
# conda-forge, and is kept under .tools/systems.

tools=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/.tools/systems
if [ ! -x "$tools/rust/bin/cargo" ]; then
  micromamba create --yes --quiet --prefix "$tools/rust" --channel conda-forge \
    {rust,rust-src,rust-std-x86_64-pc-windows-msvc,rust-std-aarch64-apple-darwin}=1.96.0
fi
PATH=$tools/rust/bin:$PATH
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
