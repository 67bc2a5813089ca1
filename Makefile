# Each target sets up what it needs in .venv. Options: make run ARGS="--port 9000", make test ARGS=tests/api

PYTHON ?= $(shell for name in python$$(cat .python-version) python3 python3.15 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 14))' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --quiet --constraint constraints.txt --editable

.PHONY: run test lint benchmark browser constraints

run: .venv/installed
	$(BIN)/somalab serve $(ARGS)

test: .venv/installed-dev browser
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed-benchmark
	$(BIN)/python -m benchmarks $(ARGS)

browser: .venv/installed-dev
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| $(BIN)/playwright install chromium \
		|| echo "WARNING: no Chromium could be found or installed, so the browser tests cannot run." >&2

# Needs uv. Keeps the pins that still fit; ARGS=--upgrade moves them all.
constraints:
	uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.14 --fork-strategy fewest \
		--no-header --no-annotate --output-file constraints.txt $(ARGS)

$(BIN)/pip:
	$(if $(PYTHON),,$(error Soma Lab needs Python 3.14 or newer. Install it, or name it: make PYTHON=/path/to/python))
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Soma Lab in .venv ..."
	$(INSTALL) .
	@touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Soma Lab and its $* tools in .venv ..."
	$(INSTALL) '.[$*]'
	@touch $@
