# The last part of a release, which release.yml calls once the release's page exists.
# A registry that is not set up is left out, with a warning; docs/contributing.md says what each needs.
name: Publish

on:
  workflow_call:
    inputs:
      plan:
        description: What dist has released
        required: true
        type: string
    secrets:
      HOMEBREW_TAP_TOKEN:
        required: false
      NPM_TOKEN:
        required: false
      PYPI_TOKEN:
        required: false

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # A job's own `if` cannot look at secrets.
  registries:
    runs-on: ubuntu-24.04
    env:
      HOMEBREW: ${{ secrets.HOMEBREW_TAP_TOKEN != '' }}
      NPM: ${{ secrets.NPM_TOKEN != '' || vars.NPM_TRUSTED_PUBLISHER == 'true' }}
      PYPI: ${{ secrets.PYPI_TOKEN != '' || vars.PYPI_TRUSTED_PUBLISHER == 'true' }}
    outputs:
      ready: ${{ steps.find.outputs.ready }}
    steps:
      - id: find
        run: |
          ready=
          for registry in HOMEBREW NPM PYPI; do
            if [ "${!registry}" = true ]; then
              ready+=" $registry"
            else
              echo "::warning::Not published to $registry, which is not set up. See docs/contributing.md."
            fi
          done
          echo "ready=$ready" >>"$GITHUB_OUTPUT"

  pypi:
    needs: registries
    if: contains(needs.registries.outputs.ready, 'PYPI')
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
    steps:
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          enable-cache: false
      - uses: actions/download-artifact@v8
        with:
          pattern: artifacts-wheel-*
          path: wheels
          merge-multiple: true
      - name: Publish the wheels
        env:
          TOKEN: ${{ secrets.PYPI_TOKEN }}
        run: |
          [ -z "$TOKEN" ] || export UV_PUBLISH_TOKEN=$TOKEN
          uv publish --check-url https://pypi.org/simple/ wheels/*.whl

  npm:
    needs: registries
    if: contains(needs.registries.outputs.ready, 'NPM')
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
      - uses: actions/download-artifact@v8
        with:
          name: artifacts-npm
          path: target/npm
      - run: packaging/publish-npm.sh target/npm
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}

  # dist's own job for this would need the owner's name in a second place, and fails without the token.
  homebrew:
    needs: registries
    if: contains(needs.registries.outputs.ready, 'HOMEBREW')
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          repository: ${{ github.repository_owner }}/homebrew-tap
          token: ${{ secrets.HOMEBREW_TAP_TOKEN }}
      - uses: actions/download-artifact@v8
        with:
          name: artifacts-build-global
          path: ${{ runner.temp }}/installers
      - name: Commit the formula
        run: |
          install -D -m 644 "$RUNNER_TEMP/installers/vaulthook.rb" Formula/vaulthook.rb
          git add Formula/vaulthook.rb
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git diff --cached --quiet || git commit --message "vaulthook ${GITHUB_REF_NAME#v}"
          git push
