name: Reports

on:
  pull_request:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  reports:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        id: python
        with:
          python-version: "3.11"
      - name: Cache the packages
        id: packages
        uses: actions/cache@v6
        with:
          path: .venv
          key: packages-${{ runner.os }}-${{ steps.python.outputs.python-version }}-${{ hashFiles('requirements.txt') }}
      - name: Cache the compiled engines
        uses: actions/cache@v6
        with:
          path: ~/.cache/rummy-lab/compiled
          # The key is new in each run, so that code compiled for another processor or game is added.
          key: engines-${{ hashFiles('requirements.txt') }}-${{ github.run_id }}
          restore-keys: engines-${{ hashFiles('requirements.txt') }}-
      - name: Install the lab
        if: steps.packages.outputs.cache-hit != 'true'
        run: |
          python -m venv .venv
          .venv/bin/pip install --quiet -r requirements.txt
      - name: Check the committed reports
        if: github.event_name == 'pull_request'
        run: |
          if [ -d reports ]; then
            .venv/bin/rummy report --check
          else
            echo "::warning::No reports are committed yet, so the notebooks are run but nothing is compared."
            .venv/bin/rummy report notebooks/*.ipynb --rules rules.yml
          fi
      - name: Write the reports as HTML
        if: github.event_name != 'pull_request'
        run: |
          if [ -d reports ]; then
            .venv/bin/rummy report --update
          else
            .venv/bin/rummy report notebooks/*.ipynb --rules rules.yml
          fi
      - uses: actions/upload-pages-artifact@v5
        if: github.event_name != 'pull_request'
        with:
          path: reports

  publish:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: reports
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
