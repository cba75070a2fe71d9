"""Read the paths that the user named, and the sibling files that they refer to."""

import glob
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cardkit import InvalidValueError
from cardkit.homework._assignments.assignment import Assignment
from cardkit.homework._discovery.classification import is_named_after_class
from cardkit.homework._discovery.files import DownloadReader, File, make_source_file
from cardkit.homework._discovery.submissions import Submission, find_submissions


def expand_wildcards(patterns: Iterable[Path]) -> list[Path]:
    """Expand wildcards, which Windows shells leave to the program. Keep an unmatched pattern."""
    paths = []
    for pattern in patterns:
        matches = [] if os.path.lexists(pattern) else sorted(glob.glob(str(pattern)))
        paths += [Path(match) for match in matches] or [pattern]
    return paths


def read_input_paths(paths: Sequence[Path], assignment: Assignment) -> dict[Path, File]:
    """Return the files at or under `paths`, and the siblings that they use, by absolute path."""
    reader = DownloadReader()
    files: dict[Path, File] = {}
    for path in paths:
        path.stat()  # A missing path is the user's mistake, so it raises OSError.
        files |= {file.absolute_path: file for file in reader.read_path(path)}
    pending_files = [file for file in files.values() if file.display_path in paths]
    if len(paths) == len(pending_files) == 1 and not pending_files[0].error and paths[0].is_file():
        # A single file is source code, whatever its suffix.
        file = make_source_file(paths[0], pending_files[0].data)
        files, pending_files = {file.absolute_path: file}, [file]
    for file in pending_files:  # The list grows during the loop.
        for sibling in _read_siblings(file, reader, assignment):
            if sibling.absolute_path not in files:
                sibling.is_sibling = True
                files[sibling.absolute_path] = sibling
                pending_files.append(sibling)
    return files


def read_submission(path: Path, assignment: Assignment) -> Submission:
    """Return the submission that the file at `path` belongs to, even if it has no classes.

    Raises `InvalidValueError` if one of its source files cannot be read, or if it is for another
    assignment.
    """
    files = read_input_paths([path], assignment)
    entry_path, entry_file = next(iter(files.items()))
    for file in files.values():
        if file.error and (file.is_python or file is entry_file):
            raise InvalidValueError(f"{str(file.display_path)!r} {file.error}")
    if submissions := find_submissions(files, assignment, single_student=True):
        if (other := submissions[0].assignment) is not assignment:
            raise InvalidValueError(
                f"{str(path)!r} has the classes of the assignment {other.name}; "
                f"expected those of {assignment.name}"
            )
        return submissions[0]
    return Submission([entry_path], {entry_path: entry_file}, {}, frozenset(), assignment)


def _read_siblings(file: File, reader: DownloadReader, assignment: Assignment) -> Iterator[File]:
    """Yield the modules and data files in the directory of `file` that it refers to."""
    if not file.source:
        return
    is_class_file = is_named_after_class(file.display_path, assignment.class_names)
    for path in sorted(file.display_path.parent.iterdir()):
        is_other_class_file = is_class_file and is_named_after_class(path, assignment.class_names)
        is_imported = path.stem in file.summary.imported_modules
        if path.suffix in (".py", "") and (is_other_class_file or is_imported):
            yield from reader.read_path(path, depth=1)
        elif path.name in file.summary.path_components:
            yield from (other for other in reader.read_path(path, depth=1) if not other.is_python)
