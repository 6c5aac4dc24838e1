"""The time of the calls that the chapters make, small and large."""

import statistics
import time

import numpy as np

import activelearn as al

LINE = al.Problem(al.Uniform(), al.Threshold(0.3))
EMPTY = al.Problem(al.Uniform(), al.Interval.empty())
BOX = al.Problem(al.Uniform(2), al.Rectangle([0.2, 0.3], [0.7, 0.8]))
PLANE = al.Problem(al.Uniform(2), al.Halfspace([1, 1], -1))
SPHERE = al.Problem(al.Sphere(5), al.Halfspace([1, 2, 3, 4, 5]))


def cal(C, data, n):
    return lambda seed: al.run(al.cal, C, data, n, seed)


def erm(C, problem, m):
    noisy = al.Problem(problem.marginal, problem.target, al.Flip(0.1))
    return lambda seed: C.erm(*noisy.sample(m, seed))


def clusters(m, dim):
    rng = np.random.default_rng(0)
    y = rng.choice([-1, 1], m)
    return al.Pool(rng.standard_normal((m, dim)) + 8 * y[:, None], y)


def calls():
    yield "CAL, thresholds, 60 labels", cal(al.Thresholds(), LINE, 60)
    yield "CAL, sphere in dimension 5, 200 labels", cal(al.Halfspaces(5, False), SPHERE, 200)
    yield "CAL, rectangles, 200 labels", cal(al.Rectangles(2), BOX, 200)
    yield "CAL, empty interval, 10,000 labels", cal(al.Intervals(), EMPTY, 10**4)
    for C, problem in ((al.Thresholds(), LINE), (al.Rectangles(2), BOX), (al.Halfspaces(2), PLANE)):
        yield f"CAL, {C!r}, pool of 10⁶", cal(C, al.Pool(*problem.sample(10**6)), 10**6)
    for m, dim in ((10**6, 3), (10**4, 10)):
        name = f"CAL, two clusters, dimension {dim}, pool of {m:,}"
        yield name, cal(al.Halfspaces(dim), clusters(m, dim), m)
    yield "ERM, 3 intervals, 10⁶ noisy points", erm(al.Intervals(3), LINE, 10**6)
    yield "ERM, rectangles, 1,000 noisy points", erm(al.Rectangles(2), BOX, 1000)
    yield "ERM, halfplanes, 1,000 noisy points", erm(al.Halfspaces(2), PLANE, 1000)
    yield (
        "Λ(0.01, 0.05) of CAL on thresholds, 200 trials",
        lambda seed: al.label_complexity(al.cal, al.Thresholds(), LINE, 0.01, 0.05, seed=seed),
    )
    yield (
        "θ of halfplanes, estimated",
        lambda seed: al.disagreement_coefficient(al.Halfspaces(2), PLANE, seed=seed),
    )


def main():
    for name, call in calls():
        times = []
        for seed in range(5):
            start = time.perf_counter()
            call(seed)
            times.append(time.perf_counter() - start)
        print(f"{name:<50}{1000 * statistics.median(times):8.1f} ms")


if __name__ == "__main__":
    main()
