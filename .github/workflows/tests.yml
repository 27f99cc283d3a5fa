name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, command: .ci/run }  # It starts with scripts/test.
          - { system: macos-latest, command: scripts/test }
          - { system: windows-latest, command: scripts\test.cmd }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    env:
      PYTHON: python  # The one that setup-python puts on PATH.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install Qt's system libraries and tesseract
        if: runner.os == 'Linux'
        working-directory: scripts
        run: >
          sudo python3 -B -c
          "import system_packages as s; s.install(s.missing_for_window() | s.missing_for_ocr())"
      - name: Install tesseract
        if: runner.os == 'macOS'
        run: brew install tesseract
      - name: Install tesseract
        if: runner.os == 'Windows'
        run: choco install tesseract --no-progress
      - run: ${{ matrix.command }}
