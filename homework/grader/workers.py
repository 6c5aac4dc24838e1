"""Mark many notebooks on every core, keeping each result as soon as it comes."""

import dataclasses
import hashlib
import json
import multiprocessing
import os
import signal
import sys
from collections.abc import Collection, Iterator
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

import psutil
from tqdm import tqdm

from .assignment import Assignment, Refusal
from .isolation import ADDRESSES, KIT, PACKAGE, Isolation
from .marking import Result, mark
from .notebook import Notebook
from .outputs import write_whole

type Job = tuple[Assignment, Notebook]


def mark_all(
    jobs: list[Job], isolation: Isolation, cache: Path, again: Collection[int] = ()
) -> list[Result]:
    """A result for each job. Only those that are new, changed or named in `again` are run.

    One that runs out of time is tried once more with the machine to itself, and again in every
    later call. Its best result stands.
    """
    cache.mkdir(parents=True, exist_ok=True)
    code = [
        path.read_bytes() for top in (KIT.parent, PACKAGE) for path in sorted(top.rglob("*.py"))
    ]
    conditions = _digest([isolation.seconds, code])
    files = [cache / f"{_digest([conditions, *_what_runs(job)])}.json" for job in jobs]
    results = {
        place: Result(**json.loads(file.read_text()))
        for place, file in enumerate(files)
        if file.exists() and place not in again
    }
    for workers, words in ((_workers(isolation), "marking"), (1, "trying again")):
        left = {i: job for i, job in enumerate(jobs) if i not in results or not results[i].is_final}
        marked = marks_of(left, isolation, workers)
        for place, result in tqdm(marked, words, len(left), unit=" files", disable=not left):
            results[place] = max(result, results.get(place, result), key=_merit)
            write_whole(files[place], json.dumps(dataclasses.asdict(results[place])))
    return [results[place] for place in range(len(jobs))]


def marks_of(
    jobs: dict[int, Job], isolation: Isolation, workers: int = 0
) -> Iterator[tuple[int, Result]]:
    """Each result as it comes, from a fresh process, so that no notebook can affect another's."""
    context = multiprocessing.get_context()
    # Every marking would import the last two, which takes a fifth of its time.
    context.set_forkserver_preload([__name__, "matplotlib.font_manager", "sympy.tensor.tensor"])
    waiting, running = list(jobs.items())[::-1], dict[Any, tuple[int, Any]]()
    try:
        while waiting or running:
            while waiting and len(running) < (workers or _workers(isolation)):
                (place, job), (ours, theirs) = waiting.pop(), context.Pipe(duplex=False)
                running[ours] = place, context.Process(target=_mark, args=(job, isolation, theirs))
                running[ours][1].start()
                theirs.close()
            for pipe in wait(list(running)):
                place, worker = running.pop(pipe)
                yield place, _received(pipe)
                worker.join()
    finally:
        for _, worker in running.values():
            worker.terminate()


def _mark(job: Job, isolation: Isolation, pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the student's process is killed
    if sys.platform == "linux":  # a formula that came back can ask for any amount of memory
        import resource

        room = psutil.Process().memory_info().vms + ADDRESSES
        resource.setrlimit(resource.RLIMIT_AS, (room, resource.getrlimit(resource.RLIMIT_AS)[1]))
    try:
        pipe.send(mark(*job, isolation))
    except Refusal as refusal:
        pipe.send(refusal)


def _received(pipe: Any) -> Result:
    try:
        with pipe:
            result: Result | Refusal = pipe.recv()
    except EOFError:
        return Result(notes=["not graded: the process that marked it died"], is_final=False)
    if isinstance(result, Refusal):
        raise result
    return result


def _merit(result: Result) -> tuple[float, bool]:
    return sum(result.scores.values()) if result.scores else -1, result.is_final


def _what_runs(job: Job) -> list[object]:
    assignment, notebook = job
    return [
        assignment,
        notebook.assignment,
        [(c.source, c.printed) for c in notebook.cells if c.is_code],
    ]


def _digest(parts: list[object]) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _workers(isolation: Isolation) -> int:
    """One for each core that we may use, while memory holds them all at their limit."""
    return max(
        1, min(os.process_cpu_count() or 1, psutil.virtual_memory().total // isolation.memory)
    )
