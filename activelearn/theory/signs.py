"""Symbolic proofs that an expression is zero, or never negative, on a domain."""

import sympy as sp

Domain = dict[sp.Symbol, tuple[sp.Expr, sp.Expr]]

MAX_SIZE = 80  # operations; on larger expressions the search can take minutes
_SMOOTH = (sp.exp, sp.log, sp.sin, sp.cos)


def proves_equal(left: sp.Expr, right: sp.Expr, domain: Domain) -> bool:
    """Whether SymPy reduces the difference to 0."""
    if sp.simplify(left - right) == 0:
        return True
    (gap,), _ = _unconstrained([left - right], domain)
    return bool(sp.simplify(_tidy(gap)) == 0)


def proves_at_most(small: sp.Expr, large: sp.Expr, domain: Domain) -> bool:
    """Whether small ≤ large follows from the form or the slopes of the gap, or of its log."""
    if sp.expand(large - small).is_nonnegative:
        return True
    sides, free = _unconstrained([small, large], domain)
    small, large = map(_tidy, sides)
    gaps = [large - small]
    if sp.factor_terms(small).is_positive and sp.factor_terms(large).is_positive:
        powers = (large - small).atoms(sp.Pow)
        exponential = (large - small).has(sp.exp) or any(p.exp.free_symbols for p in powers)
        gaps.insert(0 if exponential else 1, _tidy(sp.log(large) - sp.log(small)))
    return any(_is_nonnegative(gap, free, depth) for depth in (0, 2) for gap in gaps)


def _unconstrained(sides: list[sp.Expr], domain: Domain) -> tuple[list[sp.Expr], list[sp.Symbol]]:
    """The expressions in new variables that range freely, most of them over (0, ∞)."""
    free = []
    for index, (symbol, (low, high)) in reversed(list(enumerate(domain.items()))):
        # An integer's range includes its ends; proving the step on a half-line covers it.
        closed = bool(symbol.is_integer)
        p = sp.Symbol(f"_p{index}", **{"nonnegative" if closed else "positive": True})
        if low == -sp.oo and high == sp.oo:
            p = value = sp.Symbol(f"_p{index}", real=True)
        elif low == -sp.oo:
            value = high - p
        else:
            value = low + p if high == sp.oo or closed else (low + high * p) / (1 + p)
        sides = [side.subs(symbol, value) for side in sides]
        free.append(p)
    return sides, free


def _is_nonnegative(expression: sp.Expr, free: list[sp.Symbol], depth: int) -> bool:
    if expression.is_nonnegative:
        return True
    if sp.count_ops(expression) > MAX_SIZE:
        return False
    expanded = sp.expand(expression)
    factored = _factor(expanded)
    if expanded.is_nonnegative or factored.is_nonnegative:
        return True
    if not depth:
        return False
    # Positive factors do not change the sign, and only complicate the slope.
    forms = dict.fromkeys(
        sp.Mul(*(part for part in sp.Mul.make_args(form) if not part.is_positive))
        for form in (sp.factor_terms(expression), factored)
    )
    return any(_by_slope(form, p, free, depth) for form in forms for p in free if form.has(p))


def _by_slope(expression: sp.Expr, p: sp.Symbol, free: list[sp.Symbol], depth: int) -> bool:
    """Whether it is smooth and monotone in p on (0, ∞), and at least 0 at its lower end."""
    if not p.is_nonnegative or not _is_smooth(expression):
        return False
    for form in (expression, _tidy(expression.subs(p, 1 / p))):
        # With several variables SymPy's limit can take minutes, so those need to be continuous.
        if form.free_symbols == {p}:
            least = sp.limit(form, p, 0)
        elif _is_smooth(form.subs(p, sp.Symbol("_q", nonnegative=True))):
            least = form.subs(p, 0)
        else:
            continue
        if least.has(sp.Limit, sp.AccumBounds, sp.nan, sp.zoo, sp.oo, -sp.oo):
            continue
        if _is_nonnegative(sp.diff(form, p), free, depth - 1):
            return _is_nonnegative(least, free, depth)
    return False


def _is_smooth(expression: sp.Expr) -> bool:
    """No pole, branch point or jump, across which a derivative would say nothing."""
    powers = expression.atoms(sp.Pow)
    risky = [power.base for power in powers if not (power.exp.is_Integer and power.exp > 0)]
    risky += [log.args[0] for log in expression.atoms(sp.log)]
    return (
        not expression.has(sp.Max, sp.Min, sp.Sum, sp.Integral)
        and all(isinstance(f, _SMOOTH) for f in expression.atoms(sp.Function))
        and all(_factor(base).is_positive for base in risky)
    )


def _factor(expression: sp.Expr) -> sp.Expr:
    """Factor with each function and odd power held as one unknown, which keeps it quick."""
    odd = [power for power in expression.atoms(sp.Pow) if not power.exp.is_Integer]
    parts = sorted({*expression.atoms(sp.Function), *odd}, key=sp.default_sort_key)
    held = {part: sp.Symbol(f"_h{index}") for index, part in enumerate(parts)}
    return sp.factor(expression.xreplace(held)).xreplace({v: k for k, v in held.items()})


def _tidy(expression: sp.Expr) -> sp.Expr:
    """Factor inside logarithms and powers, where signs then show, and split them up."""
    expression = expression.replace(sp.log, lambda inside: sp.log(_factor(inside)))
    expression = expression.replace(
        lambda part: part.is_Pow and not part.exp.is_Integer,
        lambda part: _factor(part.base) ** part.exp,
    )
    return sp.expand_log(sp.expand_power_base(expression))
