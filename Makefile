PYTHON ?= python3
PROFILE ?= standard
# In an environment that already has the packages (conda): make test BIN="$CONDA_PREFIX/bin"
BIN ?= .venv/bin
ifeq ($(BIN),.venv/bin)
READY := .venv/.ready
endif

# These need no browser and no cluster, and compile little.
FAST := book edition engine/test_custom.py engine/test_fresh.py evolving/test_theorems.py logs \
	notebook races studies decaying/test_theory.py decaying/test_world.py test_*.py

.PHONY: help install report check test lint lab sync bench results lock
.DEFAULT_GOAL := help

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z]+:.*## /{printf "make %-8s %s\n", $$1, $$2}' Makefile

install: $(READY) ## Create .venv from the pinned versions

.venv/.ready: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet uv
	.venv/bin/uv pip install --quiet --compile-bytecode --python .venv/bin/python -r requirements.txt -e .
	@touch $@

report: $(READY) ## Build report/html (PROFILE=quick|standard|paper, ARGS='-p runs 50')
	$(BIN)/driftbandits report --profile $(PROFILE) $(ARGS)

check: lint ## Run the linters and the fast tests, in about a minute
	$(BIN)/python -m pytest -q -n 2 --dist worksteal $(addprefix tests/,$(FAST))

test: $(READY) ## Run the tests, the check of the pairs, and nbval with no cached results
	$(BIN)/python -m pytest -q -n 2 --dist worksteal tests
	DRIFTBANDITS_CACHE=off TQDM_DISABLE=1 $(BIN)/python -m pytest -q -n 2 --dist loadscope --nbval --nbval-current-env notebooks/*.ipynb

lint: $(READY) ## Run ruff on all code and notebooks, and mypy and import-linter on src/
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

lab: $(READY) ## Open the chapters in JupyterLab
	@test -x $(BIN)/jupyter-lab || $(BIN)/uv pip install --quiet --python $(BIN)/python -c requirements.txt -e '.[lab]'
	$(BIN)/jupyter-lab notebooks

sync: $(READY) ## Rewrite each .ipynb and its outputs from its .py (CHAPTERS='a b' for some)
	$(BIN)/python -m driftbandits.review.pairs $(CHAPTERS)

bench: $(READY) ## Measure the speed and memory targets; fail on a regression
	-@$(BIN)/uv pip install --quiet --python $(BIN)/python -c requirements.txt -e '.[bench]'
	$(BIN)/python tests/benchmarks/speed.py $(ARGS)

results: $(READY) ## Recompute the long runs in report/results (STUDIES='figure4' for some)
ifneq ($(if $(STUDIES),$(filter-out seeds claims,$(STUDIES)),all),)
	$(BIN)/python -m driftbandits.studies.protocols $(filter-out seeds claims,$(STUDIES))
endif
ifneq ($(filter seeds,$(or $(STUDIES),seeds)),)
	$(BIN)/python -m driftbandits.review.seeds $(CHAPTERS)
endif
ifneq ($(filter claims,$(or $(STUDIES),claims)),)
	$(BIN)/python -m driftbandits.review.publish_claims $(CHAPTERS)
endif

lock: $(READY) ## Pin the newest versions in requirements.txt
	$(BIN)/uv pip compile --quiet --upgrade --universal --python-version 3.11 --no-header --no-annotate --extra dev --extra cluster pyproject.toml -o requirements.txt
