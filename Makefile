# Each target makes the virtual environment and installs what it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-tools lint keywords develop

demo: $(VENV)/.demo
	$(BIN)/wordkin demo

test: develop
	PATH="$$PATH:$(abspath $(VENV))/firefox/bin" $(BIN)/pytest

test-tools: develop
	bash scripts/install_test_tools.sh $(VENV)

lint: develop node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# Only the page's linter and type checker need Node.
node_modules: package.json
	npm install --no-audit --no-fund
	@touch $@

keywords: develop
	$(BIN)/python scripts/write_keywords.py

develop: $(VENV)/.develop

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "wordkin needs Python 3.11 or later. Name one, as in: make demo PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.demo: EXTRAS := demo,plot,web
$(VENV)/.develop: EXTRAS := dev
$(VENV)/.demo $(VENV)/.develop: pyproject.toml | $(BIN)/pip
	@echo "Installing wordkin[$(EXTRAS)] into $(VENV). This takes a few minutes the first time."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$(EXTRAS)]"
	@$(BIN)/python -m compileall -q src
	@touch $@
