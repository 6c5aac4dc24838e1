"""Every limit on size. A call sizes its work, and asks here before it starts.

docs/limits.md lists them, and a test keeps that page true.
"""

from dataclasses import dataclass

FEWER = "Use fewer points."
GRID = "Use fewer points, or a grid from discretize(steps)."
ATOMS = "Use a marginal of a few thousand sample points, Discrete(points)."


@dataclass(frozen=True)
class Limit:
    """The most of something that one call may take."""

    most: int
    unit: str

    def allow(self, size: float, job: str, remedy: str) -> None:
        """Refuse a job that takes more."""
        if size > self.most:
            raise ValueError(
                f"{job} is out of reach: the limit is {self.most:,} {self.unit}, "
                f"and it takes at least {int(size):,}. {remedy}"
            )


MEMORY = Limit(3 * 10**8, "numbers held at once")  # 2.4 GB, working copies included
WORK = Limit(6 * 10**10, "operations")  # each about a nanosecond

GRID_MEMBERS = Limit(2**20, "classifiers in a grid")
PLANE_ERM = Limit(3 * 10**7, "pairs of a point and a pivot")
SPACE_ERM = Limit(2000, "distinct points that no halfspace fits")
CONFLICTS = Limit(400, "conflicting subsets")
CONFLICT_SEARCH = Limit(2000, "conflicting subsets, summed over the rounds of the search")
HALVING_DIM = Limit(256, "features")  # as many as the members from which a split is judged
RECTANGLE_ERM = Limit(10**9, "operations")
END_PAIRS = Limit(5 * 10**7, "pairs of ends in doubt")
TABLE_LABELS = Limit(10**9, "labels, in all the labellings of a pool's distinct rows")
TABLE_BOXES = Limit(10**5, "ranges of all features but the last")
EPOCH_LABELS = Limit(2**23, "labels held one by one")

SHATTERED = Limit(14, "points")  # each one doubles the work
LABELLINGS = Limit(2**14, "labellings")
LISTED_LABELS = Limit(10**7, "labels in all")
SUBSETS = Limit(10**5, "subsets")
STAR_TESTS = Limit(3 * 10**6, "tests")
DIAMETER = Limit(10**9, "comparisons")
SEPARATE_ERRORS = Limit(10**4, "classifiers measured one by one")
ESTIMATED_ERRORS = Limit(2000, "classifiers whose errors are estimates")
EDGE_MEMBERS = Limit(2500, "classifiers")
EDGE_TABLE = Limit(2 * 10**7, "pairs of a classifier and a kind of point")

ACTIVIZED = Limit(6, "in VC dimension")  # each one doubles the work of a vote
TRIALS = Limit(10**6, "trials")
FRAMES = Limit(64, "frames")
