# Checks the course, builds it, and pushes build/site alone to a second, public repository.
# Keep this repository private: it holds the solutions. To set up, once:
#   1. Make an empty public repository for the site.
#   2. Make a fine-grained access token for that repository alone, with "Contents: Read and write".
#   3. Here, in Settings > Secrets and variables > Actions, add the token as the secret SITE_TOKEN,
#      and the public repository's owner/name as the variable SITE_REPOSITORY.
#   4. After the first run, in the public repository: Settings > Pages > Branch > gh-pages.
name: Publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
  # Every eight hours, so that what is scheduled goes out in the morning in any time zone.
  schedule:
    - cron: "17 4,12,20 * * *"

permissions:
  contents: read

concurrency:
  group: pages-${{ github.ref }}

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - name: Refuse public sources
        if: github.event.repository.visibility == 'public' && vars.PUBLIC_SOURCES != 'true'
        run: |
          echo "::error::Anyone can read the solutions and exams in this repository. Make it private, or set the variable PUBLIC_SOURCES to true."
          exit 1
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - run: sudo apt-get update && sudo apt-get install --yes libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
      - uses: actions/cache@v5
        with:
          path: build/cache
          key: polycop-${{ github.run_id }}
          restore-keys: polycop-
      # A mistake in what is not out yet must not hold back what is due today.
      - run: make check ARGS=--public
      - run: make all ARGS=--public
      - name: Publish
        if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
        env:
          GH_TOKEN: ${{ secrets.SITE_TOKEN }}
          SITE_REPOSITORY: ${{ vars.SITE_REPOSITORY }}
        run: |
          if [ -z "$GH_TOKEN" ] || [ -z "$SITE_REPOSITORY" ]; then
            echo "::error::Set SITE_TOKEN and SITE_REPOSITORY, as the top of .github/workflows/pages.yml says."
            exit 1
          fi
          gh auth setup-git
          .venv/bin/polycop publish "$GITHUB_SERVER_URL/$SITE_REPOSITORY"
      - name: Check what is private too
        if: github.event_name != 'schedule'
        run: make check
