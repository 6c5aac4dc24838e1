"""The definitions and algorithms of Steve Hanneke's lecture "Theory of Active Learning".

A run has four parts: an algorithm such as `cal`, a class such as `Thresholds()`, data (a
`Problem`, or a `Pool` of your own rows), and a budget of n labels. `run` makes one run, `curves`
and `label_complexity` measure many, and a `Session` asks you for the labels. `bounds` holds the
theorems' formulas, and `plots` draws. Every example in the reference assumes the import below.

Examples
--------
>>> import activelearn as al
>>> problem = al.Problem(al.Uniform(), al.Threshold(0.3))
>>> run = al.run(al.cal, al.Thresholds(), problem, n=40)
>>> run.labels, run.stopped, problem.target in run.V
(40, 'budget', True)
"""

from activelearn._tables import Table, table
from activelearn.algorithms.activize import activize
from activelearn.algorithms.aggregate import aggregate
from activelearn.algorithms.batch_cal import batch_cal
from activelearn.algorithms.binary_search import binary_search
from activelearn.algorithms.cal import cal
from activelearn.algorithms.dhm import dhm
from activelearn.algorithms.guarded import guarded
from activelearn.algorithms.halving import halving
from activelearn.algorithms.iwal import iwal
from activelearn.algorithms.iwal_cal import iwal_cal
from activelearn.algorithms.iwal_rules import Bootstrap, LogisticLoss, LossWeighting
from activelearn.algorithms.margin_based import margin_based
from activelearn.algorithms.passive import passive
from activelearn.algorithms.probabilistic_bisection import probabilistic_bisection
from activelearn.algorithms.robust_cal import robust_cal
from activelearn.algorithms.robust_cal_rules import Epoch, LectureRule, RuleA, RuleB
from activelearn.algorithms.soft_halving import soft_halving
from activelearn.algorithms.splitting import splitting
from activelearn.algorithms.step import Step, anytime
from activelearn.algorithms.uncertainty_sampling import uncertainty_sampling
from activelearn.classifiers import Halfspace, Interval, IntervalUnion, Rectangle, Threshold
from activelearn.data.distance import distance
from activelearn.data.marginals import Discrete, Marginal, Sphere, Uniform
from activelearn.data.noise import Flip, Tsybakov
from activelearn.data.oracle import Oracle
from activelearn.data.pool import Pool
from activelearn.data.problem import Problem
from activelearn.data.reason import Reason
from activelearn.data.sample import Sample
from activelearn.experiments.annotate import annotate
from activelearn.experiments.audit import Audit, audit
from activelearn.experiments.curves import Curves, curves
from activelearn.experiments.label_complexity import LabelComplexity, label_complexity
from activelearn.experiments.run import Run, run
from activelearn.experiments.session import Session
from activelearn.inexact import AtMost, Estimate
from activelearn.spaces.custom import HypothesisClass
from activelearn.spaces.finite import Finite
from activelearn.spaces.halfspaces import Halfspaces
from activelearn.spaces.intervals import Intervals
from activelearn.spaces.learner import Learner
from activelearn.spaces.rectangles import Rectangles
from activelearn.spaces.sauer import sauer
from activelearn.spaces.thresholds import Thresholds
from activelearn.spaces.version_space import EmptyVersionSpace, VersionSpace
from activelearn.theory.disagreement import Ball, ball, disagreement_coefficient
from activelearn.theory.rademacher import empirical_diameter, rademacher, u_hat, u_hat_epoch
from activelearn.theory.size import diameter, dis_mass, worst_error
from activelearn.theory.splitting import splitting_index
from activelearn.theory.star import star_number
from activelearn.theory.tsybakov import TsybakovFit, fit_tsybakov, minimal_set
from activelearn.theory.vc import (
    Shattering,
    empirical_error,
    find_shattered,
    labellings,
    largest_shattered,
    shatters,
)
from activelearn.theory.vote import Vote

# These need matplotlib or SymPy, which load on first use.
lazy import activelearn.plots as plots
lazy from activelearn.theory import bounds
lazy from activelearn.theory.check import FalseStep, check

__version__ = "0.4.2"

__all__ = [
    "AtMost",
    "Audit",
    "Ball",
    "Bootstrap",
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
    "Learner",
    "LectureRule",
    "LogisticLoss",
    "LossWeighting",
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
    "Session",
    "Shattering",
    "Sphere",
    "Step",
    "Table",
    "Threshold",
    "Thresholds",
    "Tsybakov",
    "TsybakovFit",
    "Uniform",
    "VersionSpace",
    "Vote",
    "activize",
    "aggregate",
    "annotate",
    "anytime",
    "audit",
    "ball",
    "batch_cal",
    "binary_search",
    "bounds",
    "cal",
    "check",
    "curves",
    "dhm",
    "diameter",
    "dis_mass",
    "disagreement_coefficient",
    "distance",
    "empirical_diameter",
    "empirical_error",
    "find_shattered",
    "fit_tsybakov",
    "guarded",
    "halving",
    "iwal",
    "iwal_cal",
    "label_complexity",
    "labellings",
    "largest_shattered",
    "margin_based",
    "minimal_set",
    "passive",
    "plots",
    "probabilistic_bisection",
    "rademacher",
    "robust_cal",
    "run",
    "sauer",
    "shatters",
    "soft_halving",
    "splitting",
    "splitting_index",
    "star_number",
    "table",
    "u_hat",
    "u_hat_epoch",
    "uncertainty_sampling",
    "worst_error",
]
