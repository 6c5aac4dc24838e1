"""The lecture's bounds, as SymPy expressions that also evaluate on arrays.

A constant that the lecture leaves unnamed is the required argument `c`. The other bounds use
constants that the book proves.

>>> passive_thresholds
log(2/delta)/eps
>>> passive_thresholds(eps=[0.1, 0.01], delta=0.05).round()
array([ 37., 369.])
"""

import sympy as sp

from activelearn.theory.bound import Bound

eps, delta, alpha, theta, c = sp.symbols("eps delta alpha theta c", positive=True)
m, ell, d = sp.symbols("m ell d", positive=True, integer=True)

C_P = sp.Rational(63, 20)
"""A constant for which Lemma 1 holds: 3.15, just above (3/2)(1 + ln 3)."""


def Log(x: sp.Expr) -> sp.Expr:
    """max(ln x, 1), which keeps the lecture's logarithms positive."""
    return sp.Max(sp.log(x), 1)


_ACCURACY = (eps < 1, delta < 1)

passive_thresholds = Bound(sp.log(2 / delta) / eps, (eps, delta), _ACCURACY)
"""Random labels that find a threshold to within ε with probability 1 - δ."""

binary_search = Bound(sp.ceiling(sp.log(m + 1, 2)), (m,), ())
"""Requests with which binary search learns the labels of m points."""

active_thresholds = Bound(
    binary_search.expr.subs(m, sp.ceiling(passive_thresholds.expr)), (eps, delta), _ACCURACY
)
"""Requests with which binary search finds a threshold to within ε with probability 1 - δ."""

sauer = Bound((sp.E * m / d) ** d, (m, d), (m >= d,))
"""Sauer's bound on the number of labellings of m points, in its closed form."""

lemma1 = Bound(
    C_P / ell * (d * sp.log(sp.E * ell / d) + sp.log(1 / alpha)),
    (ell, d, alpha),
    (ell >= d, alpha < 1),
)
"""Lemma 1: with probability 1 - α, every classifier that fits ℓ examples errs at most this."""

erm = Bound(
    sp.ceiling(2 * C_P / eps * (d * sp.log(2 * C_P / eps) + sp.log(1 / delta))),
    (eps, delta, d),
    _ACCURACY,
)
"""Random labels that bring Lemma 1 down to ε: a label complexity of ERM without noise."""

erm_corollary = Bound(
    c / eps * (d * Log(1 / eps) + sp.log(1 / delta)), (eps, delta, d, c), (*_ACCURACY, c >= 1)
)
"""The lecture's form of `erm`, for an unnamed constant c."""

theta_sphere = Bound(2 * sp.pi / sp.beta(sp.S.Half, (d - 1) / 2), (d,), (d >= 2,))
"""θ for halfspaces through the origin on the sphere in ℝᵈ: 2√π Γ(d/2)/Γ((d - 1)/2)."""

cal_halvings = Bound(sp.ceiling(sp.log(1 / eps, 2)), (eps,), (eps < 1,))
"""How many times P(DIS(V)) must halve to fall from 1 to ε."""

_CAL = (eps, delta, d, theta), (*_ACCURACY, theta >= 1)

cal_block = Bound(
    erm.expr.subs({eps: 1 / (2 * theta), delta: delta / cal_halvings.expr}, simultaneous=True),
    *_CAL,
)
"""The block length L: labels that halve P(DIS(V)), for any θ ≥ max(θ_f(ε), 1)."""

cal = Bound(cal_block.expr * cal_halvings.expr, *_CAL)
"""A label complexity of CAL without noise, for any θ ≥ max(θ_f(ε), 1)."""

cal_theorem = Bound(
    c * theta * (d * Log(theta) + Log(Log(1 / eps) / delta)) * Log(1 / eps),
    (*_CAL[0], c),
    _CAL[1],
)
"""The lecture's form of `cal`, for an unnamed constant c."""
