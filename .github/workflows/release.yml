name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  distributions:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: bash .ci/run
      - run: uv build --all-packages
      - uses: actions/upload-artifact@v4
        with:
          name: distributions
          path: dist/kundun*

  windows:
    runs-on: windows-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: uv sync --locked --no-dev --no-editable --extra all --extra desktop
      - run: uv pip install pyinstaller
      - run: uv run --no-sync pyinstaller .build/kundun.spec
      - name: Check that the frozen program finds its plugins and scans
        run: |
          dist/kundun/kundun.exe scan
          dist/kundun/kundun.exe doctor
          dist/kundun/kundun.exe read Indexer.refresh
      - run: choco install innosetup --yes --no-progress
      - run: iscc "/DVersion=$($env:GITHUB_REF_NAME.TrimStart('v'))" .build\installer.iss
        shell: pwsh
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/*-setup.exe

  publish:
    needs: [distributions, windows]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
