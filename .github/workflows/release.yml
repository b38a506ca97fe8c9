# Builds the command and the Python wheel for each system, tests them there, and attaches them to a tag's release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, command: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, command: aarch64-unknown-linux-musl }
          - { os: macos-15, target: aarch64-apple-darwin, command: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin, command: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, command: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      COMMAND_TARGET: ${{ matrix.command }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the C compiler for musl, which mimalloc needs
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - name: Build the command
        run: |
          rustup target add "$COMMAND_TARGET"
          cargo install --locked --path simulator/cli --target "$COMMAND_TARGET" --root installed
          installed/bin/warpsim run cuda/02_vector_add.cu -- 1000
          mkdir dist
          cp LICENSE installed/bin
          tar -czf "dist/warpsim-$COMMAND_TARGET.tar.gz" -C installed/bin .
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          args: --release --locked --manifest-path simulator/python/Cargo.toml --out dist
      - name: Test the wheel
        run: |
          python -m pip install pytest dist/*.whl
          python -m pytest simulator/python/tests
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
