name: Release

# A tag makes a draft release. A run by hand only keeps the files as an artifact.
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
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      PLATFORM: ${{ matrix.platform }}
      RUSTUP_TOOLCHAIN: 1.95.0
      # The wheels' tags promise this.
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --release --locked
      - name: Pack the binary, the wheel and the npm package
        run: |
          built=target/$(rustc --print host-tuple)/release
          version=$("$built/guard" --version | cut -d ' ' -f 2)
          if [ "$GITHUB_REF_TYPE" = tag ] && [ "$GITHUB_REF_NAME" != "v$version" ]; then
              echo "::error::the tag is $GITHUB_REF_NAME, but Cargo.toml has $version"
              exit 1
          fi
          packages/build "$built/guard" dist
          tar -czf "dist/guard-$version-$PLATFORM.tar.gz" LICENSE -C "$built" guard
      - name: Have the packages do the main job
        run: packages/check dist
      - uses: actions/upload-artifact@v4
        with:
          name: built-${{ matrix.platform }}
          path: dist
          if-no-files-found: error

  collect:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: built-*
          merge-multiple: true
      - run: sha256sum guard* >SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: .
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." guard* SHA256SUMS
