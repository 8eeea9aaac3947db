# Checked with actionlint. It has not yet run on GitHub.
name: Test and publish
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm # .ci/run installs Debian's browsers and npm, as root
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - if: github.event_name == 'push'
        run: make report && test -s report/html/_static/python.js # not without its playgrounds
      - if: github.event_name == 'push'
        uses: actions/upload-pages-artifact@v3
        with:
          path: report/html

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
