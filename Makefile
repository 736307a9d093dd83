VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD    = -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
PLATFORMS = linux/amd64 linux/arm64 darwin/arm64 windows/amd64

# Programs from conda-forge are installed here on first use.
TOOLS ?= .cache/tools
CONDA  = micromamba create --yes --quiet --override-channels --channel conda-forge --prefix
LINT   = $(abspath $(TOOLS))/lint/bin/golangci-lint
PEERS  = $(abspath $(TOOLS))/peers/bin/duckdb
SPARK  = $(abspath $(TOOLS))/spark/bin/spark-submit

# The benchmark: ONLY is a regexp over names like core-csv/q1.csv; WHO=ours times groupby against saved figures.
ONLY    ?=
RUNS    ?= 5
ROWS    ?= 10000000
WHO     ?= all
DATA    ?= .cache/data
RESULTS ?= docs/results

FUZZTIME ?= 10s

.PHONY: build install test test-race test-purego test-arm64 test-spark test-duckdb fuzz lint dist bench bench-tools clean

build:
	CGO_ENABLED=0 go build $(BUILD) -o bin/ ./cmd/groupby

install:
	CGO_ENABLED=0 go install $(BUILD) ./cmd/groupby

test:
	go test ./...

test-race:
	go test -race -timeout 30m ./...

test-purego:
	go test -tags purego ./...

# Needs qemu-aarch64 (Debian: qemu-user). The black-box tests start the binary through GROUPBY_TEST_EXEC.
test-arm64:
	GOARCH=arm64 CGO_ENABLED=0 GROUPBY_TEST_EXEC=qemu-aarch64 go test -exec qemu-aarch64 -short -timeout 30m ./...

test-spark: $(SPARK)
	PATH="$(dir $(SPARK)):$$PATH" go test -tags spark -count 1 -timeout 20m ./internal/spark/...

# Random queries beside DuckDB, and the benchmark's own tests. Needs a C compiler.
test-duckdb:
	go -C bench test -count 1 ./...

fuzz:
	@set -e; for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			echo "$$package $$target"; go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done

lint: $(LINT)
	@files=$$(gofmt -l cmd internal bench); test -z "$$files" || { echo "not formatted:" $$files; exit 1; }
	go mod tidy -diff
	go -C bench mod tidy -diff
	go vet -tags spark,man ./...
	go -C bench vet ./...
	$(LINT) run ./...
	cd bench && $(LINT) run ./...

dist: build
	rm -rf dist
	mkdir -p dist/common/man dist/common/completions dist/common/testdata
	go run $(BUILD) -tags man ./cmd/groupby man dist/common/man
	bin/groupby completion bash >dist/common/completions/groupby.bash
	bin/groupby completion zsh >dist/common/completions/_groupby
	bin/groupby completion fish >dist/common/completions/groupby.fish
	bin/groupby completion powershell >dist/common/completions/groupby.ps1
	cp -R README.md CHANGELOG.md docs dist/common
	cp -R testdata/cookbook dist/common/testdata
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=groupby-$(VERSION)-$$os-$$arch; \
		cp -R dist/common dist/$$name; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build $(BUILD) -o dist/$$name/ ./cmd/groupby; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	rm -r dist/common

bench: build bench-tools $(PEERS) $(SPARK)
	CGO_ENABLED=0 go build $(BUILD) -tags purego -o bin/groupby-purego ./cmd/groupby
	bin/race -tools '$(TOOLS)' -data '$(DATA)' -results '$(RESULTS)' -only '$(value ONLY)' -runs $(RUNS) -rows $(ROWS) -who $(WHO)

bench-tools:
	go -C bench build -o ../bin/ ./race ./meter ./duck ./inflate

clean:
	rm -rf bin dist

$(LINT):
	$(CONDA) $(abspath $(TOOLS))/lint golangci-lint=2.12.2

$(PEERS):
	$(CONDA) $(abspath $(TOOLS))/peers python=3.12 polars pyarrow numpy duckdb-cli

$(SPARK):
	$(CONDA) $(abspath $(TOOLS))/spark pyspark=4.1.2 openjdk=17
