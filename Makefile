# Each target sets up .venv for itself, at the versions in constraints.txt.

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --prefer-binary -c constraints.txt

.PHONY: demo test test-windows lint system-packages

demo: .venv/.gestrel
	$(BIN)/gestrel demo

test: system-packages .venv/.dev
	$(BIN)/pytest -n 2 --dist loadfile $(PYTEST_OPTIONS)

test-windows: | $(BIN)/pip
	PIP="$(BIN)/python -m pip" scripts/test_windows.sh $(PYTEST_OPTIONS)

system-packages:
	@scripts/install_system_packages.sh || echo "Tests that need a missing package will be skipped."

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Gestrel needs Python 3.11 or later. Name one: make PYTHON=python3.12 $(MAKECMDGOALS)")'
	$(PYTHON) -m venv .venv

.venv/.gestrel: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e '.[dev]'
	@touch $@ .venv/.gestrel
