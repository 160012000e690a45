# For each system, builds the wheel and the npm package and tries both. A tag also gets a draft
# release that holds them. Nothing is sent to a registry.
name: release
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
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build needs the C library of its builder, or a later one, so these are the oldest
        # runners that GitHub is not retiring.
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: pip install 'maturin>=1.9,<2'
      - run: maturin build --release --out dist
      - run: node packaging/npm.mjs "target/release/cxtm${{ runner.os == 'Windows' && '.exe' || '' }}" dist
      - run: packaging/try.sh dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist
  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: (cd dist && sha256sum -- * >../SHA256SUMS)
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag dist/* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
