"""One student's score, and the report that explains it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
lazy import textwrap

from cardkit._pickle_migration import PickleMigrationMixin
from cardkit._support.text import escape_control_characters
from cardkit._support.text_tables import format_table


@dataclass(frozen=True)
class LineMarks:
    """The result of one test, such as `Hand.score`. `output` explains a failure."""

    name: str
    score: int
    max_score: int
    output: str

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Releases before 0.5.0 stored a blocked test's output with this wording.
        if match := re.fullmatch(r"Mend (.*) first\.", self.output):
            vars(self)["output"] = format_blocked_output(match[1])


@dataclass(frozen=True)
class Marks(PickleMigrationMixin):
    """One student's result. `str` gives the report, and `dataclasses.asdict` the `--json` output.

    `score` is `None` if nothing could be graded. `submission` is the path of the graded file, and
    `id` is the student's id in the LMS. `note` lists what was selected, missing, late or failing.
    """

    submission: str
    score: int | None
    max_score: int
    tests: tuple[LineMarks, ...]
    student: str
    note: str
    id: str = ""

    def __str__(self) -> str:
        return self.format_report()

    def format_report(
        self, *, width: int | None = None, style_verdict: Callable[[str, bool], str] | None = None
    ) -> str:
        """Return the report, with its messages wrapped to `width` columns if that is given.

        `style_verdict` receives each test's `pass` or `FAIL` and whether the test passed. It
        returns the text to show, for example in color.
        """
        # The note comes first, since it says whether the program would crash when it is run.
        messages = [f"Note: {self.note}", ""] if self.note else []
        if self.score is None:
            table = []
            total = f"{self.submission or self.student}: not graded"
        else:
            messages += self._format_failures()
            table = [*self._format_test_table(style_verdict), ""]
            total = f"{self.submission}: {self.score}/{self.max_score}"
        messages = [_wrap_line(escape_control_characters(line), width) for line in messages]
        return "\n".join([*messages, *table, escape_control_characters(total)])

    def _get_blocked_outputs(self) -> set[str]:
        return {format_blocked_output(test.name) for test in self.tests}

    def _format_failures(self) -> list[str]:
        """Return a section for each distinct failure, under the first test that has it."""
        blocked_outputs = self._get_blocked_outputs()
        test_names_by_output: dict[str, str] = {}
        for test in self.tests:
            if test.output and test.output not in blocked_outputs:
                test_names_by_output.setdefault(test.output, test.name)
        failure_count = len(test_names_by_output)
        affects_every_test = self.score == 0 and failure_count == 1
        lines = []
        for number, (output, test_name) in enumerate(test_names_by_output.items(), start=1):
            heading = f"To fix ({number} of {failure_count}): {test_name}"
            lines.append("To fix:" if affects_every_test else heading)
            lines += [f"    {line}" for line in output.splitlines()]
            lines.append("")
        return lines

    def _format_test_table(self, style_verdict: Callable[[str, bool], str] | None) -> list[str]:
        blocked_outputs = self._get_blocked_outputs()
        rows = []
        for test in self.tests:
            result = f"{test.score}/{test.max_score}"
            if test.output in blocked_outputs:
                result += f"  {test.output}"
            rows.append([test.name, result])
        lines = []
        for test, line in zip(self.tests, format_table(rows, "<<"), strict=True):
            verdict = "pass" if test.score else "FAIL"
            if style_verdict:
                verdict = style_verdict(verdict, bool(test.score))
            lines.append(f"  {verdict}  {escape_control_characters(line)}")
        return lines


def format_blocked_output(test_name: str) -> str:
    """Return the output of a test that fails because the test `test_name` fails."""
    return f"Fix {test_name} first."


def format_student_label(marks: Marks) -> str:
    """Return the student's name, followed by their id unless the name includes it."""
    includes_id = marks.student == marks.id or marks.student.endswith(f"({marks.id})")
    return f"{marks.student} ({marks.id})" if marks.id and not includes_id else marks.student


def _wrap_line(line: str, width: int | None) -> str:
    if width is None:
        return line
    indent_width = len(line) - len(line.lstrip()) + 2
    return textwrap.fill(line, width, subsequent_indent=" " * indent_width)
