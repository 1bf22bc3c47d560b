# Every target installs what it needs into .venv.
PYTHON ?= python3
BOOK ?= airline
BIN := .venv/bin
# What has been installed: Owed alone, with the driver for PostgreSQL, or with the tools for development too.
PLAIN := .venv/.plain
POSTGRES := .venv/.postgres
DEV := .venv/.dev
PEERS := .venv/peers
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c requirements.lock

.PHONY: chat demo screenshot reference test lint serve bench bench-parts chaos install

chat: $(PLAIN)
	@$(BIN)/owed chat $(BOOK)

demo: BOOK = retail
demo: $(PLAIN)
	@$(BIN)/owed chat $(BOOK) --web $(if $(PORT),--port $(PORT))

screenshot: $(DEV)
	$(BIN)/python -m tests.adapters.tools.playground.screenshot docs/playground.png

reference: $(PLAIN)
	$(BIN)/python -m docs.reference

test: $(DEV)
	$(BIN)/pytest -q -n 4

lint: $(DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

serve: $(POSTGRES)
	@$(BIN)/owed serve $(BOOK)

bench: $(DEV) $(PEERS)/.installed
	@$(BIN)/python -m benchmarks.race $(PEERS)/bin/python $(if $(ROUNDS),--rounds $(ROUNDS))

bench-parts: $(DEV)
	$(BIN)/python -m benchmarks.decision
	$(BIN)/python -m benchmarks.turn
	$(BIN)/python -m benchmarks.check
	$(BIN)/python -m benchmarks.review
	$(BIN)/python -m benchmarks.promises
	$(BIN)/python -m benchmarks.queue
	$(BIN)/python -m benchmarks.replay
	$(BIN)/python -m benchmarks.audit
	$(BIN)/python -m benchmarks.figures
	$(BIN)/python -m benchmarks.reload
	$(BIN)/python -m benchmarks.long_lists
	$(BIN)/python -m benchmarks.jobs.catalogue

chaos: $(DEV)
	@$(BIN)/python -m benchmarks.chaos $(CHAOS)

install: $(DEV)

# Standard input and output are left alone, so that lines can be piped through a first `make chat`.
$(PLAIN): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Owed needs Python 3.11 or newer; name one with PYTHON=")'
	@echo "Installing into .venv" >&2
	@$(PYTHON) -m venv .venv </dev/null >&2
	@$(PIP) -e . </dev/null >&2
	@touch $@

$(POSTGRES) $(DEV): .venv/.%: $(PLAIN)
	@echo "Adding the $* extra to .venv" >&2
	@$(PIP) -e '.[$*]' </dev/null >&2
	@touch $@

$(PEERS)/.installed: benchmarks/race/peers/requirements.txt | $(DEV)
	@echo "Installing the peers into $(PEERS)" >&2
	@$(BIN)/python -m venv $(PEERS)
	@$(PEERS)/bin/python -m pip install --quiet --disable-pip-version-check -r $< >&2
	@touch $@
