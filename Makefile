# Without PYTHON, everything runs in a local environment that is made on first use.
VENV := .venv
PYTHON ?= $(VENV)/bin/python
BIN = $(dir $(PYTHON))
CPP_FILES = $(shell git ls-files -co --exclude-standard '*.cpp' '*.h')

.PHONY: build format

build:
	$(PYTHON) setup.py --quiet build_ext --inplace

format:
	$(BIN)ruff check --quiet --fix-only .
	$(BIN)ruff format --quiet .
	$(BIN)clang-format -i $(CPP_FILES)
