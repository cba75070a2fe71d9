"""Represent a failure in a submission, and format it for a beginner."""

import re
from dataclasses import dataclass, field

from cardkit._support.text import escape_control_characters
from cardkit.homework._assignments.errors import SubmissionError
from cardkit.homework._assignments.hints import find_error_hint, is_not_callable_error, select_hint

_MAX_LINE_LENGTH = 400
_MAX_LINE_COUNT = 8


@dataclass(frozen=True)
class SourceLocation:
    """A line of a student's source code."""

    file_name: str
    line_number: int
    source_line: str

    def __str__(self) -> str:
        return sanitize_message(f"{self.file_name}, line {self.line_number}: {self.source_line}")


@dataclass(frozen=True)
class Failure:
    """What went wrong in a submission, and where."""

    message: str
    location: SourceLocation | None
    case: str = ""
    """The test case that was running, or "" if the failure happened outside a test."""
    hint: str = field(default="", compare=False)
    is_missing_name: bool = False
    """Whether the cause is a `NameError` or an `AttributeError`."""
    is_not_callable: bool = False
    """Whether the cause is a call of a value that is not callable."""
    failed_import: str = ""
    """The module's name, if the cause is an `ImportError`."""
    raising_member: str = field(default="", compare=False)
    """The member of the class under test that is responsible for an exception, if there is one."""

    def __str__(self) -> str:
        lines = [sanitize_message(self.message)]
        if self.location:
            lines.append(f"In {self.location}")
        if hint := select_hint(self.hint, self.location.source_line if self.location else ""):
            lines.append(f"Hint: {sanitize_message(hint)}")
        return "\n".join(lines)


def make_failure(
    error: BaseException, location: SourceLocation | None, *, hidden_prefix: str = ""
) -> Failure:
    """Convert an exception to a `Failure`, deleting `hidden_prefix` from paths in its message."""
    return Failure(
        sanitize_message(describe_error(error).replace(hidden_prefix, "")),
        location,
        hint=find_error_hint(error),
        is_missing_name=isinstance(error, NameError | AttributeError),
        is_not_callable=is_not_callable_error(error),
        failed_import=str(error.name or "") if isinstance(error, ImportError) else "",
    )


def describe_error(error: BaseException) -> str:
    """Describe an exception, as the end of a sentence."""
    match error:
        case SubmissionError():
            return str(error)
        case NotImplementedError():
            return str(error) or "it reached code that is not written yet"
        case MemoryError():
            return "it ran out of memory (does an endless loop add to a list?)"
        case RecursionError():
            message = ""  # Python's message depends on where the stack overflowed.
        case SyntaxError():
            message = error.msg
        case _:
            message = str(error)
    return f"raised {type(error).__name__}: {message}".removesuffix(": ")


def sanitize_message(text: str) -> str:
    """Truncate `text`, escape its control characters, and remove memory addresses."""
    lines = [
        escape_control_characters(line[:_MAX_LINE_LENGTH])
        for line in text.splitlines()[:_MAX_LINE_COUNT]
    ]
    text = re.sub(r" at 0x\w+", "", "\n".join(lines))
    return re.sub(r"<bound method .*", "a method", text)
