# Each target sets up what it needs, and skips that next time. `make help` lists them.

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help setup run dev test test-quick test-install test-releases test-browsers lint format types lock wheel clean
.PHONY: test-long test-chromium chaos
.PHONY: bench profile scale strength train cluster dashboards
.PHONY: check-deploy check-image check-pods manifests
.PHONY: web web-packages programs compiled

BIN := .venv/bin
RUNTIME := .venv/.runtime-installed
DEVELOPMENT := .venv/.development-installed
PIP := $(BIN)/python -m pip --disable-pip-version-check
NPM := npm --prefix web run --silent
BIOME_PEERS := cd benchmarks/peers/node && ../../../web/node_modules/.bin/biome check
# Debian keeps nats-server in /usr/sbin.
# NumPy's threads would spin in each of the tests' many processes.
PYTEST := OPENBLAS_NUM_THREADS=1 PATH="$(CURDIR)/.tools/bin:$$PATH:/usr/sbin" $(BIN)/python -m pytest
LONG_TESTS := tests/resilience tests/simulation tests/monitoring tests/benchmarks
LOCK := .tools/uv/bin/uv pip compile pyproject.toml --quiet --universal --generate-hashes \
	--python-version 3.11 --custom-compile-command "make lock"

# Some shells export HOST as the computer's name, which must not open the server to the network.
ifeq ($(origin HOST),environment)
HOST := $(filter 0.0.0.0 ::,$(HOST))
endif
ADDRESS := $(if $(HOST),--host $(HOST)) $(if $(PORT),--port $(PORT))
WORKERS ?= 3
BASES ?= stand-in

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

setup: $(DEVELOPMENT) web-packages web programs ## Install all that development and the tests need

run: $(RUNTIME) web ## Serve the game (HOST=0.0.0.0 lets friends in; PORT=8080)
	@exec $(BIN)/fleetfire serve $(ADDRESS)

dev: $(DEVELOPMENT) web-packages ## Serve it with live reload of Python and the web app
	@exec $(BIN)/python scripts/dev.py $(ADDRESS)

cluster: $(RUNTIME) web ## Run NATS, nginx, two of each service and Prometheus (PORT, PROMETHEUS_PORT)
	@$(BIN)/python scripts/programs.py nats-server nginx prometheus
	@exec $(BIN)/python -m scripts.cluster $(if $(PORT),--port $(PORT)) \
		$(if $(PROMETHEUS_PORT),--prometheus-port $(PROMETHEUS_PORT))

test: compiled ## Run all tests but the long ones and those in a browser (ARGS="-k name" goes to pytest)
	$(NPM) test
	$(PYTEST) -n $(WORKERS) --dist loadfile $(addprefix --ignore ,$(LONG_TESTS) tests/browser) $(ARGS)

test-long: compiled ## Test faults, the dashboards on a real Prometheus, and the benchmarks
	$(PYTEST) -n $(WORKERS) --dist loadfile $(LONG_TESTS) $(ARGS)

test-chromium: compiled ## Play the web app in Chromium
	$(PYTEST) -n $(WORKERS) --dist loadfile tests/browser $(ARGS)

test-quick: $(DEVELOPMENT) ## Run the tests of the library and the services that start no process
	$(PYTEST) -q -n 4 --no-processes -m 'not slow' tests/lib tests/services tests/vectors $(ARGS)

test-install: setup ## Install from a wheel and from the last commit, and play on each
	$(PYTEST) -n 2 -m install tests/system/test_install.py

test-releases: $(DEVELOPMENT) programs ## Check that past releases' programs and stored rooms still work
	$(PYTEST) -m releases tests/releases $(ARGS)

test-browsers: $(DEVELOPMENT) web ## Play in real Firefox and WebKitGTK, through an outage too (needs micromamba)
	@$(BIN)/python -m scripts.browser_programs
	$(PYTEST) -m browsers tests/other_browsers $(ARGS)

chaos: $(DEVELOPMENT) programs ## Play games through 60 faults of every kind, for about a quarter of an hour
	$(BIN)/python -m benchmarks.chaos $(ARGS)

bench: $(DEVELOPMENT) programs ## Compare the cost of a shot with its peers, for about eight minutes
	@$(BIN)/python scripts/programs.py postgres initdb
	@$(BIN)/python -m benchmarks.peers $(ARGS)

profile: $(DEVELOPMENT) programs ## List the functions in which a shot's CPU goes (ARGS="--leg serve")
	@$(BIN)/python -m benchmarks.sampler $(ARGS)

scale: $(DEVELOPMENT) programs ## Hold 10,000 sockets, and check the other targets for size (ARGS="sockets --size 0.1")
	$(BIN)/python -m benchmarks.scale $(ARGS)

strength: $(DEVELOPMENT) ## Measure the naval AI's shots and decision times, for about 45 CPU-minutes
	$(BIN)/python -m benchmarks.strength $(ARGS)

train: $(DEVELOPMENT) ## Fit the weights with which the naval expert aims, for about eight CPU-minutes
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.training $(ARGS)

check-deploy: $(DEVELOPMENT) programs ## Check k8s/ and Compose with their own programs (needs micromamba)
	@$(BIN)/python -m scripts.deploy_programs deploy
	$(PYTEST) -n 2 --dist loadfile -m deploy tests/deploy $(ARGS)

check-image: $(DEVELOPMENT) ## Build the image with buildah and play on it (BASES=real pulls its bases)
	@$(BIN)/python -m scripts.deploy_programs image --bases $(BASES)
	BASES=$(BASES) $(PYTEST) -s -m image tests/deploy/test_image.py $(ARGS)

check-pods: $(DEVELOPMENT) programs ## Install, scale, upgrade and restore on real pods, for half an hour (needs root)
	@$(BIN)/python -m scripts.deploy_programs pods
	PATH="$(CURDIR)/.tools/bin:$$PATH:/usr/sbin" $(BIN)/python -m tests.deploy.pods $(ARGS)

lint: $(DEVELOPMENT) web-packages ## Check style, types and the rules for imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(NPM) check
	$(BIOME_PEERS)

format: $(DEVELOPMENT) web-packages ## Format the code, and fix what the linters can
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(NPM) format
	$(BIOME_PEERS) --write

types: $(DEVELOPMENT) web-packages ## Generate the web app's protocol types from the Python models
	$(NPM) types

dashboards: $(DEVELOPMENT) ## Generate the Grafana dashboards from monitoring/generator
	$(BIN)/python -m monitoring.generator
	@$(MAKE) --no-print-directory manifests

manifests: $(DEVELOPMENT) ## Copy monitoring/ into the chart, and generate kustomize's files from that (needs helm)
	$(BIN)/python -m scripts.manifests

lock: .tools/uv/bin/uv ## Lock the Python dependencies (ARGS=--upgrade takes newer ones)
	$(LOCK) --extra dev -o requirements/development.txt $(ARGS)
	$(LOCK) --constraints requirements/development.txt --no-annotate -o requirements/runtime.txt

wheel: web ## Build a wheel in dist/, with the web app inside
	$(PIP) wheel --quiet --no-deps --wheel-dir dist .

clean: ## Remove all that make has built or installed in this folder
	rm -rf .venv .tools dist web/node_modules services/gateway/fleetfire_gateway/static .hypothesis .*_cache
	rm -rf benchmarks/peers/node/node_modules
	find . -name __pycache__ -prune -exec rm -rf {} +

$(BIN)/pip:
	@python=$$(sh scripts/toolchain.sh python $(PYTHON)) && echo "Making .venv with $$python" && $$python -m venv .venv

$(RUNTIME): requirements/runtime.txt pyproject.toml | web
	$(PIP) install --quiet --require-hashes -r requirements/runtime.txt
	$(PIP) install --quiet --no-deps --editable .
	@touch $@

$(DEVELOPMENT): requirements/development.txt $(RUNTIME)
	$(PIP) install --quiet --require-hashes -r requirements/development.txt
	@touch $@

.tools/uv/bin/uv: | $(BIN)/pip
	$(PIP) install --quiet --target .tools/uv uv

web: $(BIN)/pip
	@$(BIN)/python scripts/build_web.py

web-packages: $(BIN)/pip
	@$(BIN)/python scripts/build_web.py --packages

programs: $(DEVELOPMENT)
	@$(BIN)/python scripts/programs.py

# The tests start hundreds of processes, which some environments forbid to keep what they compile.
compiled: setup
	@$(BIN)/python -m compileall -q lib services cli devtools
