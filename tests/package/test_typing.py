"""A user's program, against the package's types."""

import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_a_users_program_runs_and_passes_strict_mypy():
    program = Path(__file__).with_name("typed_program.py")
    runpy.run_path(str(program))
    # As for an installed package, mypy reads our signatures; `make lint` checks the bodies.
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", str(program)]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert said == "Success: no issues found in 1 source file\n"
