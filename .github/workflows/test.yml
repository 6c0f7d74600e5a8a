# Tests each push on Linux, macOS and Windows. A release runs it too, on each system that it builds for.
name: Test

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_call:
    inputs:
      runners:
        description: A JSON list of runner labels
        required: true
        type: string

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: ${{ fromJSON(inputs.runners || '["ubuntu-24.04", "macos-15", "windows-2025"]') }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - name: Check out as Git for Windows does by default
        if: runner.os == 'Windows'
        run: |
          git config --global core.autocrlf true
          git config --global core.symlinks false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: bash .ci/checkout
      - name: Install the oldest Rust that Cargo.toml allows
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --no-self-update --profile minimal --target wasm32-wasip2,wasm32-unknown-unknown
          rustup default "$version"
      - uses: Swatinem/rust-cache@c19371144df3bb44fab255c43d04cbc2ab54d1c4 # v2.9.1
        with:
          workspaces: |
            .
            plugins
      - run: cargo test --locked --no-fail-fast
      - run: cargo test --locked --no-fail-fast --manifest-path plugins/Cargo.toml
      - run: bash examples/demo.sh
      - name: A new Rust plugin builds and passes its cases, with and without WASI
        run: |
          vaulthook=$PWD/target/debug/vaulthook
          cd "$RUNNER_TEMP"
          "$vaulthook" plugin new reminders --lang rust
          cd reminders
          for target in wasm32-wasip2 wasm32-unknown-unknown; do
            cargo build --release --target "$target"
            "$vaulthook" plugin test "target/$target/release/reminders.wasm"
          done
