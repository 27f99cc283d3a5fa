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
          # .ci/run starts with scripts/test. "3.x" is the newest Python.
          - { system: ubuntu-latest, python: "3.11", command: .ci/run }
          - { system: ubuntu-latest, python: "3.x", command: scripts/test -n auto --cov }
          - { system: macos-latest, python: "3.11", command: scripts/test }
          - { system: windows-latest, python: "3.11", command: scripts\test.cmd }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    env:
      PYTHON: python  # The one that setup-python puts on PATH.
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install the system libraries and programs that the tests need
        if: runner.os == 'Linux'
        working-directory: scripts
        run: >
          sudo python3 -B -c
          "import system_packages as s; s.install(s.missing_for_tests())"
      - name: Install tesseract
        if: runner.os == 'macOS'
        run: brew install tesseract
      - name: Install tesseract
        if: runner.os == 'Windows'
        run: choco install tesseract --no-progress
      - run: ${{ matrix.command }}
