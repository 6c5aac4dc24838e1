"""The errors of one algorithm, over independent trials and several budgets."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from activelearn.algorithms.step import Algorithm, Step
from activelearn.arrays import Floats
from activelearn.experiments.progress import progress
from activelearn.experiments.run import Data, Run, run
from activelearn.inputs import whole

Measure = Callable[[Step], float]


def name_of(algorithm: Algorithm) -> str:
    """The name of a function, or of the function inside a `functools.partial`."""
    return str(getattr(getattr(algorithm, "func", algorithm), "__name__", algorithm))


@dataclass(frozen=True)
class Trials:
    """Independent runs. Each trial keeps its seed at every budget."""

    algorithm: Algorithm
    C: Any
    data: Data
    count: int
    seed: int
    measure: Measure | None
    options: dict[str, Any]
    executor: Executor | None

    @property
    def anytime(self) -> bool:
        """Whether one run answers for every smaller budget."""
        return hasattr(getattr(self.algorithm, "func", self.algorithm), "anytime")

    def errors(self, budgets: list[int]) -> Floats:
        """The measured error, with one row per trial and one column per budget."""
        count = whole(self.count, "trials", 1)
        seeds = np.random.SeedSequence(whole(self.seed, "seed")).generate_state(count, np.uint64)
        trial = partial(
            _trial, self.algorithm, self.C, self.data, self.measure, self.options, self.anytime
        )
        mapper = self.executor.map if self.executor else map
        rows = mapper(partial(trial, budgets), seeds.tolist())
        return np.array(list(progress(rows, count, name_of(self.algorithm))))


def _trial(
    algorithm: Algorithm,
    C: Any,
    data: Data,
    measure: Measure | None,
    options: dict[str, Any],
    anytime: bool,
    budgets: list[int],
    seed: int,
) -> list[float]:
    run_to: Callable[[int], Run] = partial(run, algorithm, C, data, seed=seed, **options)
    steps = map(run_to(max(budgets)).at, budgets) if anytime else (run_to(n).at(n) for n in budgets)
    errors, last, error = [], None, 0.0
    for step in steps:
        if step is not last:  # a run that has stopped gives the same step from then on
            last, error = step, float(measure(step) if measure else data.error(step.h))
        errors.append(error)
    return errors
