# Checks a tag such as v0.2.0, and attaches the programs, the wheels, the extension for VS Code and
# their checksums to its release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    uses: ./.github/workflows/check.yml

  program:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, program: bin/scene }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, program: bin/scene }
          - { os: macos-latest, target: aarch64-apple-darwin, program: bin/scene }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, program: Scripts/scene.exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: .ci/wheel
      - name: Pack the wheel's program by itself
        run: .ci/archive "target/wheel-environment/${{ matrix.program }}" "${{ matrix.target }}" target/wheels
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/wheels/*

  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: editors/vscode/pack
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: editors/vscode/scene.vsix

  release:
    needs: [check, program, extension]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: packed
          merge-multiple: true
      - working-directory: packed
        run: sha256sum -- scene* >SHA256SUMS
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" packed/* --clobber
