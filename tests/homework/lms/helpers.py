"""Rosters and downloads for the upload tests, and a fake of the test runner."""

import re
from pathlib import Path

from cardkit.homework._execution.result import ExecutionResult, Status
from tests.helpers import DATA_DIRECTORY
from tests.homework.helpers import make_zip, write_files

GRADES_PATH = Path("back/marks.csv")
FEEDBACK_PATH = Path("back/feedback.zip")
UPLOAD_COMMAND = ("grade", "class.zip", "--roster", "roster.csv", "--upload", "back")
POINTS_BY_CLASS = frozendict(Card=30, Hand=40, Deck=30)
SYNTAX_ERROR_SOURCE = "class Card:\n    def __init__(self)\n"

CANVAS_ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW7 (554),HW8 (555),HW80 (556),Current Score
,,,,,,Manual Posting,,
    Points Possible,,,,,100.00,12.50,"1,000.00",(read only)
"Lee, Ann",101,S001,alee,Sec A,90.00,,,90.00
"Ray, Bo",102,S002,bray,Sec A,EX,,,
"=Fox, Cy",103,S003,cfox,Sec A,,,,
"Oak, Di",104,S004,doak,Sec B,,EX,,
"Pym, Ed",105,S005,epym,Sec B,,9.00,,
"Núñez, Fay",106,S006,fnun,Sec B,,8.00,,
"""
MOODLE_ROSTER = """\
Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,\
Last modified (submission),Online text,Last modified (grade),Feedback comments
Participant 4701,Ann Lee,alee@example.edu,Submitted,,25.00,Yes,-,=1+1,-,"- Good; see
me, ""soon\"""
Participant 4702,Bo Ray,bray@example.edu,Submitted,7.00,25.00,Yes,-,,"3 June 2030, 2:14 PM",Kept
Participant 4703,=Cy Fox,cfox@example.edu,Submitted,,25.00,Yes,-,,-,
Participant 4704,Di Oak,doak@example.edu,Submitted,,25.00,No,-,,-,
"""


def make_source(*correct_classes):
    """Return a submission for which `run_fake_tests` passes the tests of `correct_classes`."""
    return f"class Card: ...\nclass Hand: ...\nclass Deck: ...\n# correct: {correct_classes}\n"


CARD_SOURCE = make_source("Card")


def run_fake_tests(submissions, assignment_name, scored_tests, *args, **kwargs):
    """Replace `run_submissions`, and start no process."""
    results = []
    for submission in submissions:
        comment = re.search(rb"# correct: .*", submission.main_file.data)
        if comment is None:
            results.append(ExecutionResult(Status.DID_NOT_COMPILE, "has a syntax error"))
            continue
        outputs = {
            name: "" if name.partition(".")[0] in comment[0].decode() else "Wrong: ♠, é."
            for name in scored_tests
        }
        results.append(ExecutionResult(Status.GRADED, outputs=outputs))
    return results


def make_moodle_download(*prefixes, source=CARD_SOURCE):
    """Return a download with a directory for each prefix, such as `Ann Lee_4701`."""
    return {f"{prefix}_assignsubmission_file/hw8.py": source for prefix in prefixes}


def read_sample_roster(name):
    return (DATA_DIRECTORY / "rosters" / f"{name}.csv").read_text("utf-8")


def write_inputs(download, roster):
    """Write the two files that `UPLOAD_COMMAND` reads, in the working directory."""
    write_files(".", {"class.zip": make_zip(download), "roster.csv": roster})


def get_needs_you(output):
    """Return the messages under "Needs you" in the output of `cardkit grade`."""
    section = output.partition("Needs you:\n")[2].partition("\n\n")[0]
    return [line.strip() for line in section.splitlines()]
