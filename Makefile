# Every target installs what it needs into .venv.
PYTHON ?= python3
BOOK ?= airline
BIN := .venv/bin
INSTALLED := .venv/.installed
PEERS := .venv/peers

.PHONY: chat demo screenshot test lint serve bench bench-parts chaos install

chat: $(INSTALLED)
	@$(BIN)/owed chat $(BOOK)

demo: BOOK = retail
demo: $(INSTALLED)
	@$(BIN)/owed chat $(BOOK) --web $(if $(PORT),--port $(PORT))

screenshot: $(INSTALLED)
	$(BIN)/python -m tests.adapters.tools.playground.screenshot docs/playground.png

test: $(INSTALLED)
	$(BIN)/pytest -q

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

serve: $(INSTALLED)
	@$(BIN)/owed serve $(BOOK)

bench: $(INSTALLED) $(PEERS)/.installed
	@$(BIN)/python -m benchmarks.race $(PEERS)/bin/python

bench-parts: $(INSTALLED)
	$(BIN)/python -m benchmarks.decision
	$(BIN)/python -m benchmarks.turn
	$(BIN)/python -m benchmarks.check
	$(BIN)/python -m benchmarks.review
	$(BIN)/python -m benchmarks.promises
	$(BIN)/python -m benchmarks.queue
	$(BIN)/python -m benchmarks.replay
	$(BIN)/python -m benchmarks.audit
	$(BIN)/python -m benchmarks.reload
	$(BIN)/python -m benchmarks.long_lists
	$(BIN)/python -m benchmarks.jobs.catalogue

chaos: $(INSTALLED)
	@$(BIN)/python -m benchmarks.chaos $(CHAOS)

install: $(INSTALLED)

# Standard input and output are left alone, so that lines can be piped through a first `make chat`.
$(INSTALLED): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Owed needs Python 3.11 or newer; name one with PYTHON=")'
	@echo "Installing into .venv" >&2
	@$(PYTHON) -m venv .venv </dev/null >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -c requirements.lock -e '.[dev]' </dev/null >&2
	@touch $@

$(PEERS)/.installed: benchmarks/race/peers/requirements.txt | $(INSTALLED)
	@echo "Installing the peers into $(PEERS)" >&2
	@$(BIN)/python -m venv $(PEERS)
	@$(PEERS)/bin/python -m pip install --quiet --disable-pip-version-check -r $< >&2
	@touch $@
