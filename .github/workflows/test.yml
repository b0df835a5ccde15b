name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # scripts/fetch-kokkos takes its Kokkos from this distribution.
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: scripts/test --parallel "$(nproc)"
        env:
          RIDGELINE_WERROR: "ON"
