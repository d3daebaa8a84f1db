# Each target creates .venv and installs what it lacks. ARGS reaches the target's main command:
#   make build ARGS="--lang fr"     make test ARGS="-k ridge"     make bench ARGS="--no-quarto"

PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
VENDOR := generator/polycop/vendor/stamp

# Without bytecode, every import takes twice as long.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: build all serve check test bench lock
.NOTPARALLEL:

build: .venv/has-pango
	$(BIN)/polycop build $(ARGS)

all: .venv/has-pango
	$(BIN)/polycop build --format html --format pdf --format book --format slides --format notebook $(ARGS)

serve: .venv/has-polycop
	$(BIN)/polycop serve $(ARGS)

check: .venv/has-pango
	$(BIN)/polycop check $(ARGS)

test: .venv/has-pango .venv/has-dev-tools tests/node_modules/stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(DENO) lint --quiet
	$(DENO) fmt --check --quiet
	$(DENO) check --quiet --no-lock --no-npm --no-remote --node-modules-dir=none
	$(BIN)/pytest -n auto $(ARGS)

bench: .venv/has-pango .venv/has-dev-tools
	$(BIN)/python -m tests.benchmarks $(ARGS)

# Keeps the pins that still fit pyproject.toml; ARGS=--upgrade moves them all.
lock: | .venv/has-dev-tools
	$(LOCK) --output-file requirements.txt $(ARGS)
	$(LOCK) --extra dev --constraints requirements.txt --output-file requirements-dev.txt $(ARGS)
	cd tests && ../$(BIN)/deno install --quiet --frozen=false

.venv/created:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Polycop needs Python 3.11 or later. Name one: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	@touch $@

.venv/has-polycop: .venv/created requirements.txt pyproject.toml hatch_build.py package.json deno.lock $(VENDOR)
	$(PIP) --requirement requirements.txt
	$(PIP) --no-deps --editable .
	$(BIN)/python -m compileall -q generator/polycop
	@touch $@

# Installing Polycop fills vendor/, so a missing one calls for a new install.
$(VENDOR):

.venv/has-dev-tools: requirements-dev.txt | .venv/has-polycop
	$(PIP) --requirement requirements-dev.txt
	@touch $@

tests/node_modules/stamp: tests/package.json tests/deno.lock | .venv/has-dev-tools
	cd tests && DENO_TLS_CA_STORE=mozilla,system DENO_NO_UPDATE_CHECK=1 ../$(BIN)/deno install --quiet --frozen
	@touch $@

# Only PDFs need Pango, so its absence stops nothing here.
.venv/has-pango: .venv/has-polycop
	@if $(BIN)/python -c 'import weasyprint' >/dev/null 2>&1; then touch $@; else \
	  echo 'PDFs need the Pango library, which did not load. Install it with:'; \
	  if command -v brew >/dev/null; then echo '  brew install pango'; \
	  elif command -v dnf >/dev/null; then echo '  sudo dnf install pango'; \
	  elif command -v pacman >/dev/null; then echo '  sudo pacman -S pango'; \
	  else echo '  sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0'; fi; \
	fi >&2
