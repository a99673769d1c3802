# Checks a pull request. The other workflows call this one before they publish anything.
name: Check

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  # The oldest Rust that the package supports. A fixed version also keeps clippy's verdict fixed.
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo test --locked

  fuzz:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - name: Build each target, and run it briefly
        run: |
          for file in fuzz/fuzz_targets/*.rs; do
            name=$(basename "$file" .rs)
            [ "$name" = common ] || fuzz/run "$name" -runs=1000 -seed=1
          done
