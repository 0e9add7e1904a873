name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  package:
    strategy:
      matrix:
        include:
          # The container's glibc sets the oldest Linux that the archive runs on.
          - { runner: ubuntu-24.04, container: "rust:1.95.0-bookworm" }
          - { runner: ubuntu-24.04-arm, container: "rust:1.95.0-bookworm" }
          - { runner: macos-15, container: "" }
          - { runner: macos-15-intel, container: "" }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - if: runner.os == 'Linux'
        run: apt-get update && apt-get install -y --no-install-recommends jq
      - if: runner.os == 'macOS'
        run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - run: scripts/package
      - name: Run the main job from the archive, which must be of the tag's version
        run: scripts/test-archive target/package/sayso-"${GITHUB_REF_NAME#v}"-*.tar.gz
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: target/package/
          if-no-files-found: error

  release:
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v6
        with:
          path: archives
          merge-multiple: true
      - name: Draft the release, with this version's part of the changelog
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { on = ($2 == version); next } on' CHANGELOG.md >notes.md
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file notes.md archives/*
