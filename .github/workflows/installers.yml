name: Installers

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
          - { installer: deb, system: ubuntu-latest }
          - { installer: windows, system: ubuntu-latest }
          - { installer: macos, system: macos-latest }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v3
      - run: pip install -c constraints.txt uv
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" pyproject.toml
      - if: matrix.installer == 'windows'
        run: sudo apt-get update && sudo apt-get install -y nsis
      - run: packaging/build ${{ matrix.installer }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.installer }}
          path: dist/

  first-search:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - installer: deb
            system: ubuntu-latest
            install: sudo apt-get update && sudo apt-get install -y ./dist/*.deb
            command: desktop-search
          - installer: windows
            system: windows-latest
            install: ./dist/*.exe //S  # Git's bash would take /S for a path.
            command: $LOCALAPPDATA/Programs/Desktop Search/bin/desktop-search.exe
          - installer: macos
            system: macos-latest
            install: hdiutil attach dist/*.dmg && cp -R /Volumes/Desktop*/*.app /Applications
            command: /Applications/Desktop Search.app/Contents/MacOS/desktop-search
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          name: ${{ matrix.installer }}
          path: dist
      - run: ${{ matrix.install }}
      - run: packaging/first-search "${{ matrix.command }}"

  release:
    if: github.ref_type == 'tag'
    needs: first-search
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Attach the installers to a draft release
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
