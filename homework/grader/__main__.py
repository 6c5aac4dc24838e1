"""The command line."""

import argparse
import os
import sys
from io import TextIOWrapper
from pathlib import Path
from types import ModuleType
from typing import cast

from .assignment import Assignment, Refusal
from .batch import grade_batch
from .editions import with_history
from .handout import recorded, write_handouts
from .isolation import Isolation
from .master import find_masters, read_master, read_practice
from .secret import PRACTICE, course_secret, saved_secrets
from .verify import faults

ROOT = Path(__file__).parents[2]
SECRETS, RECORDS = "course-secret.txt", "handed-out"  # beside the masters


def parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--masters", type=Path, default=ROOT / "homework", help="their folder")
    shared.add_argument(
        "--secret",
        default=os.environ.get("COURSE_SECRET", ""),
        help="default: the last line of course-secret.txt",
    )
    running = argparse.ArgumentParser(add_help=False, parents=[shared])
    running.add_argument("--no-sandbox", action="store_true", help="run code without isolation")
    running.add_argument("--seconds", type=float, default=20, help="for one cell or check")

    top = argparse.ArgumentParser(prog="python -m homework.grader")
    commands = top.add_subparsers(required=True)
    handout = commands.add_parser("handout", parents=[shared], help="write the students' copies")
    handout.add_argument("name", nargs="?", help="default: every assignment")
    handout.add_argument("--out", type=Path, default=ROOT / "_build/homework")
    handout.add_argument("--practice", action="store_true", help="the site's copies: no secret")
    handout.set_defaults(command=_handout)
    grade = commands.add_parser("grade", parents=[running], help="write a gradebook and feedback")
    grade.add_argument("name")
    grade.add_argument("submissions", help="a folder, a zip file or one notebook")
    grade.add_argument("--out", type=Path, help="default: grades/NAME")
    grade.add_argument("--roster", default="", help="the platform's gradebook export")
    grade.add_argument("--again", default="", help="run anew the files with this in their names")
    grade.set_defaults(command=_grade)
    verify = commands.add_parser("verify", parents=[running], help="test the masters' own checks")
    verify.add_argument("name", nargs="?", help="default: every assignment")
    verify.set_defaults(command=_verify)
    return top


def _handout(given: argparse.Namespace) -> None:
    paths = find_masters(given.masters, given.name or None)
    if given.practice:
        write_handouts([read_practice(path) for path in paths], given.out / "practice", True)
        return
    secret = _secret(given, create=True)
    masters = [read_master(path, secret) for path in paths]
    records, secrets = given.masters / RECORDS, saved_secrets(given.masters / SECRETS)
    write_handouts([recorded(each, records, secrets, given.out) for each in masters], given.out)
    print(f"What you hand out is recorded in {records}. Keep it with {SECRETS}.")


def _grade(given: argparse.Namespace) -> None:
    (path,) = find_masters(given.masters, given.name)
    if not given.submissions:
        raise Refusal("Say where the submissions are: SUBMISSIONS=a folder or a zip file.")
    assignment = _assignment(given, path)
    source = Path(given.submissions).expanduser()
    out = (given.out or ROOT / "grades" / path.stem).expanduser()
    isolation = _isolation(given, source, out)
    roster = Path(given.roster).expanduser() if given.roster else None
    grade_batch(assignment, source, out, isolation, roster, given.again)


def _verify(given: argparse.Namespace) -> None:
    isolation, count = _isolation(given), 0
    for path in find_masters(given.masters, given.name or None):
        found = list(faults(read_master(path, given.secret or PRACTICE), isolation))
        print(f"{path.stem}:", "\n  ".join(["", *found]) or "ok", flush=True)
        count += len(found)
    if count:
        raise Refusal(f"Faults found: {count}.")


def _assignment(given: argparse.Namespace, path: Path) -> Assignment:
    assignment = read_master(path, _secret(given, create=False)).assignment
    return with_history(assignment, given.masters / RECORDS, saved_secrets(given.masters / SECRETS))


def _secret(given: argparse.Namespace, create: bool) -> str:
    return course_secret(given.masters / SECRETS, given.secret, create)


def _isolation(given: argparse.Namespace, *private: Path) -> Isolation:
    if not given.seconds > 0:
        raise Refusal(f"--seconds must be positive, not {given.seconds}.")
    isolation = Isolation(not given.no_sandbox, (given.masters, *private), given.seconds)
    isolation.require()
    if given.no_sandbox:
        print("Running notebooks WITHOUT isolation, as you asked.", file=sys.stderr)
    return isolation


def main() -> None:
    # nbformat would load a parser of web addresses, which takes half our start and is never used.
    sys.modules.setdefault("rfc3987_syntax", cast(ModuleType, None))
    given = parser().parse_args()
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")  # any name can be shown
    try:
        given.command(given)
    except (Refusal, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to go on from here.")


if __name__ == "__main__":
    main()
