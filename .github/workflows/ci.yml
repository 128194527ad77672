name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
        with:
          path: catsgame
      - name: Fetch Discord's OpenAPI description
        uses: actions/checkout@v4
        with:
          repository: discord/discord-api-spec
          path: discord-api-spec
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: catsgame/constraints.txt
      - run: bash catsgame/.ci/run
        env:
          DISCORD_OPENAPI: ${{ github.workspace }}/discord-api-spec/specs/openapi.json
