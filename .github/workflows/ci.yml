name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update --no-self-update stable
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- --deny warnings
      - run: cargo test --locked

  archive:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          # With the C runtime inside, the program needs no redistributable.
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup update --no-self-update stable
      - run: cargo build --profile dist --locked --target "$TARGET"
      - name: Pack
        run: |
          name="worldkiln-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name" archives
          cp -r README.md LICENSE-* assets/Arimo-LICENSE.txt docs "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/dist/worldkiln.exe" "$name"
            7z a "archives/$name.zip" "$name"
          else
            cp "target/$TARGET/dist/worldkiln" "$name"
            tar czf "archives/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: archives

  release:
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
