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
      matrix:
        include:
          - { architecture: amd64, runner: ubuntu-24.04 }
          - { architecture: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build the package and the image
        env:
          ARCHITECTURE: ${{ matrix.architecture }}
        run: |
          docker build -f scripts/packaging/Containerfile --target package --output "$RUNNER_TEMP/release" .
          docker build -f scripts/packaging/Containerfile -t whistle .
          docker save whistle | gzip >"$RUNNER_TEMP/release/whistle-image-$ARCHITECTURE.tar.gz"
      - name: Take a hum to a name in the image
        run: |
          docker run --rm -v "$PWD/Media/Samples:/samples:ro" whistle upload /samples/when-the-saints.m4a | grep 'When the Saints'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.architecture }}
          path: ${{ runner.temp }}/release

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - name: Draft a release that holds them
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." release/*
