name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # Ubuntu ships Chromium only as a snap, and the runner has Chrome already.
      BENCHWORK_CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v5
        with:
          # pnpm clones this checkout to test the install from a git URL.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - uses: actions/cache@v4
        with:
          path: ~/.cache/benchwork
          key: tools-${{ hashFiles('.ci/tools', '.ci/model/*') }}
      # Ubuntu forbids the user namespaces that bubblewrap needs.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
