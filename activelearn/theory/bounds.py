"""The lecture's bounds, as SymPy expressions that also evaluate on arrays.

>>> al.bounds.passive_thresholds
log(2/delta)/eps
>>> al.bounds.passive_thresholds(eps=[0.1, 0.01], delta=0.05).round()
array([ 37., 369.])

An argument means the same in every bound, and is also a SymPy symbol, such as `al.bounds.eps`.
All are positive, but `diam`, `R`, `D` and `i` may be 0. `m`, `ell`, `d` and `i` are whole numbers.

=========== ===========================================================================
Argument    Meaning
=========== ===========================================================================
`eps`       ε, the error to reach; with noise, the excess error er(h) - ν
`delta`     δ, the probability that the guarantee fails
`alpha`     α, the same for a lemma, which a proof may use many times
`m`         the number of points
`ell`       ℓ, the number of labelled examples in Lemma 1
`d`         the VC dimension of the class
`theta`     θ, at least the disagreement coefficient (:ref:`chapter 5 <ch-disagreement>`)
`kappa`     κ, the exponent in Tsybakov's condition diam(ℂ(ε)) ≤ μ ε^(1/κ)
            (:ref:`chapter 7 <ch-noise>`)
`diam`      the diameter of a set of classifiers
`R`, `D`    its Rademacher process R̂ and its empirical diameter D̂ on a sample
`i`         the number of an epoch, which has 2ⁱ points
`K`         K̂, the constant in Û. The lecture takes 752, in a lemma that the book
            quotes and does not prove (:ref:`chapter 8 <ch-excess>`).
`c`, `a`    constants to which the lecture gives no value, so you must. Each bound says
            what is known of its own.
=========== ===========================================================================
"""

import sympy as sp

from activelearn.theory._engine.bound import Bound, attach_docstrings

eps, delta, alpha, theta, c = sp.symbols("eps delta alpha theta c", positive=True)
m, ell, d = sp.symbols("m ell d", positive=True, integer=True)

C_P = sp.Rational(63, 20)
"""The constant of Lemma 1 is 3.15, just above (3/2)(1 + ln 3).

The proof in :ref:`chapter 3 <ch-erm>` hides each example among two ghosts. The 3/2 is one over
the ghosts' share of the points, and ln 3 pays for Sauer's bound on three times as many.
"""


def Log(x: sp.Expr) -> sp.Expr:
    """max(ln x, 1), which keeps the lecture's logarithms positive.

    Parameters
    ----------
    x : SymPy expression or number
        A positive quantity.

    Returns
    -------
    SymPy expression
        The larger of ln x and 1.

    Examples
    --------
    >>> al.bounds.Log(2), al.bounds.Log(100)
    (1, log(100))
    """
    return sp.Max(sp.log(x), 1)


_ACCURACY = (eps < 1, delta < 1)

passive_thresholds = Bound(sp.log(2 / delta) / eps, (eps, delta), _ACCURACY)
"""Random labels that find a threshold to within ε with probability 1 - δ.

The points are uniform on [0, 1], and there is no noise. The 2 counts the two sides of the
threshold, each of which needs a point within ε (:ref:`chapter 1 <ch-thresholds>`).
"""

binary_search = Bound(sp.ceiling(sp.log(m + 1, 2)), (m,), ())
"""Requests with which binary search learns the labels of m points.

A threshold can label them in m + 1 ways, and each request halves those
(:ref:`chapter 1 <ch-thresholds>`).
"""

active_thresholds = Bound(
    binary_search.expr.subs(m, sp.ceiling(passive_thresholds.expr)), (eps, delta), _ACCURACY
)
"""Requests with which binary search finds a threshold to within ε with probability 1 - δ.

It searches as many points as passive learning would label (:ref:`chapter 1 <ch-thresholds>`).
"""

sauer = Bound((sp.E * m / d) ** d, (m, d), (m >= d,))
"""Sauer's bound on the number of labellings of m points, in its closed form.

`al.sauer` is the sharper sum of binomial coefficients (:ref:`chapter 3 <ch-erm>`).
"""

lemma1 = Bound(
    C_P / ell * (d * sp.log(sp.E * ell / d) + sp.log(1 / alpha)),
    (ell, d, alpha),
    (ell >= d, alpha < 1),
)
"""By Lemma 1, with probability 1 - α, no classifier that fits ℓ examples errs more than this.

The examples are independent, and a member of the class labels them. The constant is `C_P`, 3.15
(:ref:`chapter 3 <ch-erm>`).
"""

erm = Bound(
    sp.ceiling(2 * C_P / eps * (d * sp.log(2 * C_P / eps) + sp.log(1 / delta))),
    (eps, delta, d),
    _ACCURACY,
)
"""Random labels that bring Lemma 1 down to ε, a label complexity of ERM without noise.

The constant is `C_P`, 3.15 (:ref:`chapter 3 <ch-erm>`).
"""

erm_corollary = Bound(
    c / eps * (d * Log(1 / eps) + sp.log(1 / delta)), (eps, delta, d, c), (*_ACCURACY, c >= 1)
)
"""The lecture's form of `al.bounds.erm`, for an unnamed constant c.

It holds with c = 18 (:ref:`chapter 3 <ch-erm>`).
"""

theta_sphere = Bound(2 * sp.pi / sp.beta(sp.S.Half, (d - 1) / 2), (d,), (d >= 2,))
"""θ for halfspaces through the origin on the sphere in ℝᵈ, which is 2√π Γ(d/2)/Γ((d - 1)/2).

B is the beta function. This is the exact value for uniform points and any target, and it grows
like √(2πd) (:ref:`chapter 5 <ch-disagreement>`).
"""

cal_halvings = Bound(sp.ceiling(sp.log(1 / eps, 2)), (eps,), (eps < 1,))
"""How many times P(DIS(V)) must halve to fall from 1 to ε.

It is the number of blocks, K, in :ref:`chapter 6 <ch-cal-complexity>`.
"""

_CAL = (eps, delta, d, theta), (*_ACCURACY, theta >= 1)

cal_block = Bound(
    erm.expr.subs({eps: 1 / (2 * theta), delta: delta / cal_halvings.expr}, simultaneous=True),
    *_CAL,
)
"""The block length L, or labels that halve P(DIS(V)), for any θ ≥ max(θ_f(ε), 1).

Unless it fails, a block halves that mass or brings every member's error to ε. The blocks share
δ equally (:ref:`chapter 6 <ch-cal-complexity>`).
"""

cal = Bound(cal_block.expr * cal_halvings.expr, *_CAL)
"""A label complexity of CAL without noise, for any θ ≥ max(θ_f(ε), 1).

After so many labels, with probability 1 - δ, every member of the version space errs at most ε
(:ref:`chapter 6 <ch-cal-complexity>`).
"""

cal_theorem = Bound(
    c * theta * (d * Log(theta) + Log(Log(1 / eps) / delta)) * Log(1 / eps),
    (*_CAL[0], c),
    _CAL[1],
)
"""The lecture's form of `al.bounds.cal`, for an unnamed constant c.

It holds with c = 113 (:ref:`chapter 6 <ch-cal-complexity>`).
"""


# With noise

kappa, K, a = sp.symbols("kappa K a", positive=True)
diam, R, D = sp.symbols("diam R D", nonnegative=True)
i = sp.Symbol("i", nonnegative=True, integer=True)

_COMPLEXITY = d * Log(m) + sp.log(1 / alpha)

e_tilde = Bound(
    c * (sp.sqrt(diam * _COMPLEXITY / m) + _COMPLEXITY / m),
    (diam, m, d, alpha, c),
    (diam <= 1, alpha < 1),
)
"""Ẽ of Lemma 2, for a set of diameter `diam`. Its last term adds d Log m to the slide's.

With probability 1 - α, each member's excess error within the set is within Ẽ of its excess on m
examples. It holds with c = 168 (:ref:`chapter 8 <ch-excess>`).
"""

erm_excess = Bound(e_tilde.expr.subs({diam: 1, alpha: delta}), (m, d, delta, c), (delta < 1,))
"""The excess error of ERM under any noise, by the first corollary of Lemma 2.

It holds with probability 1 - δ on m examples, with the c of `e_tilde`, which may be 168
(:ref:`chapter 8 <ch-excess>`).
"""

erm_excess_tsybakov = Bound(
    c * (_COMPLEXITY.subs(alpha, delta) / m) ** (kappa / (2 * kappa - 1)),
    (m, d, delta, kappa, c),
    (delta < 1, kappa >= 1),
)
"""The excess error of ERM on m examples under Tsybakov's condition, with probability 1 - δ.

c may be 16μ times the square of the constant of `e_tilde` (:ref:`chapter 8 <ch-excess>`).
"""

erm_tsybakov = Bound(
    c * eps ** (1 / kappa - 2) * (d * Log(d / eps) + sp.log(1 / delta)),
    (eps, delta, d, kappa, c),
    (*_ACCURACY, kappa >= 1),
)
"""Labels that bring ERM's excess error to ε under Tsybakov's condition.

c depends only on μ and κ (:ref:`chapter 8 <ch-excess>`).
"""

u_hat = Bound(
    K * (R + sp.sqrt(D * sp.log(Log(m) / delta) / m) + sp.log(1 / delta) / m),
    (R, D, m, delta, K),
    (D <= 1, delta < 1),
)
"""Û on a whole sample, from its Rademacher process R and its empirical diameter D.

With K = 752 it takes the place of Ẽ in Lemma 2, and a learner can compute it: `al.u_hat` does so
from the points (:ref:`chapter 8 <ch-excess>`).
"""

u_hat_epoch = Bound(
    K * (R + sp.sqrt(D * sp.log(sp.Max(i, 1) / alpha) / 2**i) + sp.log(1 / alpha) / 2**i),
    (R, D, i, alpha, K),
    (D <= 1, alpha < 1),
)
"""Û on the epoch of 2ⁱ points.

With K = 752 and i ≥ 1 it is the margin of the lecture's rule in RobustCAL. `al.u_hat_epoch`
computes it from the points (:ref:`chapter 9 <ch-robust>`).
"""

epoch_excess = Bound(
    a * ((d * i + sp.log(1 / delta)) / 2**i) ** (kappa / (2 * kappa - 1)),
    (i, d, delta, kappa, a),
    (i >= 1, delta < 1, kappa >= 1),
)
"""By Claim 2, a bound on the excess error of every member of RobustCAL's i-th version space.

With the lecture's rule and under Tsybakov's condition, it holds for all i at once with
probability 1 - δ. The constant a depends only on μ and κ, and is chosen so that the induction
from one epoch to the next closes (:ref:`chapter 10 <ch-robust-complexity>`).
"""

robust_cal = Bound(
    c * theta * eps ** (2 / kappa - 2) * d * Log(d / (eps * delta)) ** 2,
    (eps, delta, d, theta, kappa, c),
    (*_ACCURACY, theta >= 1, kappa >= 1),
)
"""Labels that bring RobustCAL, with the lecture's rule, to excess error ε; θ ≥ θ_f(ε^(1/κ)).

It holds with probability 1 - δ under Tsybakov's condition, and c depends only on μ and κ
(:ref:`chapter 10 <ch-robust-complexity>`). For `RuleA` and `RuleB`,
:ref:`chapter 15 <ch-default>` proves the same form, with d from the rule's growth function.
"""

attach_docstrings(globals())
