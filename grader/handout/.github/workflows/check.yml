# Checks each push on the emulator, which needs no GPU. The run is green at full marks.
name: Check the labs

on: [push, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    defaults:
      run:
        shell: bash # with pipefail
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /home/runner/.local/bin/micromamba
      - uses: actions/cache@v4
        with:
          path: ~/.cache/warplab/tool*
          key: tools-${{ hashFiles('environment*.yml') }}
      - name: Build the grader
        run: ./warplab --version
      - name: Check
        run: ./warplab check --backend emulator --html report.html | tee report.txt
      - name: Summarize
        if: ${{ !cancelled() && hashFiles('report.txt') != '' }}
        run: sed 's/^/    /' report.txt >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.html
