"""The definitions and algorithms of Steve Hanneke's lecture "Theory of Active Learning".

>>> import activelearn as al
>>> problem = al.Problem(al.Uniform(), al.Threshold(0.3))
>>> run = al.run(al.cal, al.Thresholds(), problem, n=40)
>>> run.labels, run.stopped, problem.target in run.V
(40, 'budget', True)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from activelearn.algorithms.batch_cal import batch_cal
from activelearn.algorithms.binary_search import binary_search
from activelearn.algorithms.cal import cal
from activelearn.algorithms.passive import passive
from activelearn.algorithms.robust_cal import robust_cal
from activelearn.algorithms.rules import Epoch, LectureRule, RuleA, RuleB
from activelearn.algorithms.step import Step, anytime
from activelearn.classifiers import Halfspace, Interval, IntervalUnion, Rectangle, Threshold
from activelearn.data.distance import distance
from activelearn.data.marginals import Discrete, Marginal, Sphere, Uniform
from activelearn.data.noise import Flip, Tsybakov
from activelearn.data.oracle import Oracle
from activelearn.data.pool import Pool
from activelearn.data.problem import Problem
from activelearn.data.sample import Sample
from activelearn.data.streams import Reason
from activelearn.experiments.curves import Curves, curves
from activelearn.experiments.label_complexity import LabelComplexity, label_complexity
from activelearn.experiments.run import Run, run
from activelearn.inexact import AtMost, Estimate
from activelearn.spaces.base import EmptyVersionSpace, VersionSpace
from activelearn.spaces.counting import sauer
from activelearn.spaces.custom import HypothesisClass
from activelearn.spaces.finite import Finite
from activelearn.spaces.halfspaces import Halfspaces
from activelearn.spaces.intervals import Intervals
from activelearn.spaces.rectangles import Rectangles
from activelearn.spaces.thresholds import Thresholds
from activelearn.theory.disagreement import Ball, ball, disagreement_coefficient
from activelearn.theory.rademacher import empirical_diameter, rademacher, u_hat, u_hat_epoch
from activelearn.theory.size import diameter, dis_mass, worst_error
from activelearn.theory.tsybakov import TsybakovFit, fit_tsybakov, minimal_set
from activelearn.theory.vc import (
    Shattering,
    empirical_error,
    find_shattered,
    labellings,
    largest_shattered,
    shatters,
)

if TYPE_CHECKING:
    from activelearn import plots
    from activelearn.theory import bounds
    from activelearn.theory.checker import FalseStep, check

__version__ = "0.1.0"

__all__ = [
    "AtMost",
    "Ball",
    "Curves",
    "Discrete",
    "EmptyVersionSpace",
    "Epoch",
    "Estimate",
    "FalseStep",
    "Finite",
    "Flip",
    "Halfspace",
    "Halfspaces",
    "HypothesisClass",
    "Interval",
    "IntervalUnion",
    "Intervals",
    "LabelComplexity",
    "LectureRule",
    "Marginal",
    "Oracle",
    "Pool",
    "Problem",
    "Reason",
    "Rectangle",
    "Rectangles",
    "RuleA",
    "RuleB",
    "Run",
    "Sample",
    "Shattering",
    "Sphere",
    "Step",
    "Threshold",
    "Thresholds",
    "Tsybakov",
    "TsybakovFit",
    "Uniform",
    "VersionSpace",
    "anytime",
    "ball",
    "batch_cal",
    "binary_search",
    "bounds",
    "cal",
    "check",
    "curves",
    "diameter",
    "dis_mass",
    "disagreement_coefficient",
    "distance",
    "empirical_diameter",
    "empirical_error",
    "find_shattered",
    "fit_tsybakov",
    "label_complexity",
    "labellings",
    "largest_shattered",
    "minimal_set",
    "passive",
    "plots",
    "rademacher",
    "robust_cal",
    "run",
    "sauer",
    "shatters",
    "u_hat",
    "u_hat_epoch",
    "worst_error",
]

# These need SymPy or matplotlib, which load on first use.
_LAZY_MODULES = {"bounds": "theory.bounds", "plots": "plots"}
_LAZY_NAMES = {"check": "theory.checker", "FalseStep": "theory.checker"}


def __getattr__(name: str) -> Any:
    if name in _LAZY_MODULES:
        return import_module(f"activelearn.{_LAZY_MODULES[name]}")
    if name in _LAZY_NAMES:
        return getattr(import_module(f"activelearn.{_LAZY_NAMES[name]}"), name)
    raise AttributeError(f"module 'activelearn' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
