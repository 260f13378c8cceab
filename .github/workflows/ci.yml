name: Checks and bundles

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: sudo env "PATH=$PATH" "LD_LIBRARY_PATH=$LD_LIBRARY_PATH" .ci/run

  bundles:
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: ubuntu-24.04
            prepare: sudo python3 -c "import sys; sys.path[0] = 'packaging'; import environment as e; sys.exit(not e.provide_system(for_tests=True))"
            check: xvfb-run .venv/bin/python packaging/check_installed.py dist/phototagger/phototagger
          - system: windows-latest
            prepare: choco install exiftool --no-progress
            check: .venv/Scripts/python packaging/check_installed.py dist/phototagger/phototagger.exe
          - system: macos-latest
            prepare: brew install exiftool
            check: .venv/bin/python packaging/check_installed.py "dist/Photo Tagger.app/Contents/MacOS/phototagger"
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: ${{ matrix.prepare }}
      - run: python packaging/test.py
      - run: python packaging/bundle.py
      - run: ${{ matrix.check }}
      - uses: actions/upload-artifact@v4
        with:
          name: phototagger-${{ matrix.system }}
          path: |
            dist/*.tar.gz
            dist/*.zip
