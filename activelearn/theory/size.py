"""Three sizes of a version space: the mass of DIS(V), its diameter, and its worst error."""

from typing import Any

from activelearn._inputs import Seed, as_seed, whole
from activelearn._progress import shows_progress
from activelearn.data.problem import Problem
from activelearn.theory._engine.arguments import alike, marginal_of, space_and_marginal, space_for
from activelearn.theory._engine.sizes import SAMPLES, diameter_of, mass_of, worst_error_of
from activelearn.theory.disagreement import Ball


@shows_progress
def dis_mass(V: Any, marginal: Any, samples: int = SAMPLES, seed: Seed = 0) -> float:
    """P(DIS(V)), the probability that members of V disagree on a random point.

    Parameters
    ----------
    V : version space
        A set of classifiers, or a whole class.
    marginal : Marginal or Problem
        The distribution P of the points.
    samples : int, default 4000
        How many points an estimate draws.
    seed : int or anything that `numpy.random.default_rng` takes, default 0
        Fixes the random draws of an estimate.

    Returns
    -------
    float or Estimate
        A number from 0 to 1.

    Notes
    -----
    It is exact for a discrete marginal, and for shapes on the line under a marginal with `cdf` and
    `quantile`. Elsewhere it is an unbiased `Estimate`. For rectangles in the cube, and halfspaces
    there or on the sphere, its points are drawn near DIS(V), so it keeps its relative accuracy
    however small V is.

    Examples
    --------
    >>> al.dis_mass(al.Thresholds().restrict([0.25, 0.75], [-1, +1]), al.Uniform())
    0.5
    """
    space, marginal = space_and_marginal(V, marginal)
    return mass_of(space, marginal, whole(samples, "samples", 1), as_seed(seed))


@shows_progress
def worst_error(V: Any, problem: Problem) -> float:
    """The supremum of er(h) over V.

    Parameters
    ----------
    V : version space
        A set of classifiers that is not empty.
    problem : Problem
        The distribution of the examples.

    Returns
    -------
    float or Estimate
        The error rate of the worst member.

    Notes
    -----
    It is exact for the built-in classes on the line and on a discrete marginal, and for halfspaces
    through the origin on the sphere (to dimension 6, once it is below 1/2). For a finite class it
    is as exact as the members' errors. Elsewhere it is the worst of some extreme members: an
    `Estimate` that is biased low.

    Examples
    --------
    >>> V = al.Thresholds().restrict([0.25, 1.0], [-1, +1])
    >>> al.worst_error(V, al.Problem(al.Uniform(), al.Threshold(0.5)))
    0.5
    """
    return worst_error_of(space_for(V, problem), problem)


@shows_progress
def diameter(V: Any, marginal: Any) -> float:
    """diam(V), the supremum of P(h(X) ≠ g(X)) over h, g ∈ V.

    Parameters
    ----------
    V : version space or Ball
        A set of classifiers that is not empty.
    marginal : Marginal or Problem
        The distribution P of the points. For a `Ball`, the one that it was made for.

    Returns
    -------
    float or Estimate
        A number from 0 to 1.

    Notes
    -----
    It is exact on the line and on atoms for thresholds, single intervals, unions with no interval
    to spare, finite classes, and any class that gives at most 512 labellings to DIS(V). It is
    also exact for up to 64 members whose distances are, and for halfspaces through the origin on
    the sphere (to dimension 6, once it is below 1/2). Elsewhere it is an `Estimate`, which says
    if it is biased low.

    Examples
    --------
    >>> al.diameter(al.Intervals().restrict([0.25, 0.5], [-1, -1]), al.Uniform())
    0.75
    """
    if isinstance(V, Ball):
        if not alike(V.problem.marginal, marginal_of(marginal)):
            raise ValueError(f"This ball can be measured only by its own {V.problem.marginal!r}.")
        return V.diameter
    space, marginal = space_and_marginal(V, marginal)
    space.pick()  # an empty set has no diameter, and this says so
    return diameter_of(space, marginal)
