PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PARALLEL ?= -n auto --maxprocesses 8 --dist worksteal
INSTALLED := $(VENV)/.installed

# Without its own cached bytecode, each pytest that a test starts would rewrite the whole package.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: check test lowest lint install bytecode

check: bytecode  ## check every result in theorems/ and write report.html
	$(BIN)/python -m pytest checks/ $(PARALLEL) --proof-report report.html

test: bytecode  ## test the software itself
	$(BIN)/python -m pytest tests/ $(PARALLEL)

lowest:  ## run the tests and the library at the lowest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear build/lowest
	build/lowest/bin/pip install --quiet --editable '.[dev]' $$(grep -oE '[a-z0-9-]+>=[0-9.]+' pyproject.toml | sed 's/>=/==/')
	build/lowest/bin/python -m pytest tests/ checks/ $(PARALLEL)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p regretless

install: $(INSTALLED)

bytecode: $(INSTALLED)  ## as pip would, so that the workers do not all compile the package at once
	@$(BIN)/python -m compileall -q regretless numeric report theorems

$(INSTALLED): pyproject.toml setup.py
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "regretless needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
