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
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --workspace --all-targets -- --deny warnings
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
          name: download-${{ matrix.target }}
          path: archives

  wheel:
    needs: test
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          args: --profile dist --out wheels
          manylinux: auto
      - run: pip install wheels/*.whl
      - run: python -c "import worldkiln; assert worldkiln.open(worldkiln.Castle.with_keep().convert('aiv')).format == 'aiv'"
      - uses: actions/upload-artifact@v4
        with:
          name: download-wheel-${{ matrix.os }}
          path: wheels

  site:
    if: github.event_name == 'push' && github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update --no-self-update stable
      - run: bindings/web/build target/site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/site
      - id: deploy
        uses: actions/deploy-pages@v4

  release:
    needs: [archive, wheel]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: archives
          pattern: download-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
