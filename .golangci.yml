version: "2"
run:
  build-tags: [spark, man]
linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [revive]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
