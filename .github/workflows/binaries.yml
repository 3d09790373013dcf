# Tests on each system, and packs its binary with the notices and licences as an artifact of the run.
name: Binaries

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  binary:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: Linux
            runner: ubuntu-24.04
            chromium: google-chrome
          - system: macOS
            runner: macos-15
            chromium: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
            without: xapian-omega
          # The browser tests are not compiled here: they talk to Chromium through Unix descriptors.
          - system: Windows
            runner: windows-2025
            without: xapian-omega
            # The binary then needs no Visual C++ runtime to be installed.
            rustflags: -C target-feature=+crt-static
    env:
      CARGO_INCREMENTAL: "0"
      CARGO_PROFILE_DEV_DEBUG: "false"
      CARGO_PROFILE_RELEASE_STRIP: "true"
      CHROMIUM: ${{ matrix.chromium }}
      RUSTFLAGS: ${{ matrix.rustflags }}
      WEBMINE_WITHOUT: ${{ matrix.without }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Rust and the mail server of the tests
        run: |
          rustup toolchain install 1.95.0 --profile minimal
          rustup default 1.95.0
          python -m pip install aiosmtpd
      - name: Install Xapian Omega and Chinese fonts
        if: matrix.system == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends fonts-noto-cjk xapian-omega
      - name: Test
        run: cargo test --workspace --locked --no-fail-fast
      - name: Build, try and pack
        run: |
          cargo build --release --locked -p webmine-cli
          target/release/webmine analyze examples/newsroom --out target/results
          python .ci/pack.py target/release/webmine target/packed
      - uses: actions/upload-artifact@v4
        with:
          name: webmine-${{ matrix.system }}
          path: target/packed/
          if-no-files-found: error
