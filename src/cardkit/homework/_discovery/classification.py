"""Compare source code with the assignments: which classes it has, and whether it is a starter."""

from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from cardkit.homework._assignments import ASSIGNMENTS
from cardkit.homework._assignments.assignment import Assignment
from cardkit.homework._discovery.source_scanning import SourceSummary, scan_source
from cardkit.homework._lms.uploaded_file import COPY_SUFFIX


def find_assignment_classes(summary: SourceSummary, assignment: Assignment) -> frozenset[str]:
    """Return the assignment's classes that a file defines, even under a wrong name."""
    return frozenset(
        class_name
        for class_name in assignment.class_names
        for header in summary.classes
        if assignment.matches_class(class_name, header.name, header.base_name)
    )


def is_named_after_class(path: Path, class_names: Iterable[str]) -> bool:
    """Return whether a file is named after one of the classes, as `blackjack_game.py` is."""
    return path.stem.replace("_", "").lower() in map(str.lower, class_names)


def has_default_name(path: Path) -> bool:
    """Return whether a file has a starter's name, such as `hw8.py` or `hw8 (1).py`."""
    return COPY_SUFFIX.sub("", path.name.lower()).removesuffix(".py") in ASSIGNMENTS


def is_unmodified_starter(summary: SourceSummary) -> bool:
    """Return whether a file has the classes of a starter, with no statement added to them.

    Docstrings, comments and signatures are ignored, so an earlier release's starter matches too.
    """
    return any(
        summary.classes == starter.classes and summary.class_statements == starter.class_statements
        for starter in map(_scan_starter, ASSIGNMENTS)
    )


def detect_assignment(summaries: Collection[SourceSummary], *, default: Assignment) -> Assignment:
    """Return the assignment whose starter shares the most names with the files."""
    names = {name for summary in summaries for name in _collect_names(summary)}

    def count_shared_names(assignment: Assignment) -> int:
        return len(names & _collect_names(_scan_starter(assignment.name)))

    # `max` returns the first of several equal candidates.
    return max([default, *ASSIGNMENTS.values()], key=count_shared_names)


def has_solution_classes(summary: SourceSummary, assignment: Assignment) -> bool:
    """Return whether a file has classes for `assignment`, and is not an unmodified starter."""
    return (
        bool(find_assignment_classes(summary, assignment))
        and not is_unmodified_starter(summary)
        and detect_assignment([summary], default=assignment) is assignment
    )


@cache
def _scan_starter(assignment_name: str) -> SourceSummary:
    return scan_source(ASSIGNMENTS[assignment_name].starter)


def _collect_names(summary: SourceSummary) -> frozenset[str]:
    """Return the names of a file's functions, classes and base classes."""
    class_names = {name for header in summary.classes for name in (header.name, header.base_name)}
    return summary.function_names | (class_names - {""})
