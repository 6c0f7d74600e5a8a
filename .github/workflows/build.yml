# The first half of a release, which release.yml calls: checks, then one compilation for each target.
# Every artifact whose name starts with `artifacts-` ends up on the release's page.
name: Build

on:
  workflow_call:
    inputs:
      plan:
        description: What dist is about to release
        required: true
        type: string

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: The tag is the crate's version, and the installers download from this repository
        run: python3 packaging/package.py check-release
      - uses: EmbarkStudios/cargo-deny-action@3c6349835b2b7b196a839186cb8b78e02f7b5f25 # v2.1.1
      - name: The same for what the bundled plugins are built from
        uses: EmbarkStudios/cargo-deny-action@3c6349835b2b7b196a839186cb8b78e02f7b5f25 # v2.1.1
        with:
          manifest-path: plugins/Cargo.toml

  test:
    needs: check
    uses: ./.github/workflows/test.yml
    with:
      runners: '["ubuntu-24.04", "ubuntu-24.04-arm", "macos-15", "macos-15-intel", "windows-2025"]'

  wheel:
    needs: check
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      # The program then starts without the Visual C++ Redistributable.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -Ctarget-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install the Rust that the tests ran with
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --no-self-update --profile minimal
          rustup default "$version"
      - run: python -m pip install --requirement packaging/requirements.txt
      - run: maturin build --target ${{ matrix.target }} ${{ runner.os == 'Linux' && '--zig --compatibility manylinux2014' || '' }}
      - name: The installed wheel does the main job
        run: |
          python -m pip install --no-index target/wheels/*.whl
          VAULTHOOK=$(command -v vaulthook) bash examples/demo.sh
      - uses: actions/upload-artifact@v7
        with:
          name: artifacts-wheel-${{ matrix.target }}
          path: target/wheels/*.whl
          if-no-files-found: error

  packages:
    needs: [test, wheel]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: artifacts-wheel-*
          path: target/wheels
          merge-multiple: true
      - name: Fetch the dist that planned this release
        uses: actions/download-artifact@v8
        with:
          name: cargo-dist-cache
          path: target/tools
      - name: Make the archives and their checksums
        run: |
          chmod +x target/tools/dist
          target/tools/dist build --tag "$GITHUB_REF_NAME" --artifacts local --output-format json >target/manifest.json
          # The installers and the formula take their checksums from a file with this ending.
          mv target/manifest.json target/distrib/local-dist-manifest.json
      - run: python3 packaging/package.py npm
      - uses: actions/upload-artifact@v7
        with:
          name: artifacts-archives
          path: |
            target/distrib/*.tar.gz
            target/distrib/*.zip
            target/distrib/*.sha256
            target/distrib/local-dist-manifest.json
          if-no-files-found: error
      - uses: actions/upload-artifact@v7
        with:
          name: artifacts-npm
          path: target/npm/*.tgz
          if-no-files-found: error
