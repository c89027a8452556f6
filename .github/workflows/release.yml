name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - name: Check that the tag is the version
        run: grep -q "Version = \"${GITHUB_REF_NAME#v}\"" backend/version/version.go
      - uses: actions/setup-go@v5
        with: { go-version: "1.26", check-latest: true }
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: .ci/run

  package:
    needs: test
    strategy:
      matrix:
        # The oldest Ubuntu that has WebKitGTK 4.1, so that the app also runs on those after it.
        os: [ubuntu-22.04, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-go@v5
        # The newest patch, since the programs carry Go's library and its faults.
        with: { go-version: "1.26", check-latest: true, cache: false }
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: go run ./build package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: build/bin/dist
          if-no-files-found: error

  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { path: dist, merge-multiple: true }
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --verify-tag --notes "See CHANGELOG.md."
