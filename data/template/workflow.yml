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
          key: packages-${{ runner.os }}-${{ steps.python.outputs.python-version }}-${{ hashFiles('requirements.*') }}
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
      - name: Run the notebooks that have no report yet
        run: |
          shopt -s nullglob
          for notebook in notebooks/*.ipynb; do
            if ! grep -qrsF --include=record.json "/$notebook" reports; then
              echo "::warning::$notebook has no committed report to compare with. Write one, and commit it."
              .venv/bin/rummy report "$notebook"
            fi
          done
      - name: Check the committed reports
        if: github.event_name == 'pull_request'
        run: .venv/bin/rummy report --check
      - name: Write the reports as HTML
        if: github.event_name != 'pull_request'
        run: |
          .venv/bin/rummy report --update
          git diff --quiet -- 'reports/*README.md' ||
            echo "::warning::The committed reports differ from this run's. Run rummy report --update, and commit them."
      # Anyone can read the site, and reports/ also holds the executed notebooks, with their code.
      - name: Gather the pages and what they link to
        if: github.event_name != 'pull_request'
        run: .venv/bin/rummy site reports --out _site
      - uses: actions/upload-pages-artifact@v5
        if: github.event_name != 'pull_request'
        with:
          path: _site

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
