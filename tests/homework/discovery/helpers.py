"""Describe downloads, and run discovery on them without grading."""

from pathlib import Path

from cardkit.homework._assignments import get_assignment
from cardkit.homework._discovery.inputs import expand_wildcards, read_input_paths
from cardkit.homework._discovery.ownership import find_students

ALL_CLASSES = "class Card: ...\nclass Hand: ...\nclass Deck: ...\n"
CLASS_FILES = {
    "Card.py": "class Card: ...",
    "hand.py": "class Hand: ...",
    "Deck.py": "class Deck: ...",
}


def discover_students(*patterns, roster_ids=(), assignment_name="hw8"):
    """Return the students under `patterns`, and the warnings."""
    assignment = get_assignment(assignment_name)
    paths = expand_wildcards(map(Path, patterns))
    files = read_input_paths(paths, assignment)
    return find_students(files.values(), paths, assignment, roster_ids)


def discover_rows(*patterns, **options):
    """Return `{"name#id": (submission count, file count)}`, and the distinct warnings."""
    students, warnings = discover_students(*patterns, **options)
    rows = {}
    for student in students:
        label = f"{student.name}#{student.id}".removesuffix("#")
        rows[label] = (len(student.submissions), len(student.files))
    assert len(rows) == len(students)
    return rows, list(dict.fromkeys(warnings))


def discover_read_errors(*patterns):
    """Return the errors of each student's files, joined into one string."""
    students, _ = discover_students(*patterns)
    return {
        student.name: " ".join(file.error for file in student.files).strip() for student in students
    }


def make_files(*names):
    """Return contents for each name: the three classes for a Python file, and otherwise text."""
    return {name: ALL_CLASSES if name.endswith(".py") else "text" for name in names}


def add_prefix(prefix, files):
    """Prepend `prefix` to each name. A `{}` in `prefix` becomes a unique file id."""
    return {
        prefix.format(file_id) + name: content
        for file_id, (name, content) in enumerate(files.items(), start=700)
    }
