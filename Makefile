PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALLED := .venv/installed
ALL_INSTALLED := .venv/all-installed

.PHONY: run test lint docs golden check-install install

run: $(INSTALLED)
	$(BIN)/python -m simulator generate --category finance --n 100

# Many tests start a command, which would compile the code anew wherever Python is told to write no bytecode.
test: $(INSTALLED)
	$(BIN)/python -m compileall -q toolkits scenarios simulator judge
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadgroup

lint: $(ALL_INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/python -m tests.support.catalogue

golden: $(INSTALLED)
	WRITE_GOLDEN=1 $(BIN)/python -m pytest --quiet tests/test_golden.py

check-install: $(INSTALLED)
	$(BIN)/python tests/installed/check.py

install: $(ALL_INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[test,parquet]'
	touch $@

$(ALL_INSTALLED): $(INSTALLED)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev,inspect,mcp,postgres,ray]'
	touch $@
