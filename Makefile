PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
NOTEBOOKS ?= $(wildcard book/*.ipynb)

# Kernels must find this environment's Python, and small matrices are fastest on one thread.
export PATH := $(CURDIR)/$(BIN):$(PATH)
export JUPYTER_PREFER_ENV_PATH := 1
export OPENBLAS_NUM_THREADS := 1

.PHONY: book test lint lab refresh bench clean

book: $(READY)
	$(BIN)/jupyter-book build . --all -W -n --keep-going

test: $(READY)
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Jupyter runs the sliders of stored outputs only in notebooks that are trusted.
lab: $(READY)
	$(BIN)/jupyter trust $(NOTEBOOKS)
	$(BIN)/jupyter lab book

refresh: $(READY)
	$(BIN)/python tools/refresh.py $(NOTEBOOKS)

bench: $(READY)
	$(BIN)/pip install -q -r benchmarks/requirements.txt
	$(BIN)/python benchmarks/stream.py
	$(BIN)/python benchmarks/calls.py
	$(BIN)/python benchmarks/noise.py

clean:
	rm -rf _build

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt -e .
	touch $@
