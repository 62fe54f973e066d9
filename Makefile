PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate --custom-compile-command "make lock"

.PHONY: demo test crash-test lint format docs reference screenshots migrations release-fixture lock

demo: .venv/.product
	@$(BIN)/afterword demo $(OPTIONS)

# Tests start many processes, and where Python may not write bytecode each would compile the package anew.
test: .venv/.development .venv/.browser
	@$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n 3 --dist loadscope $(OPTIONS)

crash-test: crash-test-sqlite crash-test-postgresql

crash-test-%: .venv/.development
	$(BIN)/python -m tests.faults $* $(OPTIONS)

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

format: .venv/.development
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

docs: .venv/.development
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning docs build/docs
	@echo "The manual is at build/docs/index.html"

reference: .venv/.development
	$(BIN)/python -m docs.tools.reference

screenshots: .venv/.development .venv/.browser
	$(BIN)/python -m docs.tools.screenshots $(OPTIONS)

migrations: .venv/.development
	$(BIN)/django-admin makemigrations --no-header --settings tests.support.django_settings --pythonpath .
	$(MAKE) format

release-fixture: .venv/.development
	$(BIN)/pytest -q tests/server/operations/make_release.py

lock: $(BIN)/uv
	$(COMPILE) pyproject.toml --all-extras --group dev -o requirements/development.txt $(OPTIONS)
	$(COMPILE) pyproject.toml --constraint requirements/development.txt -o requirements/product.txt
	$(COMPILE) examples/tracing/requirements.in -o requirements/tracing-examples.txt $(OPTIONS)
	$(COMPILE) requirements/tracing-platforms.in -o requirements/tracing-platforms.txt $(OPTIONS)

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv==0.14.0

.venv/.product .venv/.development: .venv/.%: requirements/%.txt pyproject.toml | $(BIN)/uv
	@echo "Installing into .venv"
	@$(INSTALL) -r $< -e .
	@touch $@

# The system's browser where there is one, else Playwright's own.
.venv/.browser: | .venv/.development
	@command -v chromium-headless-shell || command -v chromium || command -v chromium-browser \
		|| command -v google-chrome || $(BIN)/playwright install chromium || echo "No browser: its tests will be skipped."
	@touch $@
