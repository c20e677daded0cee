# CONTRIBUTING.md says what each target is for. ARGS is passed on to the command.
PYTHON ?= python3
TEST_JOBS ?= 3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
PIN := --quiet --universal --python-version 3.11 --no-header --no-annotate
PYTEST := $(BIN)/pytest --numprocesses $(TEST_JOBS) --dist loadscope
SITE := tests/web
GAMES := tests/plugins
CONTESTS := tests/contests
FAILURES := tests/faults tests/compatibility
HOSTING := tests/hosting
TRAINING := tests/training
API_CHECK := scripts/api_compatibility
BASELINES := $(wildcard openapi/v1-baseline*.json.gz)

.PHONY: serve install
serve: install
	@exec $(BIN)/pencilpit serve $(ARGS)

install: .venv/installed

.PHONY: test lint test-site test-games test-contests test-failures test-typescript test-reach test-install test-cluster api-check
test: .venv/installed-test
	@$(BIN)/python -m compileall -q server plugins clients/python
	$(PYTEST) $(addprefix --ignore=,$(SITE) $(GAMES) $(CONTESTS) $(FAILURES) $(HOSTING) $(TRAINING)) $(ARGS)

test-site: .venv/installed-test
	$(PYTEST) $(SITE) $(ARGS)

test-games: .venv/installed-test
	$(PYTEST) $(GAMES) $(ARGS)

test-contests: .venv/installed-test
	$(PYTEST) $(CONTESTS) $(ARGS)

test-failures: .venv/installed-test
	$(PYTEST) $(FAILURES) $(ARGS)

.PHONY: test-training
test-training: .venv/installed-test
	$(PYTEST) $(TRAINING) $(ARGS)

.PHONY: test-hosting
test-hosting: .venv/installed-test
	$(PYTEST) $(HOSTING) $(ARGS)

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-typescript: .venv/installed-test typescript
	$(BIN)/pytest tests/typescript/test_typescript.py $(ARGS)

test-reach: .venv/installed-test typescript build/generator/installed
	$(PYTEST) $(wildcard tests/reach/test_*.py) $(ARGS)

test-install: .venv/installed-test
	$(BIN)/pytest tests/install/test_install.py $(ARGS)

test-cluster: .venv/installed-test
	$(PYTEST) tests/api --cluster $(ARGS)

api-check: $(API_CHECK)/node_modules
	node --test --test-reporter=dot $(API_CHECK)/check.test.js
	node $(API_CHECK)/check.js

.PHONY: typescript
typescript: clients/typescript/node_modules
	cd clients/typescript && npm run --silent build

.PHONY: fuzz faults soak bench
fuzz: .venv/installed-test
	$(BIN)/python -m tests.api.fuzz $(ARGS)

faults: .venv/installed-test
	$(BIN)/python -m tests.faults.harness $(ARGS)

soak: .venv/installed-test
	$(BIN)/python -m benchmarks.soak $(ARGS)

bench: .venv/installed-test benchmarks/speed/node/node_modules
	@$(BIN)/python -m benchmarks.speed $(ARGS)

.PHONY: openapi playthroughs pin books api-baseline sample-data
openapi: install
	$(BIN)/python -m pencilpit.api.openapi.document > openapi/v1.json

playthroughs: install
	$(BIN)/python -m tests.plugins.playthroughs

pin: .venv/installed-test
	$(BIN)/uv pip compile pyproject.toml $(PIN) -o requirements.txt
	$(BIN)/uv pip compile --group test -c requirements.txt $(PIN) -o requirements-test.txt
	$(BIN)/uv pip compile --group generator $(PIN) -o requirements-generator.txt

books:
	mkdir -p build
	$(CXX) -std=c++20 -O3 -o build/search_book scripts/search_book.cpp
	build/search_book ROYGBP 4 repeats 5 > build/book.txt
	mv build/book.txt plugins/pencilpit_games/mastermind/
	build/search_book 0123456789 4 distinct 7 > build/book.txt
	mv build/book.txt plugins/pencilpit_games/bulls_and_cows/

api-baseline: openapi
	gzip -9 < openapi/v1.json > openapi/v1-baseline-$(words $(BASELINES) next).json.gz

sample-data: .venv/installed-test
	$(BIN)/python -m tests.compatibility.make_sample

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pencilpit needs Python 3.11 or newer: try make PYTHON=python3.11")'
	@echo "Installing pencilpit into .venv" >&2
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(PIP) install -r requirements.txt -e .
	@touch $@

.venv/installed-test: .venv/installed requirements-test.txt
	@$(PIP) install -r requirements-test.txt
	@touch $@

build/generator/installed: requirements-generator.txt
	@$(PYTHON) -m venv $(@D)
	@$(@D)/bin/python -m pip --quiet --disable-pip-version-check install -r $<
	@touch $@

%/node_modules: %/package-lock.json
	@cd $(@D) && npm ci --silent --no-audit --no-fund >&2
	@touch $@
