PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# More than the cores of a small machine, since many tests wait for a server.
PYTEST := $(BIN)/pytest --numprocesses=3 --dist=loadfile --no-loadscope-reorder

# Code is compiled when it is first imported. The tests start hundreds of processes, and each would do it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test quick check messages reference bench soak

run: $(VENV)/installed
	exec $(BIN)/python manage.py serve $(ARGS)

test: $(VENV)/installed-dev
	$(PYTEST) $(ARGS)

# The tests that start no server or browser.
quick: $(VENV)/installed-dev
	$(PYTEST) -m "not processes" $(ARGS)

bench: $(VENV)/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

soak: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks.soak $(ARGS)

check: $(VENV)/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	set -e; export KILLE_HOME="$$(mktemp -d)"; trap 'rm -rf "$$KILLE_HOME"' EXIT; \
	$(BIN)/mypy; \
	$(BIN)/lint-imports --no-logo; \
	$(BIN)/python manage.py makemigrations --check --dry-run; \
	$(BIN)/python manage.py spectacular --validate --fail-on-warn --file /dev/null

# After a change of words: bring the catalogues up to date, and compile them. It needs GNU gettext.
messages: $(VENV)/installed-dev
	set -e; export KILLE_HOME="$$(mktemp -d)"; trap 'rm -rf "$$KILLE_HOME"' EXIT; $(BIN)/python manage.py update_catalogues

# After a change of a command, setting, option, limit or route: write the manual's generated pages again.
reference: $(VENV)/installed-dev
	set -e; export KILLE_HOME="$$(mktemp -d)"; trap 'rm -rf "$$KILLE_HOME"' EXIT; $(BIN)/python manage.py update_reference

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --requirement $<
	touch $@

$(VENV)/installed-dev: requirements-dev.txt requirements-learning.txt requirements-parquet.txt $(VENV)/installed
	$(BIN)/python -m pip install --quiet --no-compile --requirement $<
	touch $@

$(VENV)/installed-bench: requirements-bench.txt $(VENV)/installed-dev
	$(BIN)/python -m pip install --quiet --no-compile --requirement $<
	touch $@
