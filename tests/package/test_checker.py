import ast
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import chain
from pathlib import Path

import mpmath
import nbformat
import pytest
import sympy as sp
from sympy import exp, log, oo, sqrt

import activelearn as al
from activelearn.theory._prover import settle, sides
from activelearn.theory._prover.calculus import carry_out
from activelearn.theory._prover.enclosure import Encloser
from activelearn.theory._prover.inequalities import proves
from activelearn.theory._prover.ranges import domain_of
from activelearn.theory._prover.timebox import within

x, y = sp.symbols("x y", positive=True)
s, t = sp.symbols("s t")
k = sp.Symbol("k", integer=True)
m, n = sp.symbols("m n", integer=True, positive=True)
prime, odd = sp.Symbol("p", prime=True), sp.Symbol("j", odd=True)
negative, nonnegative = sp.Symbol("z", negative=True), sp.Symbol("u", nonnegative=True)
irrational = sp.Symbol("r", irrational=True)
UNIT = {x: (0, 1)}
TINY = sp.Rational(1, 10**40)


@pytest.mark.parametrize(
    "step",
    [
        ((1 - x) ** y, "<=", exp(-x * y), UNIT),
        (2 * exp(-y), "<=", x, {x: (0, 1), y: (log(2 / x), oo)}),
        (sp.Sum(2**-k, (k, 1, oo)), "==", 1),
        (k**2, ">=", k, {k: (1, oo)}),
        (negative, "<=", 0),
        (sp.Symbol("k", integer=True, nonzero=True) ** 2, ">=", 1),
        (1 / irrational**2, ">=", 0),
        (1 / (sqrt(x + 1) - 1), "==", (sqrt(x + 1) + 1) / x),
        (x ** (1 / 3), "==", sp.cbrt(x)),
        (0.1 + 0.2, "==", 0.3),
        (sp.Limit(x**n, n, oo), "==", 0, UNIT),  # SymPy says that it is infinite
        (sp.Limit((1 + s / n) ** n, n, oo), "==", exp(s)),
        (sp.Limit(sp.gamma(n + 0.5) / sp.gamma(n) / sqrt(n), n, oo), "==", 1),
    ],
    ids=str,
)
def test_a_proved_step_is_truthy(step):
    result = al.check(*step)
    assert result
    assert repr(result).endswith("[proved symbolically]")


def test_a_finite_domain_is_tried_in_full_and_the_result_keeps_its_ranges():
    where = {n: (1, 20), prime: (n, 30.5)}
    result = al.check(n * prime, "<=", 20 * 29, where)
    count = sum(sp.isprime(p) for a in range(1, 21) for p in range(a, 31))
    assert result
    assert result.verdict == f"proved case by case, at {count} points"
    assert result.where == where


@pytest.mark.parametrize(
    "step",
    [
        (sp.ceiling(x), "<=", x + 1),
        (exp(exp(exp(s))), ">=", s),
        (sp.cos(s), ">=", 1 - s**2 / 2),  # both sides cancel near 0
        (exp(s) - 3 * s, ">=", 3 - 3 * log(3)),  # they touch at ln 3
        (sp.atan(x) + sp.atan(1 / x), "==", sp.pi / 2),
        (sp.Sum(s**n / sp.factorial(n), (n, 1, oo)), "==", exp(s) - 1),  # SymPy divides by s
    ],
    ids=str,
)
def test_a_true_step_without_a_proof_is_falsy_and_never_refuted(step):
    result = al.check(*step)
    assert not result
    assert "only sampled" in repr(result)


FALSE_STEPS = {
    "everywhere": (1 - x, ">=", exp(-x)),
    "large": (n, "<=", 10**7),
    "large, then true again": (log(n) ** 7, "<=", n + 10**8),
    "enormous": (log(log(n + 2)), "<=", 30),
    "beyond any number": (log(log(log(log(x + 100)))), "<=", 10),
    "small": (log(1 / x), "<=", 25, UNIT),
    "in the limit": (log(1 / (1 - x)), "<=", 10**6, UNIT),
    "at the last integer": (k, "<=", 2, {k: (0, 3)}),
    "at one integer": (sp.Mod(n**2, 1009), ">=", 1, {n: (1, 1500)}),
    "at one far integer": ((n - 123456789) ** 2, ">=", 1),
    "in a corner": (x * y * s, "<=", 1 - TINY, {x: (0, 1), y: (0, 1), s: (0, 1)}),
    "by a tiny gap": (x + TINY, "<=", x),
    "by a tinier gap": (sp.sin(s) ** 2 + sp.cos(s) ** 2 + exp(-1000), "==", 1),
    "in a narrow dip": (exp(s) - 3 * s, ">=", 3 - 3 * log(3) + TINY),
    "in a dip of a special function": (sp.gamma(x), ">=", 0.8856032),
    "at one point of the plane": ((x * y - 7) ** 2 + (x - 3) ** 2, ">=", TINY),
    "at a pole that cancels": ((s**2 - 1) / (s - 1), "==", s + 1),
    "at an irrational pole": (1 / (s**2 - 2) ** 2, ">=", 0),
    "on a diagonal": (1 / (s - t) ** 2, ">=", 0),
    "not real": (sqrt(s), "==", sqrt(s)),
    "at zero": (sp.sign(nonnegative), "==", 1),
    "negative": (negative, "<=", -TINY),
    "prime": (sp.Mod(prime, 2), "==", 1),
    "odd": ((odd - 7) ** 2, ">=", 1),
    "irrational": (irrational**2, ">=", TINY),
    "named like a constant": (sp.Symbol("pi", positive=True), "<=", 4),
    "named like a function": (exp(sp.Symbol("exp")), "<=", sp.Symbol("lambda")),
    "two dummies": (sp.Dummy("x"), "==", sp.Dummy("x")),
    "a long sum": (sp.Sum(1 / m, (m, 1, n)), "<=", 100),
    "a sum without a closed form": (sp.Sum(1 / (m * log(1 + m) ** 2), (m, 1, n)), "<=", 3),
    "a sum over a pole": (sp.Sum(1 / (k * (k + 1)), (k, -2, n)), "==", -0.5 - 1 / (n + 1)),
    "one case of a limit": (sp.Limit(s / (s + t), t, 0), "==", 1),
}


@pytest.mark.parametrize("name", FALSE_STEPS)
def test_a_false_step_raises_with_a_counter_example(name):
    with pytest.raises(al.FalseStep, match=r"is false (at|as) "):
        al.check(*FALSE_STEPS[name])


def test_the_counter_example_is_shown_as_exactly_as_it_matters():
    with pytest.raises(al.FalseStep, match="at s = 1/3: the left side is undefined"):
        al.check(1 / (3 * s - 1) ** 2, ">=", 0)
    with pytest.raises(al.FalseStep, match=r"x = 1\.0 - \d.*they differ by"):
        al.check(x, "<=", 1 - TINY, UNIT)


def test_a_rounded_float_is_named():
    with pytest.raises(al.FalseStep, match=r"rounded float 1\.41421"):
        al.check((2 * x) ** 0.5, "==", sqrt(2 * x))


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ((x, "<=", 0, {x: (1, 0)}), "no point"),
        ((s, "<=", s, {s: (1, 1)}), "no point"),
        ((prime, "<=", 0, {prime: (24, 28)}), "no point"),
        ((abs(x), "<=", x, {x: (-1, 1)}), "x is declared positive"),
        ((y, ">=", 0, {s: (-TINY, 1), y: (s, 2)}), "y is declared positive"),
        ((x, "<=", 1, {sp.Symbol("x"): (0, 1)}), "2 symbols are called x"),
        ((x, "<=", 1, {"x": (0, 1)}), "maps SymPy symbols"),
        ((x, "<=", 1, {x: (0, sp.I)}), "real ends"),
        ((sp.Symbol("w", imaginary=True) ** 2, "<=", 0), "may be a real number"),
        (("x", "<=", 1), "SymPy expression"),
        ((x, "<=", oo), "finite"),
        ((sp.Function("gamma")(s), "<=", 1), r"gamma\(s\) could not be worked out"),
        ((sp.Integral(t**-2, (t, -1, 2)), "==", -1.5), "could not be worked out"),
        ((sp.Derivative(abs(s), s), "==", sp.sign(s)), "could not be worked out"),
        ((sp.Sum(2**k, (k, 1, 10**12)), ">=", 1), "could not be worked out"),
    ],
    ids=str,
)
def test_what_cannot_be_checked_is_refused_with_its_cause(step, cause):
    with pytest.raises(ValueError, match=cause):
        al.check(*step)


def random_formula(draw, depth):
    """A formula in s, and the same as a function of a `Fraction`."""
    if not depth:
        c = Fraction(draw.randint(-4, 4), 2)
        return draw.choice([(s, lambda v: v), (s - c, lambda v: v - c), (sp.S(c), lambda _: c)])
    (a, f), (b, g) = random_formula(draw, depth - 1), random_formula(draw, draw.randrange(depth))
    return draw.choice(
        [
            (a + b, lambda v: f(v) + g(v)),
            (a * b, lambda v: f(v) * g(v)),
            (a**2 - b, lambda v: f(v) ** 2 - g(v)),
            (a / (1 + b**2), lambda v: f(v) / (1 + g(v) ** 2)),
            (sqrt(a**2), lambda v: abs(f(v))),
        ]
    )


def test_the_symbolic_search_proves_no_random_step_that_fractions_refute():
    draw, proved = random.Random(0), 0
    for _ in range(60):
        (formula, value), low = random_formula(draw, 2), draw.randint(-3, 1)
        whole = draw.random() < 0.3
        symbol = sp.Symbol("v", integer=True) if whole else sp.Symbol("v", real=True)
        grid = range(low, low + 3) if whole else [low + Fraction(i, 16) for i in range(1, 32)]
        least = sp.S(min(value(Fraction(v)) for v in grid))
        domain = domain_of({symbol}, {symbol: (sp.S(low), sp.S(low + 2))})
        formula = formula.subs(s, symbol)
        assert not proves(formula, ">=", least + TINY, domain), formula
        proved += proves(formula, ">=", least - 1, domain)
    assert proved > 20


@pytest.mark.parametrize(
    "formula",
    [
        (exp(s) - 1 - s) / s**2,
        sp.gamma(s + 3) * sp.erf(s) + sp.tan(s) + sp.lowergamma(sp.Rational(1, 3), 1 + s**2),
        sp.Max(s, 0) + sp.floor(3 * s) + sp.Mod(s, 2) + sp.Heaviside(s) + abs(s) ** sp.pi,
        exp(sp.I * s) + exp(-sp.I * s) + sqrt(s - 5) * sqrt(s - 6),
        sp.Product(1 + s / m, (m, 1, 5)) + sp.Piecewise((s, s > 1), (sp.EulerGamma, True)),
    ],
    ids=str,
)
def test_an_enclosure_is_narrow_and_holds_the_value(formula):
    enclose = Encloser()
    for at in (-1.25, 2.0**-40, 1.75):
        low, high = enclose.ends(enclose(formula, {s: enclose.iv.mpf(at)}, 200))
        with mpmath.workdps(100):
            truth = mpmath.mpf(sp.re(formula.doit().subs(s, sp.Rational(at)).n(100)))
        assert low <= truth <= high
        assert high - low < 1e-30


def test_a_hard_formula_is_given_up_in_any_thread(monkeypatch):
    monkeypatch.setattr(settle, "SECONDS", 0.2)
    start = time.process_time()
    with ThreadPoolExecutor() as pool:
        step = ((x + y + s + t + 1) ** 90, ">=", sp.sin(x * y) - 2)
        assert not pool.submit(al.check, *step).result()
    assert time.process_time() - start < 4
    assert sys.monitoring.get_tool(4) is None


def test_time_spent_waiting_does_not_count():
    def work():
        time.sleep(0.3)
        return sum(abs(i) for i in range(100))

    assert within(0.1, work) == 4950


def test_a_time_limit_that_falls_in_a_finaliser_prints_nothing(monkeypatch):
    def spin():
        while True:
            pass

    def work():
        type("Slow", (), {"__del__": lambda _: spin()})()
        type("Faulty", (), {"__del__": staticmethod([].pop)})()
        spin()

    lost = []
    monkeypatch.setattr(sys, "unraisablehook", lost.append)
    assert within(0.05, work) is None
    assert [each.exc_type for each in lost] == [IndexError]
    assert sys.unraisablehook == lost.append


def corruptions(side):
    """The side with one sign, one exponent or one constant changed, by kind, made on demand."""
    side = sp.sympify(side).doit()
    parts = sorted(set(sp.preorder_traversal(side)), key=sp.default_sort_key)
    values = [p for p in parts if p in side.free_symbols or isinstance(p, sp.log | sp.exp)]
    powers = [p for p in parts if getattr(p, "is_Pow", False)] + values
    numbers = [p for p in parts if getattr(p, "is_Rational", False)]
    factors = (2, sp.S.Half)
    return {
        "sign": chain([-side], (side.xreplace({p: -p}) for p in values)),
        "exponent": (side.xreplace({p: p**e}) for p in powers for e in factors),
        "constant": chain(
            (side * e for e in factors),
            (side + e for e in (1, -1)),
            (side.xreplace({p: p * e}) for p in numbers for e in factors),
        ),
    }


def fails(*step):
    try:
        al.check(*step)
    except al.FalseStep:
        return True
    except ValueError:  # a corrupted sum or limit may be beyond reach
        pass
    return False


def test_rounding_in_mpmath_refutes_no_true_step():
    c, eps, delta = sp.symbols("c eps delta", positive=True)
    d, quarter = sp.Symbol("d", positive=True, integer=True), sp.Rational(1, 4)
    left = sp.log((1 / (delta * (eps / (2 * c)) ** d)) ** (2 * c / eps))
    right = 2 * c * (d * sp.log(2 * c / eps) + sp.log(1 / delta)) / eps
    assert al.check(left, "==", right, {eps: (0, 1), delta: (0, 1)})
    assert al.check(sp.log(c), "<=", -sp.Rational(1, 2), {c: (quarter, 2 * quarter)})


def test_a_wrong_antiderivative_from_sympy_proves_nothing(monkeypatch):
    t, end = sp.symbols("t end", positive=True)
    monkeypatch.setattr(sp.Integral, "doit", lambda *_, **__: end**3)
    with pytest.raises(ValueError, match="numerical test"):
        al.check(sp.Integral(t**2, (t, 0, end)), "==", end**3)


def steps_of(path, monkeypatch):
    """The arguments of each `al.check`, from running only the statements that they depend on."""
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    statements = [node for cell in cells for node in ast.parse(cell.source).body]
    needed, wanted = [], set()
    for statement in reversed(statements):
        nodes = list(ast.walk(statement))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        made = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        if isinstance(statement, ast.FunctionDef):
            made = {statement.name}
        imports = isinstance(statement, ast.Import | ast.ImportFrom)
        if imports or made & wanted or "al.check(" in ast.unparse(statement):
            needed.insert(0, statement)
            wanted -= made if isinstance(statement, ast.Assign | ast.FunctionDef) else set()
            wanted |= {name.id for name in names if isinstance(name.ctx, ast.Load)}
    steps = []

    def note(left, relation, right, where=None):
        left, right = (sides.read_side(side, set())[0] for side in (left, right))
        steps.append((left, relation, right, where))

    with monkeypatch.context() as patch:
        patch.setattr(al, "check", note)
        exec(compile(ast.Module(needed), path.name, "exec"), {"display": print})
    return steps


CHAPTERS = sorted(Path(__file__).parents[2].glob("book/[0-9]*.ipynb"))


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_every_step_in_the_book_fails_when_corrupted(path, monkeypatch):
    steps = steps_of(path, monkeypatch)
    assert steps
    for step in steps:
        assert al.check(*step)
    monkeypatch.setattr(settle, "proves", lambda *_: True)  # a glance is enough to refute
    for left, relation, right, where in steps:
        lefts, rights = corruptions(left), corruptions(right)
        for kind in lefts:
            wrong = chain(((a, right) for a in lefts[kind]), ((left, b) for b in rights[kind]))
            verdicts = (fails(a, relation, b, where) for a, b in wrong)
            caught = next(verdicts, True) or any(verdicts)  # a kind may have no corruption
            assert caught, f"no wrong {kind} breaks {left} {relation} {right}"


def test_an_integral_with_kinks_in_every_period_is_not_taken_from_sympy():
    area = sp.Integral(abs(sp.sin(x)), (x, 0, 10))
    assert carry_out(area, {}) in (area, 7 + sp.cos(10))  # SymPy says 3 + cos(10)


@pytest.mark.parametrize("jump", [sp.arg(x - sp.E), sp.atan2(x - sp.E, -1), sp.acot(x - sp.E)])
def test_an_angle_is_not_differentiated_across_its_jump(jump):
    slope = sp.Derivative(jump, x)
    assert carry_out(slope, {x: (sp.S.One, sp.Integer(5))}) == slope


def test_the_range_of_a_symbol_says_nothing_of_an_index_with_its_name():
    late = sp.Sum(sp.Piecewise((m, m > 5), (0, True)), (m, 1, n))
    domain = domain_of({m, n}, {m: (sp.Integer(6), oo)})
    assert not proves(late, "==", sp.Sum(m, (m, 1, n)), domain)


@pytest.mark.parametrize("constant", [sp.pi, sp.E, sp.EulerGamma, sp.Catalan, sp.GoldenRatio])
def test_a_named_constant_has_its_value(constant):
    enclose = Encloser()
    assert [*map(float, enclose.ends(enclose(constant, {}, 99)))] == [float(constant)] * 2
