PYTHON_VERSION := $(file < .python-version)
PYTHON ?= python$(PYTHON_VERSION)
ENGINE ?= local
EXTRAS ?= airflow
BIN := .venv/bin
comma := ,
export PYTHON

.PHONY: help install demo airflow check lint test bench cluster cluster-down requirements

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /make \1\t/p' Makefile | expand -t 20

# Named by version, so that a change to .python-version recreates the environment.
.venv/python-$(PYTHON_VERSION):
	@$(PYTHON) -V 2>/dev/null | grep -qF 'Python $(PYTHON_VERSION).' || { echo >&2 \
	  '$(PYTHON) is not Python $(PYTHON_VERSION), which Airflow requires: run `uv python install $(PYTHON_VERSION)` or `pyenv install $(PYTHON_VERSION)`, or pass PYTHON=/path/to/python'; exit 1; }
	@$(BIN)/python -V 2>/dev/null | grep -qF 'Python $(PYTHON_VERSION).' || $(PYTHON) -m venv --clear .venv
	@touch $@

.venv/installed-%: pyproject.toml requirements.txt .venv/python-$(PYTHON_VERSION)
	$(BIN)/pip install --quiet --disable-pip-version-check -c requirements.txt -e '.[$*]'
	@$(BIN)/python -m compileall -q src
	@touch $@

install: .venv/installed-$(EXTRAS) ## Install into .venv at the pinned versions; EXTRAS=airflow,hadoop

demo: ## Run the DAG on the sample and print keywords; ENGINE=hadoop for HDFS, YARN and Hive
ifeq ($(ENGINE),hadoop)
	@scripts/system-packages hadoop
	@$(MAKE) -s install EXTRAS=airflow,hadoop
else
	@$(MAKE) -s install EXTRAS=airflow
endif
	@$(BIN)/python scripts/demo.py $(ENGINE)

airflow: .venv/installed-airflow ## Start Airflow's UI and scheduler on loopback, until Ctrl-C
	@exec $(BIN)/python scripts/airflow_dev.py serve

lint: .venv/installed-airflow$(comma)hadoop-cli$(comma)dev
	$(BIN)/ruff check . docker/check
	$(BIN)/ruff format --check . docker/check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

check: lint ## The quick loop: lint, types and the tests that need no server
	$(BIN)/pytest -q -m 'not cluster and not server'

test: ## Every test. As root, it installs the system packages that they need
	@scripts/system-packages hadoop browser postgres compose interpreters || [ -z "$$CI" ]
	@$(MAKE) -s lint
	@if scripts/system-packages hadoop 2>/dev/null; then $(MAKE) -s install EXTRAS=hadoop,postgres; fi
	$(BIN)/pytest -q --durations=10

bench: .venv/installed-dev ## Time hotwords beside its peers; CORPUS=FILE, and see docs/performance.md
	$(BIN)/python -m benchmarks $(CORPUS) $(BENCH)

cluster: ## Start HDFS, YARN and HiveServer2; then `. .cluster/env`
	@scripts/system-packages hadoop
	@cluster/cluster up

cluster-down: ## Stop them
	@cluster/cluster down

requirements: ## Pin the latest releases in requirements.txt; needs uv
	uv pip compile pyproject.toml --all-extras --universal --upgrade --python-version $(PYTHON_VERSION) \
	  --no-annotate --custom-compile-command 'make requirements' --quiet -o requirements.txt
