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
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - name: Test, and check the committed reports
        run: bash .ci/run
      - name: Check the other reports
        run: python run.py report --check strategy-card hoarding-cost rare-endings
      - name: Write the reports as HTML
        run: |
          python run.py report --out site
          python run.py report --out site/ko --lang ko
      - uses: actions/upload-artifact@v4
        with:
          name: reports
          path: site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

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
        uses: actions/deploy-pages@v4
