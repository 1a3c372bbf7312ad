PYTHON ?= python3
BIN := .venv/bin
SERVE_FLAGS := $(if $(filter-out 0,$(LAN)),--lan) $(if $(PORT),--port $(PORT))
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# More workers than a small machine has cores, since browser and fault tests spend time waiting.
PYTEST := $(BIN)/pytest -n 4 --dist worksteal

.PHONY: run demo test test-slow check messages bench soak

run: .venv/installed
	@$(BIN)/hooligan serve $(SERVE_FLAGS)

demo: .venv/installed
	@$(BIN)/hooligan demo $(SERVE_FLAGS)

test: .venv/installed-dev
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: .venv/installed-dev
	$(PYTEST) -m slow $(ARGS)

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

messages: .venv/installed-dev
	$(BIN)/python -m tests.support.catalogues

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

soak: .venv/installed-dev
	$(BIN)/python -m tests.faults.simulation --seeds 5 --steps 3000
	$(BIN)/python -m tests.faults.soak $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("Hooligan Bank needs Python 3.11 or later." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Hooligan Bank into .venv ..."
	@$(INSTALL) -e .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Hooligan Bank and its test tools into .venv ..."
	@$(INSTALL) -e '.[dev]'
	@touch $@ .venv/installed
