# Each target installs what it needs on Debian. Tools are kept in TOOLS.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/sluice-tools
LINT_VERSION := v2.12.2
LINT := $(TOOLS)/golangci-lint-$(LINT_VERSION)/golangci-lint
PYTHON := $(TOOLS)/python/bin/python
NFPM_VERSION := v2.46.3
NFPM := $(TOOLS)/nfpm-$(NFPM_VERSION)/nfpm
EXAMPLE := build/examples/regional-summary

WINDOW_PACKAGES := ca-certificates gcc libc6-dev pkg-config libgl1-mesa-dev libgl1-mesa-dri xorg-dev libxkbcommon-dev libwayland-dev fonts-wqy-microhei
TEST_PACKAGES := libreoffice-calc-nogui xvfb xdotool imagemagick openbox x11-utils zip libxml2-utils strace util-linux

.PHONY: run test test-services test-spark test-opinion test-endurance test-faults test-limits test-race fuzz bench-spark build headless lint bench bench-kinds bench-memory bench-database reference screenshots python window-packages

ifneq ($(DISPLAY)$(WAYLAND_DISPLAY),)
run: build
	./sluice examples build/examples
	./sluice $(EXAMPLE)/regional.flow
else
run: headless
	build/sluice-headless examples build/examples
	build/sluice-headless run $(EXAMPLE)/regional.flow
	@cat $(EXAMPLE)/regional_approved_totals.csv
endif

test: export SLUICE_PYTHON := $(PYTHON)
test: window-packages python
	@.ci/packages $(TEST_PACKAGES)
	go test -timeout 20m ./...

# The tests that need a server, against real ones.
test-services:
	.ci/services go test -count 1 -timeout 15m ./dataflow/connect/... ./dataflow/component ./dataflow/cli -run 'TestServer'

# The same cases on Spark and on this machine. ARGS=-short is the quick part.
test-spark:
	@.ci/packages procps util-linux
	TOOLS=$(TOOLS) .ci/spark go test -count 1 -timeout 60m -p 1 ./dataflow/connect/spark ./dataflow/component ./dataflow/cli -run 'TestSpark' $(ARGS)

# Random flows against DuckDB. For example: make test-opinion ARGS="--flows 300"
test-opinion: headless python
	$(PYTHON) bench/second_opinion.py build/sluice-headless $(ARGS)

# Each fuzz target in turn, on one core. ONLY is a part of the lines, of package and name, to run.
FUZZTIME ?= 10m
fuzz:
	grep -ro --include='*_test.go' '^func Fuzz\w*' dataflow | sed 's|/[^/]*:func||' | grep -e '$(ONLY)' | while read -r package name; do \
		go test ./$$package -run none -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 50x -parallel 1 || exit; \
	done

test-endurance: window-packages
	@.ci/packages $(TEST_PACKAGES)
	go test ./ui -count 1 -timeout 2h -v -run 'TestRandomGestures|TestPreviewsLeakNothing' -gestures 10000 -previews 1h

# 1,000 kills of a run and of a save, and every kind of call on files failed in turn.
test-faults:
	@.ci/packages strace util-linux
	CGO_ENABLED=0 go test -count 1 -timeout 60m -v ./dataflow/cli -run 'TestKills|TestFaults' -long

# An input past each limit, under caps on memory and time, and ten times the input in awkward shapes.
test-limits:
	@.ci/packages util-linux
	CGO_ENABLED=0 go test -count 1 -timeout 60m -v ./dataflow/cli -run 'TestLimits|TestGrowth' -long

test-race: window-packages
	go test -race -short -timeout 20m ./dataflow/engine ./dataflow/job ./dataflow/staged ./dataflow/keyed ./dataflow/format/... ./preview

build: window-packages
	go build -buildvcs=auto -o sluice .

headless:
	@.ci/packages ca-certificates
	CGO_ENABLED=0 go build -buildvcs=auto -tags headless -o build/sluice-headless .

# See docs/install.md.
.PHONY: install uninstall package package-deb package-windows-designer
PREFIX ?= $(HOME)/.local
export PREFIX DESTDIR

install: build
	@.ci/packages shared-mime-info desktop-file-utils
	packaging/prefix install

uninstall:
	packaging/prefix uninstall

package: package-deb package-linux-amd64 package-windows-amd64 package-darwin-arm64 package-windows-designer

package-deb: build $(NFPM)
	@.ci/packages dpkg-dev
	packaging/deb $(NFPM)

package-windows-designer: headless
	@.ci/packages zip gcc-mingw-w64-x86-64-win32
	packaging/archive designer windows-amd64

# The headless program for a system as Go names it, such as package-linux-arm64.
package-%: headless
	@.ci/packages zip
	packaging/archive headless $*

# The linter's cache holds absolute paths, so each checkout has its own.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/build/lint-cache
lint: window-packages $(LINT) python
	go vet ./...
	CGO_ENABLED=0 go vet -tags headless .
	$(LINT) run ./...
	$(PYTHON) -m pip install --quiet ruff==0.17.8 mypy==2.5.0
	cd bench && $(PYTHON) -m ruff check . && $(PYTHON) -m mypy .

# For example: make bench ARGS="regional cleanse --scale 0.1 --seed 7"
bench: headless python
	@.ci/packages time
	$(PYTHON) bench/compare.py --sluice build/sluice-headless $(ARGS)

bench-memory: headless python
	@.ci/packages time
	$(PYTHON) bench/memory.py build/sluice-headless $(ARGS)

bench-kinds: headless window-packages
	@.ci/packages time python3
	go test -c -o build/ui.test ./ui
	python3 bench/kinds.py --sluice build/sluice-headless --window build/ui.test $(ARGS)

bench-database: headless python
	@.ci/packages time
	SERVICES=postgres .ci/services $(PYTHON) bench/database.py build/sluice-headless $(ARGS)

bench-spark: headless python
	@.ci/packages time util-linux
	$(PYTHON) -m pip install --quiet pyspark-client==4.1.2
	TOOLS=$(TOOLS) .ci/spark $(PYTHON) bench/spark.py build/sluice-headless $(ARGS)

reference:
	go test ./dataflow/reference -update
	go test ./dataflow/connect/spark -run TestTheListOfGaps -update

# The pictures in docs/images, from the real window.
screenshots: window-packages
	@.ci/packages $(TEST_PACKAGES)
	go test ./ui -count 1 -run 'TestTheFirstLook|TestTheFourFaults' -pictures

window-packages:
	@.ci/packages $(WINDOW_PACKAGES)

python:
	@.ci/packages python3 python3-venv
	@test -x $(PYTHON) || python3 -m venv $(TOOLS)/python
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --upgrade -r bench/requirements.txt

$(NFPM):
	GOBIN=$(dir $@) go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)

$(LINT):
	GOBIN=$(dir $@) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
