name: Test and publish the reports

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      RUMMY_BROWSER: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - name: Test, and check the committed reports
        run: bash .ci/run
      - name: Check the other reports
        run: python run.py report --check deck-exhaustion hoarding-cost which-rules-matter strategy-card hula-claims rare-endings rummikub-tactics luck-or-skill rule-search
      - name: Write the reports as HTML
        run: |
          python run.py report --all --out written
          python run.py report --all --out written/ko --lang ko
      # Anyone can read the site and the artifacts, and written/ also holds the executed notebooks.
      - name: Gather the pages and what they link to
        run: python run.py site written --out _site
      - uses: actions/upload-artifact@v7
        with:
          name: reports
          path: _site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _site

  short-run:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, macos-15-intel]
        python: ["3.11"]
        include:
          - { os: ubuntu-latest, python: "3.14" } # it keeps annotations in a new way, which a fingerprint must ignore
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements.lock
      - name: Play the stored games again, and read typed input
        run: python run.py test tests/test_promises.py tests/core/test_notation.py tests/rules tests/game/test_fingerprint.py
      - name: Write a short report in Korean
        run: python run.py report deck-exhaustion --quick --lang ko --out site

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
