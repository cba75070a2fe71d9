"""Recognize leftovers: starters and other assignments that a student did not mean to submit."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from enum import IntEnum
from pathlib import Path

from cardkit.homework._assignments.assignment import Assignment
from cardkit.homework._discovery.classification import has_default_name
from cardkit.homework._discovery.submissions import Submission


class _Relevance(IntEnum):
    """A submission is a leftover if the same student has one of higher relevance."""

    OTHER_ASSIGNMENT = 0
    UNMODIFIED_STARTER = 1
    SOLUTION = 2


def remove_student_leftovers(
    submissions: Sequence[Submission], assignment: Assignment
) -> list[Submission]:
    """Return the most relevant of `submissions`, which all belong to one student."""
    relevances = [_get_relevance(submission, assignment) for submission in submissions]
    max_relevance = max(relevances, default=None)
    return [
        submission
        for submission, relevance in zip(submissions, relevances, strict=True)
        if relevance == max_relevance
    ]


def remove_class_leftovers(
    submissions: Sequence[Submission], assignment: Assignment, possible_roots: Collection[Path]
) -> list[Submission]:
    """Return `submissions` without each one whose directory has a more relevant submission.

    The more relevant submission may also be in a subdirectory or a parent directory. In a
    directory that students share, a file such as `ann.py` identifies a student, and is kept.
    """
    relevances_in: dict[Path, list[_Relevance]] = defaultdict(list)
    relevances_under: dict[Path, list[_Relevance]] = defaultdict(list)
    for submission in submissions:
        relevance = _get_relevance(submission, assignment)
        relevances_in[submission.directory].append(relevance)
        for directory in submission.entry_paths[0].parents:
            relevances_under[directory].append(relevance)

    shared_directories = set(possible_roots)
    for submission in submissions:
        if _get_relevance(submission, assignment) is _Relevance.SOLUTION:
            directory = submission.directory
            if not has_default_name(submission.entry_paths[0]):
                if relevances_in[directory].count(_Relevance.SOLUTION) > 1:
                    shared_directories.add(directory)
            elif relevances_under[directory].count(_Relevance.SOLUTION) == 1:
                shared_directories.discard(directory)

    def is_leftover(submission: Submission) -> bool:
        directory = submission.directory
        if directory in shared_directories and not has_default_name(submission.entry_paths[0]):
            return False
        relevances = set(relevances_under[directory])
        for parent in set(directory.parents) - shared_directories:
            relevances.update(relevances_in[parent])
        return _get_relevance(submission, assignment) < max(relevances)

    return [submission for submission in submissions if not is_leftover(submission)]


def _get_relevance(submission: Submission, assignment: Assignment) -> _Relevance:
    if submission.assignment is not assignment:
        return _Relevance.OTHER_ASSIGNMENT
    return _Relevance.UNMODIFIED_STARTER if submission.is_starter else _Relevance.SOLUTION
