"""Near-identical answers, for a person to judge."""

import hashlib
import re
from collections.abc import Iterator

import numpy as np
from rapidfuzz import fuzz, process
lazy from scipy.sparse.csgraph import connected_components

from .answers import Work
from .assignment import Question
from .sheets import Value

ALIKE = 90  # per cent
FEWEST, MOST = 40, 5000  # words and signs; shorter answers agree by chance


def similar(
    questions: tuple[Question, ...], works: list[tuple[str, Work]]
) -> Iterator[list[Value]]:
    """A table with a row for each group of students whose answers to a question are alike."""
    yield ["question", "students", "closest pair (% alike)", "who"]
    for question in questions:
        answers = [(title, _own_words(work, question)) for title, work in works]
        answers = [answer for answer in answers if len(answer[1]) >= FEWEST]
        if not (words := [answer[1] for answer in answers]):
            continue
        alike = process.cdist(words, words, scorer=fuzz.ratio, score_cutoff=ALIKE)
        np.fill_diagonal(alike, 0)
        count, groups = connected_components(alike)
        for members in sorted((np.flatnonzero(groups == i) for i in range(count)), key=len):
            if len(members) > 1:
                who = "; ".join(answers[i][0] for i in members)
                yield [question.name, len(members), int(alike[members].max()), who]


def _own_words(work: Work, question: Question) -> list[str]:
    """Without the lines that were handed out. A picture counts as 64 words."""
    given = {line.strip() for text in work.edition.handed_out for line in text.splitlines()}
    words: list[str] = []
    for cell in work.answers.get(question.name, []):
        own = " ".join(line for line in cell.source.splitlines() if line.strip() not in given)
        words += re.findall(r"\w+|\S", own.casefold())
        for _, data in () if cell.is_code else cell.pictures:
            words += hashlib.sha256(data.encode()).hexdigest()
    return words[:MOST]
