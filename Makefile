PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder

# The tests start hundreds of processes, and each would compile all the code again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test quick check bench

run: .venv/installed
	exec $(BIN)/python manage.py serve $(ARGS)

test: .venv/installed-dev
	$(PYTEST) $(ARGS)

# The tests that start no server or browser.
quick: .venv/installed-dev
	$(PYTEST) -m "not processes" $(ARGS)

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

check: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	set -e; export KILLE_HOME="$$(mktemp -d)"; trap 'rm -rf "$$KILLE_HOME"' EXIT; \
	$(BIN)/mypy; \
	$(BIN)/lint-imports --no-logo; \
	$(BIN)/python manage.py makemigrations --check --dry-run; \
	$(BIN)/python manage.py spectacular --validate --fail-on-warn --file /dev/null

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --requirement $<
	touch $@

.venv/installed-dev: requirements-dev.txt requirements-learning.txt requirements-parquet.txt .venv/installed
	$(BIN)/python -m pip install --quiet --requirement $<
	touch $@

.venv/installed-bench: requirements-bench.txt .venv/installed-dev
	$(BIN)/python -m pip install --quiet --requirement $<
	touch $@
