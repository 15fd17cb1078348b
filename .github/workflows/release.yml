# A tag such as v0.2.0 makes a release with an archive for each system, and publishes the page.
# The repository's Pages must be set to deploy from Actions, and its github-pages environment must allow these tags.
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
  page:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pages: read
    outputs:
      address: ${{ steps.pages.outputs.base_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/configure-pages@v5
        id: pages
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/web.sh
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/web

  archive:
    needs: page
    strategy:
      matrix:
        # An older Ubuntu gives a program that starts on more systems.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/package.sh
        env:
          TOPPLE_PAGE: ${{ needs.page.outputs.address }}/
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.system }}
          path: target/dist

  publish:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
          path: dist
      - run: cd dist && sha256sum --check ./*.sha256
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --title "Topple $GITHUB_REF_NAME" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: actions/deploy-pages@v4
        id: deployment
