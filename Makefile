PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# Every worker process imports the package; without cached bytecode that takes three times as long.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow lint

run: .venv/has-workbench
	$(BIN)/workbench check

test: .venv/has-test-tools
	$(BIN)/python -m pytest -n 2 -m 'not slow'

test-slow: .venv/has-test-tools
	$(BIN)/python -m pytest -n 2 -m slow

lint: .venv/has-lint-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/has-workbench: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	  { echo "Python 3.11 or newer is needed. Name one, as in: make PYTHON=python3.12" >&2; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --editable '.[live]'
	@touch $@

.venv/has-%-tools: .venv/has-workbench
	$(INSTALL) --editable '.[$*]'
	@touch $@
