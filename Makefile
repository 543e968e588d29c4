# Needs only Python 3.11+ and make. Everything else is installed into .venv and node_modules from the lock files.

PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.PHONY: run test lint bench image-test screenshots vendor lock chromium

run: .venv/.run
	.venv/bin/blankboard serve $(ARGS)

test: lint chromium
	.venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/.dev node_modules/.package-lock.json
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports --no-logo
	.venv/bin/npx biome ci --error-on-warnings

bench: .venv/.dev chromium
	.venv/bin/python -m benchmarks $(ARGS)

image-test: .venv/.dev
	.venv/bin/python -m scripts.image_test

screenshots: .venv/.dev chromium
	.venv/bin/python -m scripts.screenshots

vendor: node_modules/.package-lock.json
	.venv/bin/python -m scripts.vendor

# Needs uv. Add ARGS=--upgrade to move to newer releases.
LOCK := uv pip compile pyproject.toml --quiet --universal --generate-hashes --python-version 3.11 --no-header --no-annotate
lock:
	$(LOCK) $(ARGS) --output-file requirements.txt
	$(LOCK) $(ARGS) --group dev --constraint requirements.txt --output-file requirements-dev.txt

chromium: .venv/.dev
	@command -v chromium >/dev/null || .venv/bin/playwright install chromium \
		|| { sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); $$sudo apt-get update && $$sudo apt-get install -y chromium; }

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Blankboard needs Python 3.11 or later. Name one: make run PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

.venv/.run: .venv/pyvenv.cfg requirements.txt pyproject.toml
	.venv/bin/pip install --quiet --disable-pip-version-check --require-hashes -r requirements.txt
	.venv/bin/pip install --quiet --disable-pip-version-check --no-deps --editable .
	@touch $@

.venv/.dev: .venv/.run requirements-dev.txt
	.venv/bin/pip install --quiet --disable-pip-version-check --require-hashes -r requirements-dev.txt
	@touch $@

node_modules/.package-lock.json: package-lock.json | .venv/.dev
	.venv/bin/npm ci --no-audit --no-fund
