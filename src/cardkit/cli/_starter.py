"""`cardkit starter`: write the file that a student completes."""

import argparse
from pathlib import Path

from cardkit import InvalidValueError
from cardkit.homework import ASSIGNMENT_NAMES, write_starter

SUMMARY = "write the homework's classes for you to fill in"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("file", type=Path, nargs="?", metavar="FILE", help="default: hw8.py")
    parser.add_argument("--assignment", choices=ASSIGNMENT_NAMES, help="default: hw8")


def run_command(options: argparse.Namespace) -> None:
    """Write the starter, and print the command that grades it."""
    assignment = options.assignment or "hw8"
    file = options.file or Path(f"{assignment}.py")
    if file.stem in set(ASSIGNMENT_NAMES) - {assignment} and not options.assignment:
        raise InvalidValueError(
            f"{str(file)!r} is named after another assignment; "
            f"did you mean: cardkit starter --assignment {file.stem}"
        )
    write_starter(file, assignment=assignment)
    quoted_path = f'"{file}"' if " " in str(file) else file
    flag = f" --assignment {assignment}" if options.assignment else ""
    grade_command = f"cardkit grade {quoted_path}{flag}"
    print(f"Wrote {quoted_path}. Fill it in, and see your score with: {grade_command}")
