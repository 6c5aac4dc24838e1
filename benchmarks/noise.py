"""RobustCAL's defaults: labels, time, and how often the best classifier is lost."""

import time

import numpy as np

import activelearn as al

STRIPES = al.IntervalUnion([(0.1, 0.24), (0.4, 0.6), (0.62, 1)])


def on_line(target, rate):
    return al.Problem(al.Uniform(), target, al.Flip(rate))


def savings(trials=2000):
    C, problem = al.Thresholds(), on_line(al.Threshold(0.5), 0.1)
    good, times = 0, []
    for seed in range(trials):
        start = time.perf_counter()
        run = al.run(al.robust_cal, C, problem, 700, seed)
        times.append(1000 * (time.perf_counter() - start))
        good += problem.excess(run.h) <= 1e-4
    print(f"Excess error ≤ 1e-4 within 700 labels: {good} of {trials} runs")
    print(f"Time per run: median {np.median(times):.1f} ms, longest {max(times):.1f} ms")
    for algorithm in (al.robust_cal, al.passive):
        print(algorithm.__name__, al.label_complexity(algorithm, C, problem, 0.1001, 0.05, 300))


def survival():
    grid = al.Intervals().discretize(20)
    for C, n, trials in (
        (al.Thresholds(), 16384, 1000),
        (al.Intervals(), 1024, 200),
        (grid, 16384, 200),
    ):
        edge, middle = (al.Threshold(z) if C.vc_dim == 1 else al.Interval(z, 1) for z in (0, 0.5))
        cases = {"pure noise": (edge, 0.5), "45% flips": (middle, 0.45), "stripes": (STRIPES, 0.2)}
        for name, case in cases.items():
            problem = on_line(*case)
            best = problem.best_in(C)
            lost = sum(best not in al.run(al.robust_cal, C, problem, n, s).V for s in range(trials))
            print(f"{C!r}, {name}, {n} labels: best lost in {lost} of {trials} runs")


def slides_constant():
    C, problem = al.Thresholds().discretize(2**16), on_line(al.Threshold(0.5), 0.1)
    al.run(al.robust_cal, C, problem, 10, rule=al.LectureRule())  # loads SymPy
    start = time.perf_counter()
    run = al.run(al.robust_cal, C, problem, 6 * 10**9, rule=al.LectureRule())
    print(
        f"K = 752 on 2¹⁶ thresholds: {run.labels:,} labels in {time.perf_counter() - start:.2f} s"
    )


if __name__ == "__main__":
    savings()
    survival()
    slides_constant()
