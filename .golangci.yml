version: "2"
run:
  build-tags: [oracle, slurm]
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - exhaustive
    - gochecknoinits
    - gocritic
    - lll
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      # Closing what was only read cannot lose anything; writers' errors are joined by hand.
      exclude-functions: ["(io.Closer).Close", "(io.ReadCloser).Close", "(*os.File).Close", "os.RemoveAll",
        "(*github.com/satchel/satchel/encode/format.Source).Close"]
    lll:
      line-length: 120
    exhaustive:
      default-signifies-exhaustive: true
    gocritic:
      disabled-checks: [appendAssign]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/satchel/satchel]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
