"""`cardkit grade`: grade one student's submission, or a whole class."""

import argparse
import json
import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

from cardkit import InvalidValueError
from cardkit._support.text import escape_control_characters
from cardkit.cli._output_files import (
    OutputFile,
    add_force_argument,
    check_output_directory,
    prepare_output_file,
)
from cardkit.cli._signals import exit_on_termination_signal
from cardkit.cli._terminal import GREEN, RED, colorize_text, print_json, show_progress_bar
from cardkit.homework import ASSIGNMENT_NAMES, Gradebook, Marks, check_upload, grade

SUMMARY = "grade the homework, for one student or a class"

_MIN_REPORT_WIDTH = 40
# The width when the output is not a terminal, which leaves messages unwrapped.
_FALLBACK_REPORT_WIDTH = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("paths", type=Path, nargs="+", metavar="PATH", help="a file, or a class's directory or zip")
    add("--assignment", choices=ASSIGNMENT_NAMES, default="hw8", help="default: hw8")
    add("--json", action="store_true", help="print JSON, with every message")
    add("--csv", type=Path, metavar="FILE", help="write a row for each student")
    add("--feedback", type=Path, metavar="DIR", help="write a report for each student")
    add("--gradescope", type=Path, metavar="FILE", help="write one student's results.json")
    add("--scheme", type=Path, metavar="FILE", help="custom points and late penalty, in TOML")
    add("--roster", type=Path, metavar="FILE", help="Canvas's export, or Moodle's worksheet")
    add("--upload", type=Path, metavar="DIR", help="write marks.csv and feedback.zip for the LMS")
    add("--column", metavar="TITLE", help="the roster's column for --upload to fill")
    add("--replace-grades", action="store_true", help="let --upload replace existing grades")
    add_force_argument(parser)


def run_command(options: argparse.Namespace) -> None:
    """Grade every submission, write the requested files, and print the results."""
    csv_file = _prepare_csv_file(options)
    gradescope_file = options.gradescope and prepare_output_file(
        "--gradescope", options.gradescope, overwrite=True, suffixes=(".json",)
    )
    _check_output_directories(options)
    _check_upload_options(options)
    # Raising SystemExit on a signal lets the grader delete its copies of the submissions.
    with exit_on_termination_signal(), show_progress_bar("Grading") as progress:
        gradebook = grade(
            *options.paths,
            assignment=options.assignment,
            scheme=options.scheme,
            roster=options.roster,
            progress=progress,
            single_student=bool(options.gradescope),
        )
    warnings = gradebook.needs_you
    message_stream = sys.stderr if options.json else sys.stdout
    # The results are printed even if a file cannot be written.
    try:
        _check_output_directories(options)
        if csv_file:
            with csv_file.reserve_path() as path:
                gradebook.write_csv(path, overwrite=True)
        if gradescope_file:
            gradescope_file.write_bytes(_format_gradescope_results(gradebook[0]))
        if options.feedback:
            gradebook.write_feedback(options.feedback, overwrite=True)
        if options.upload:
            warnings += gradebook.write_upload(
                options.upload,
                column=options.column,
                overwrite=True,
                replace_grades=options.replace_grades,
            )
    finally:
        _print_results(gradebook, options)
        _print_warnings(warnings, message_stream)
    if options.upload:
        print(f"\n{gradebook.format_upload_steps(options.upload)}", file=message_stream)


def _prepare_csv_file(options: argparse.Namespace) -> OutputFile | None:
    if not options.csv:
        return None
    if options.roster and options.csv.exists() and options.csv.samefile(options.roster):
        raise InvalidValueError(f"--csv: {str(options.csv)!r} is the roster; choose another path")
    return prepare_output_file("--csv", options.csv, overwrite=options.force, suffixes=(".csv",))


def _check_output_directories(options: argparse.Namespace) -> None:
    for flag, directory in [("--feedback", options.feedback), ("--upload", options.upload)]:
        if directory:
            check_output_directory(flag, directory, overwrite=options.force)


def _check_upload_options(options: argparse.Namespace) -> None:
    if not options.upload:
        if options.column:
            raise InvalidValueError("--column requires --upload")
        if options.replace_grades:
            raise InvalidValueError("--replace-grades requires --upload")
        return
    if not options.roster:
        raise InvalidValueError("--upload requires a Canvas or Moodle export; pass it as --roster")
    check_upload(options.upload, roster=options.roster, column=options.column)
    if options.csv and options.csv.resolve() == (options.upload / "marks.csv").resolve():
        raise InvalidValueError("--upload writes that marks.csv; choose another path for --csv")


def _format_gradescope_results(marks: Marks) -> bytes:
    results = {
        "score": marks.score or 0,
        "tests": [asdict(test) for test in marks.tests],
        "output": marks.note,
        "output_format": "text",
    }
    return json.dumps(results, indent=2).encode()


def _print_results(gradebook: Gradebook, options: argparse.Namespace) -> None:
    if options.json:
        print_json([asdict(marks) for marks in gradebook])
    elif len(gradebook) == 1:
        terminal_width = shutil.get_terminal_size(fallback=(_FALLBACK_REPORT_WIDTH, 0)).columns
        width = max(terminal_width, _MIN_REPORT_WIDTH)
        print(gradebook[0].format_report(width=width, style_verdict=_colorize_verdict))
    else:
        print(gradebook.format_table())
        if not (options.feedback or options.upload):
            print("For each student's report, add --feedback DIR.")


def _colorize_verdict(verdict: str, has_passed: bool) -> str:
    return colorize_text(verdict, GREEN if has_passed else RED)


def _print_warnings(warnings: list[str], stream: TextIO) -> None:
    if not warnings:
        return
    print("\nNeeds you:", file=stream)
    for warning in warnings:
        print(f"  {escape_control_characters(warning)}", file=stream)
