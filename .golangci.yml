version: "2"
run:
  build-tags: [sqlite_fts5]
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, revive, rowserrcheck, unconvert, unparam, usetesting, wastedassign]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
