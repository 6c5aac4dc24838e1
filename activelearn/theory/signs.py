"""Symbolic proofs that an expression is zero, or never negative, on a domain."""

import sympy as sp

Domain = dict[sp.Symbol, tuple[sp.Expr, sp.Expr]]

MAX_SIZE = 120  # operations; on larger expressions SymPy's limits can take minutes
_SMOOTH = (sp.exp, sp.log, sp.sin, sp.cos)


def unconstrained(expression: sp.Expr, domain: Domain) -> tuple[sp.Expr, list[sp.Symbol]]:
    """The expression in new variables that range freely, most of them over (0, ∞)."""
    free = []
    for index, (symbol, (low, high)) in reversed(list(enumerate(domain.items()))):
        # An integer's range includes its ends, which only a half-line can map onto.
        closed = bool(symbol.is_integer)
        p = sp.Symbol(f"_p{index}", **{"nonnegative" if closed else "positive": True})
        if low == -sp.oo and high == sp.oo:
            p = value = sp.Symbol(f"_p{index}", real=True)
        elif low == -sp.oo:
            value = high - p
        else:
            value = low + p if high == sp.oo or closed else (low + high * p) / (1 + p)
        expression = expression.subs(symbol, value)
        free.append(p)
    return expression, free


def is_zero(expression: sp.Expr) -> bool:
    """Whether SymPy reduces the expression to 0."""
    return any(sp.simplify(form) == 0 for form in (_tidy(expression), expression))


def is_nonnegative(expression: sp.Expr, free: list[sp.Symbol], depth: int = 2) -> bool:
    """Whether the expression is provably at least 0, from its form or its derivatives."""
    if expression.is_nonnegative:
        return True
    if expression.has(sp.ceiling, sp.floor, sp.Max, sp.Min, sp.Piecewise, sp.Sum, sp.Integral):
        return False
    tidy = _tidy(expression)
    factored = sp.factor(tidy)
    if tidy.is_nonnegative or factored.is_nonnegative or sp.expand(tidy).is_nonnegative:
        return True
    if not depth or sp.count_ops(tidy) > MAX_SIZE:
        return False
    core = sp.Mul(*(part for part in sp.Mul.make_args(factored) if not part.is_positive))
    forms = [tidy] if core == factored else [tidy, core]
    return any(_by_slope(form, p, free, depth) for form in forms for p in free if form.has(p))


def _by_slope(expression: sp.Expr, p: sp.Symbol, free: list[sp.Symbol], depth: int) -> bool:
    """Whether it is smooth and monotone in p on (0, ∞), and at least 0 at its lower end."""
    if not p.is_nonnegative or not _is_smooth(expression):
        return False
    slope = sp.diff(expression, p)
    for sign, end, side in ((1, 0, "+"), (-1, sp.oo, "-")):
        if is_nonnegative(sign * slope, free, depth - 1):
            try:
                least = sp.limit(expression, p, end, side)
            except (NotImplementedError, ValueError, TypeError, sp.PoleError):
                continue
            if not least.has(sp.Limit, sp.AccumBounds, sp.nan, sp.zoo, sp.oo, -sp.oo):
                return is_nonnegative(least, free, depth)
    return False


def _is_smooth(expression: sp.Expr) -> bool:
    """No pole, branch point or jump, across which a derivative would say nothing."""
    risky = [
        power.base for power in expression.atoms(sp.Pow)
        if not (power.exp.is_Integer and power.exp.is_positive)
    ] + [log.args[0] for log in expression.atoms(sp.log)]  # fmt: skip
    return all(isinstance(f, _SMOOTH) for f in expression.atoms(sp.Function)) and all(
        sp.factor(base).is_positive for base in risky
    )


def _tidy(expression: sp.Expr) -> sp.Expr:
    """Factor inside logarithms and powers, where signs then show, and split them up."""
    expression = expression.replace(sp.log, lambda inside: sp.log(sp.factor(inside)))
    expression = expression.replace(
        lambda part: part.is_Pow and not part.exp.is_Integer,
        lambda part: sp.factor(part.base) ** sp.factor(part.exp),
    )
    return sp.expand_log(sp.expand_power_base(expression))
