# Publishes the static site. In the repository's settings, under Pages, set Source to "GitHub Actions".
name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Build, with studies/ and each folder in it as a topic of the gallery
        run: |
          shopt -s nullglob
          own=()
          if [ -d studies ]; then own+=(--studies studies); fi
          for folder in studies/*/; do own+=(--studies "$folder"); done
          python3 tasks.py site "$RUNNER_TEMP/site" "${own[@]}"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/site
      - id: deployment
        uses: actions/deploy-pages@v4
