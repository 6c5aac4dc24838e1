"""The marks in a master notebook, which are a subset of otter-grader's."""

import ast
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
lazy import nbformat

from .assignment import Refusal
from .names import without_magics

BOUNDARY = re.compile(r"#+\s*(BEGIN|END)\s*(QUESTION|SOLUTION|PROMPT|TEST)S?\b", re.I)
IGNORED = re.compile(r"#\s*ignore|##\s*ignore\s*##", re.I)
SENTENCE = re.compile(r"#\s*[Ii]gnored? +(?!(?i:this|me|cell)\b)\w")  # "Ignore the noise"
WRONG = re.compile(r"#\s*IGNORE\W*(PARTLY\s+)?WRONG\b[: ]*(.*)", re.I)
SOLUTION = re.compile(r"#\s*(SOLUTION\b|(?i:solution(\s+no\s+prompt)?\s*$))")
LEFT_OUT = re.compile(r"#\s*((?i:solution\s+no\s+prompt|(begin|end)\s+prompt)|SEED)\s*$")
TARGET = re.compile(r"\s*(?:[\w.]+(?:\[[^=]*\])*(?:,\s*)?)++\s*(?::[^=]+)?=(?!=)")
# None of these may be left in what students get.
STRAY = re.compile(
    r"(?i:#\s*(begin|end)[\s_-]*(solution|tests?|question|prompt|ignore|hidden)\b)"
    r"|#\s*(SOLUTION|HIDDEN)\b|```otter"
)
OTTER = re.compile(r"\b(import otter|from otter|otter\.\w+|grader\.(check|export))")
OTTERS_OWN = ("all_or_nothing", "export", "success_message", "failure_message")
QUESTION_KEYS = {"name": str, "points": float, "manual": bool, "check_cell": bool}


class Mistake(Exception):
    """A fault in the cell that is being read."""


@dataclass(frozen=True)
class Wrong:
    """A wrong answer kept in a master, which must earn nothing, or less than all if `partly`."""

    question: str
    why: str
    partly: bool
    source: str


@dataclass
class Piece:
    """A cell of a master. `part` is the innermost block around it, such as SOLUTION."""

    place: str
    kind: str
    text: str
    attachments: dict[str, Any]
    part: str = ""
    stub: str | None = None
    """What students get of it."""


@dataclass
class Section:
    """A question's cells, or with no settings those between two questions."""

    place: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    pieces: list[Piece] = field(default_factory=list)
    wrong: list[Wrong] = field(default_factory=list)


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Say where a mistake is."""
    try:
        yield
    except Mistake as mistake:
        raise Refusal(f"{place}: {mistake}") from None
    except SyntaxError as error:
        raise Refusal(f"{place}: line {error.lineno} is not Python: {error.msg}.") from None


def read_sections(path: Path) -> list[Section]:
    """A master's cells, without those that only mark or are ignored."""
    sections, blocks = [Section()], list[tuple[str, str]]()
    for piece in _pieces(path):
        section, (first, _, rest) = sections[-1], piece.text.strip().partition("\n")
        with naming(piece.place):
            if wrong := WRONG.match(first):
                if not blocks:
                    raise Mistake("a wrong answer belongs above its question's # END QUESTION.")
                name = section.settings["name"]
                section.wrong.append(Wrong(name, wrong[2], bool(wrong[1]), rest))
            elif IGNORED.match(first) and not SENTENCE.match(first):
                continue
            elif piece.kind == "raw" and re.match(r"#\s*ASSIGNMENT CONFIG", first, re.I):
                print(f"{piece.place}: only otter reads this, so it has no effect.")
            elif piece.kind == "raw" and first.startswith("#"):
                if not (mark := BOUNDARY.match(first)):
                    raise Mistake("this mark is not supported. Correct it, or delete the cell.")
                begins, block = mark[1].upper() == "BEGIN", mark[2].upper()
                _nest(blocks, begins, block.replace("TEST", "TESTS"), piece.place)
                if block == "QUESTION":
                    sections.append(Section(piece.place, _question(rest) if begins else {}))
            else:
                if SENTENCE.match(first):
                    print(f"{piece.place}: this is no mark. `# IGNORE` would leave the cell out.")
                piece.part = blocks[-1][0] if blocks else ""
                piece.text = "\n".join(_without_ignored(piece.text))
                piece.stub = _stub(piece)
                section.pieces.append(piece)
    for block, place in blocks[-1:]:
        raise Refusal(f"{place}: no # END {block} follows.")
    return sections


def read_settings(text: str, kinds: dict[str, type]) -> dict[str, Any]:
    """Lines such as `points: 4`."""
    settings: dict[str, Any] = {}
    for line in filter(None, (line.partition("#")[0].strip() for line in text.split("\n"))):
        found = re.fullmatch(r"(\w+)\s*[:=]\s*(.*)", line)
        if found and found[1] in OTTERS_OWN:
            print(f"`{line}`: only otter reads this, so it has no effect.")
            continue
        if not found or (key := found[1].lower()) not in kinds:
            raise Mistake(f"`{line}` is not supported. The settings are {', '.join(kinds)}.")
        if key in settings:
            raise Mistake(f"{key} is set twice.")
        value: Any = found[2].strip("\"'")
        with suppress(yaml.YAMLError):
            value = value if kinds[key] is str else yaml.safe_load(value)
        if kinds[key] is bool and not isinstance(value, bool):
            raise Mistake(f"{key} must be true or false, not `{found[2]}`.")
        numbers = value if isinstance(value, list) and kinds is QUESTION_KEYS else [value]
        if kinds[key] is float and not all(
            type(number) in (int, float) and 0 <= number < math.inf for number in numbers
        ):
            raise Mistake(f"{key} must be one number, such as 4 or 2.5, not `{found[2]}`.")
        settings[key] = value
    return settings


def resembles(word: str, *marks: str) -> bool:
    """Whether a word is one of these marks, perhaps mistyped."""
    return any(
        mark[0] == word[0].upper() for mark in get_close_matches(word.upper(), marks, 1, 0.8)
    )


def _pieces(path: Path) -> Iterator[Piece]:
    try:
        cells = nbformat.reads(path.read_text("utf-8-sig"), 4).cells
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise Refusal(f"{path.name} is not a notebook in UTF-8: {error}") from None
    for number, cell in enumerate(cells, start=1):
        text = cell.source.replace("\r\n", "\n")
        place = f"{path.name}, cell {number} ({text.strip().partition('\n')[0][:50]})"
        yield Piece(place, cell.cell_type, text, cell.get("attachments", {}))


def _nest(blocks: list[tuple[str, str]], begins: bool, block: str, place: str) -> None:
    if begins and len(blocks) == (block != "QUESTION"):
        blocks.append((block, place))
    elif not begins and blocks and blocks[-1][0] == block:
        blocks.pop()
    elif not begins and block not in dict(blocks):
        raise Mistake(f"no raw cell with # BEGIN {block} comes before it.")
    elif blocks:
        raise Mistake(f"a raw cell with # END {blocks[-1][0]} must come before it.")
    else:
        raise Mistake("a raw cell with # BEGIN QUESTION must come before it.")


def _question(text: str) -> dict[str, Any]:
    settings = read_settings(text, QUESTION_KEYS)
    if not re.fullmatch(r"\w[\w. -]*", settings.get("name", "")):
        raise Mistake("a question needs a line such as `name: q7`, of letters and digits.")
    return settings


def _outside(block: str, lines: list[str]) -> Iterator[tuple[int, str]]:
    """The numbered lines that are not within such a block. Its first line counts as outside."""
    inside = False
    for number, line in enumerate(lines):
        if mark := re.search(rf"#\s*(BEGIN|END)\s*{block}\b", line, re.I):
            if inside == (mark[1].upper() == "BEGIN"):
                raise Mistake(f"`{line.strip()}` in line {number + 1} has no partner.")
            if inside := not inside:
                yield number, line
        elif not inside:
            yield number, line
    if inside:
        raise Mistake(f"# BEGIN {block} has no # END {block}. Should this be a raw cell?")


def _without_ignored(text: str) -> Iterator[str]:
    for _, line in _outside("IGNORE", text.split("\n")):
        if not re.search(r"#\s*(IGNORE\s*$|(?i:BEGIN\s*IGNORE\b))", line):
            yield line


def _stub(piece: Piece) -> str | None:
    if piece.part == "TESTS" or (piece.part == "SOLUTION" and piece.kind != "code"):
        return None
    stub = "\n".join(_without_solutions(piece.text)) if piece.kind == "code" else piece.text
    if stray := STRAY.search(stub):
        raise Mistake(f"`{stray[0]}` has no effect here, so students would get this cell.")
    if piece.kind == "code":
        if used := OTTER.search(stub):
            raise Mistake(f"`{used[0]}` is not supported, since students do not have otter.")
        for comment in re.findall(r"#+ *([A-Z][A-Z _-]+|\w+)\W*$", stub, re.M):
            if any(resembles(word, "SOLUTION", "HIDDEN") for word in re.split("[ _-]", comment)):
                raise Mistake(f"`# {comment}` hides nothing. Correct it, or reword the comment.")
    return stub


def _without_solutions(text: str) -> Iterator[str]:
    lines, statements, done = text.split("\n"), {}, -1
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(without_magics(text))):
            if isinstance(node, ast.stmt) and not hasattr(node, "body"):
                first, last = node.lineno - 1, (node.end_lineno or 0) - 1
                # A mark at either end of a statement hides the whole of it.
                for end in (last, first):
                    if SOLUTION.search(lines[end]):
                        statements[first] = last, lines[end]
    for number, line in _outside("SOLUTION", lines):
        if number <= done:
            continue
        done, marked = statements.get(number, (number, line))
        dots = line[: len(line) - len(line.lstrip())] + "..."
        if begin := re.search(r"#\s*BEGIN\s*SOLUTION(\W*NO\s*PROMPT)?", line, re.I):
            yield from [] if begin[1] else [dots]
        elif LEFT_OUT.search(marked):
            continue
        elif SOLUTION.search(marked) and not line.lstrip().startswith("#"):
            yield f"{target[0]} ..." if (target := TARGET.match(line)) else dots
        elif not SOLUTION.search(line) or SOLUTION.match(line.lstrip()):
            yield line
