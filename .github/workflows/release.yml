# Builds and tests a release for a tag such as v1.2.0, and attaches it to a draft. Publishing is left to a person.
name: release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the version comes from the tags
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - run: .ci/run --all
      - name: Build the packages
        run: |
          source .ci/install
          install_tools
          install_cross_tools
          go run ./cmd/release --all --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 15
    steps:
      - run: git config --global core.autocrlf false # the golden keys are compared byte for byte
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
      - name: The wheel
        run: |
          python -m pip install --no-index --find-links dist --pre canonurl
          formats=(testdata/keys-v?.tsv)
          GOLDEN_KEYS=${formats[${#formats[@]} - 1]} python cmd/release/testdata/test_installed.py
      - name: The npm package
        working-directory: docs/recipes/node
        run: |
          npm install --prefix . ../../../dist/canonurl-*.tgz better-sqlite3@13
          DRIVER=better-sqlite3 node links.test.mjs
          DRIVER=node:sqlite node links.test.mjs

  draft:
    needs: try
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
