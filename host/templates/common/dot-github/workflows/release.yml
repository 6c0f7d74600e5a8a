# Publishes {{name}}.wasm and its hash for a tag such as v0.1.0.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the manifest's version
        run: test "v$(jq --raw-output .version manifest.json)" = "$GITHUB_REF_NAME"
      - {{setup}}
      - run: {{build}}
      # To run the tests, set the repository variable VAULTHOOK_URL to the address
      # of a vaulthook release's archive for x86_64-unknown-linux-gnu.
      - name: Test
        if: vars.VAULTHOOK_URL != ''
        env:
          VAULTHOOK_URL: ${{ vars.VAULTHOOK_URL }}
        run: |
          curl --fail --silent --show-error --location "$VAULTHOOK_URL" | tar -xz --strip-components 1 -C "$RUNNER_TEMP"
          "$RUNNER_TEMP/vaulthook" plugin test {{built}}
      - run: install -D -m 644 {{built}} dist/{{name}}.wasm
      - uses: actions/upload-artifact@v4
        with:
          name: plugin
          path: dist

  # A job of its own, so that the build's dependencies cannot write to the repository.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: plugin
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          FILE: {{name}}.wasm
        run: |
          sha256sum "$FILE" >"$FILE.sha256"
          url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/latest/download/$FILE
          notes="While this is the latest release, install it with:

              vaulthook plugin add $url --sha256 $(cut -c -64 "$FILE.sha256")"
          gh release create "$GITHUB_REF_NAME" "$FILE" "$FILE.sha256" --repo "$GITHUB_REPOSITORY" --notes "$notes"
