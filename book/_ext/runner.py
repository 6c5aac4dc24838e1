"""Run notebooks side by side, and keep the outputs until their code or the package changes."""

import json
import os
import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from traitlets.config import Config

from fingerprint import fingerprint

CACHE = Path(__file__).parents[2] / "_build/outputs"
SECONDS_PER_CELL = 300


class Failed(Exception):
    """A cell raised an error, wrote to stderr, or did not finish."""


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


class Runner:
    """A pool of kernels. Closing it drops the notebooks that have not started."""

    def __init__(self, cache: Path = CACHE):
        self.cache = cache
        self.pool = ThreadPoolExecutor(os.process_cpu_count())

    def start(self, paths: list[Path]) -> dict[Path, Future]:
        """The future `run` of each notebook, in the order of starting.

        Those whose outputs are kept come first, and can be used while the rest run, longest first.
        """
        order = sorted(paths, key=self._urgency, reverse=True)
        return {path: self.pool.submit(self.run, path) for path in order}

    def run(self, path: Path) -> nbformat.NotebookNode:
        """The notebook with current outputs in place of those in its file."""
        notebook = nbformat.read(path, as_version=4)
        key, last = _key(notebook, path), self._last(path)
        if last.get("key") == key:
            for cell, kept in zip(code_cells(notebook), last["cells"], strict=True):
                cell.update(nbformat.from_dict(kept))
            return notebook
        start = time.monotonic()
        _execute(notebook, path)
        if _key(notebook, path) == key:  # or the package was edited during the run
            cells = [
                {"outputs": cell.outputs, "execution_count": cell.execution_count}
                for cell in code_cells(notebook)
            ]
            self.cache.mkdir(parents=True, exist_ok=True)
            entry = {"key": key, "seconds": time.monotonic() - start, "cells": cells}
            self._entry(path).write_text(json.dumps(entry))
        return notebook

    def close(self) -> None:
        self.pool.shutdown(cancel_futures=True)

    def _urgency(self, path):
        last = self._last(path)
        is_kept = last.get("key") == _key(nbformat.read(path, as_version=4), path)
        # Until a notebook has been timed, its size stands in for its time.
        return is_kept, last.get("seconds", 1e9), path.stat().st_size

    def _entry(self, path):
        return self.cache / f"{path.stem}.json"

    def _last(self, path):
        try:
            return json.loads(self._entry(path).read_text())
        except OSError, ValueError:  # never run, or stopped while it was written
            return {}


def _key(notebook, path):
    code = [
        (cell.source, "raises-exception" in cell.metadata.get("tags", ()))
        for cell in code_cells(notebook)
    ]
    return fingerprint([Path(__file__), *path.resolve().parent.glob("*.py")], code)


def _execute(notebook, path):
    for cell in code_cells(notebook):  # a cell that is skipped must not keep a stored output
        cell.outputs, cell.execution_count = [], None
    # Small matrices are fastest on one thread, and another backend would lose every figure.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    environment.pop("MPLBACKEND", None)
    with tempfile.TemporaryDirectory() as scratch:
        # Kernels that start together could pick the same free port.
        sockets = {"transport": "ipc", "ip": f"{scratch}/kernel"} if os.name == "posix" else {}
        client = NotebookClient(
            # The kernel adds to the metadata, which a run from the cache would then lack.
            nbformat.NotebookNode(notebook, metadata=nbformat.NotebookNode()),
            config=Config(KernelManager=sockets),
            kernel_name="python3",
            timeout=SECONDS_PER_CELL,
            record_timing=False,
            coalesce_streams=True,
            skip_cells_with_tag="",
            resources={"metadata": {"path": path.parent}},
        )
        try:
            client.execute(env=environment)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise Failed(f"{path} failed.\n{error}") from None
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if output.get("name") == "stderr":
                raise Failed(f"{path} wrote to stderr.\n{cell.source}\n\n{output.text}")
