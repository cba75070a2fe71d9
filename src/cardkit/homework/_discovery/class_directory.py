"""Assign the files that have no LMS id to students, by their location in the class's directory."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from cardkit.homework._assignments.assignment import Assignment
from cardkit.homework._discovery.classification import has_default_name, is_unmodified_starter
from cardkit.homework._discovery.files import File, find_common_directory
from cardkit.homework._discovery.leftovers import remove_class_leftovers
from cardkit.homework._discovery.student import Student, format_name_list
from cardkit.homework._discovery.submissions import Submission, find_submissions


class ClassDirectory:
    """The files that no LMS named.

    A *root* is a directory that contains a whole class. A *top-level entry* is a child of a root,
    and usually belongs to one student.
    """

    def __init__(
        self,
        all_files: Collection[File],
        unidentified_files: Sequence[File],
        input_paths: Sequence[Path],
        assignment: Assignment,
    ) -> None:
        self._all_files = all_files
        self._files = unidentified_files
        self._input_paths = {Path(os.path.abspath(path)) for path in input_paths}
        files_by_path = {file.absolute_path: file for file in unidentified_files}
        candidates = find_submissions(files_by_path, assignment, single_student=False)
        self._common_directory = find_common_directory(
            file for file in all_files if not file.is_sibling
        )
        possible_roots = self._input_paths | {self._common_directory}
        self._submissions = remove_class_leftovers(candidates, assignment, possible_roots)
        self._anonymous_directories = self._find_anonymous_directories(candidates)
        self._main_root = self._find_main_root()
        self._roots = {self._main_root} | self._find_input_roots()
        # Each student is keyed by a path: their submission's directory or file, or their entry.
        self._students: dict[Path, Student] = {}
        self._student_paths_by_entry: dict[Path, list[Path]] = {}
        self._student_paths_under: dict[Path, list[Path]] = {}

    def find_students(self) -> tuple[list[Student], list[str]]:
        """Return a student for each submission and each entry that has none, and any warnings."""
        self._add_submissions()
        warnings = self._assign_other_files()
        self._assign_student_names()
        name_groups = self._group_names_by_entry()
        for names in name_groups:
            if len(names) > 1:
                warnings.append(f"may belong to one student: {format_name_list(names)}")
        warnings += self._find_split_submission_warnings()
        if self._main_root in self._anonymous_directories and len(name_groups) > 1:
            warnings.append("a submission in the class's root directory does not name its student")
        file_indices = {file: index for index, file in enumerate(self._all_files)}
        students = sorted(
            self._students.values(),
            key=lambda student: min(file_indices[file] for file in student.files),
        )
        return students, warnings

    def _find_anonymous_directories(self, candidates: Sequence[Submission]) -> set[Path]:
        """Return the directories where a name such as `hw8.py` or `card.py` identifies nobody.

        `candidates` includes the leftovers. A leftover counts only if its directory has a single
        submission, since a teacher may keep a starter among the files of a whole class.
        """
        submission_counts = Counter(submission.directory for submission in self._submissions)
        beside_single_submission = [
            candidate for candidate in candidates if submission_counts[candidate.directory] == 1
        ]
        return {
            submission.directory
            for submission in self._submissions + beside_single_submission
            if len(submission.entry_paths) > 1 or has_default_name(submission.entry_paths[0])
        }

    def _find_main_root(self) -> Path:
        directory = self._common_directory
        if [submission.directory for submission in self._submissions] != [directory]:
            return directory
        is_student_directory = (
            not self._input_paths.isdisjoint(directory.parents)
            or directory in self._anonymous_directories
            or self._submissions[0].main_file.is_sibling
        )
        return directory.parent if is_student_directory else directory

    def _find_input_roots(self) -> set[Path]:
        """Return the input paths that contain several students' submissions."""
        submission_counts = Counter(
            directory
            for submission in self._submissions
            for directory in submission.entry_paths[0].parents
        )
        candidates = self._input_paths - self._anonymous_directories
        return {path for path in candidates if submission_counts[path] > 1}

    def _add_submissions(self) -> None:
        submission_counts = Counter(submission.directory for submission in self._submissions)
        for submission in self._submissions:
            directory = submission.directory
            is_student_directory = (
                submission_counts[directory] == 1 and directory not in self._roots
            )
            path = directory if is_student_directory else submission.entry_paths[0]
            self._students[path] = Student(
                submissions=[submission], files=dict.fromkeys(submission.code_files.values())
            )
            self._student_paths_by_entry.setdefault(self._get_entry(path), []).append(path)
            for parent in path.parents:
                self._student_paths_under.setdefault(parent, []).append(path)

    def _assign_other_files(self) -> list[str]:
        """Assign the files that are not in a submission. Return a warning for each unowned one."""
        code_files = {file for student in self._students.values() for file in student.files}
        # An earlier run's reports get no row, and nor does a stray file in an LMS's download.
        excluded_files = set(self._all_files) - set(self._files)
        excluded_files.update(file for file in self._files if file.is_report)
        excluded_entries = {self._get_entry(file.absolute_path) for file in excluded_files}
        excluded_entries.update(self._student_paths_by_entry)
        section_entries = self._find_section_entries()
        warnings = []
        for file in self._files:
            if file in code_files or file.is_sibling:
                continue
            entry = self._get_entry(file.absolute_path)
            can_be_student = (
                entry != file.absolute_path
                or entry in self._input_paths
                or file.is_directory
                or (file.is_python and bool(file.error))
            )
            if owner_path := self._find_owner_path(file, is_in_section=entry in section_entries):
                self._students[owner_path].files[file] = None
            elif can_be_student and entry not in excluded_entries:
                self._students.setdefault(entry, Student()).files[file] = None
            elif not (has_default_name(file.absolute_path) and is_unmodified_starter(file.summary)):
                path = file.absolute_path if entry in self._student_paths_by_entry else entry
                warnings.append(f"{self._format_path(path)} has no owner, and was not graded")
        return warnings

    def _find_section_entries(self) -> set[Path]:
        """Return the entries that are sections of a class, such as `monday`, and not students.

        A class has sections if at least half of its entries each hold several submissions, none of
        which has a name such as `monday/hw8.py` that would make the entry one student's.
        """
        student_paths_by_entry = self._student_paths_by_entry
        entries = student_paths_by_entry.keys() - self._anonymous_directories
        shared_entries = [entry for entry in entries if len(student_paths_by_entry[entry]) > 1]
        return entries if 2 * len(shared_entries) >= len(student_paths_by_entry) else set()

    def _find_owner_path(self, file: File, *, is_in_section: bool) -> Path | None:
        """Return the key of the student who owns `file`, which is not part of a submission."""
        directory = file.absolute_path.parent
        entry = self._get_entry(file.absolute_path)
        if entry not in self._student_paths_by_entry:
            return None
        for parent in file.absolute_path.parents:
            if parent in self._students:
                return parent
        if not is_in_section:
            return self._student_paths_by_entry[entry][0]
        nested_paths = self._student_paths_under.get(directory, [])
        return nested_paths[0] if len(nested_paths) == 1 else None

    def _assign_student_names(self) -> None:
        """Name each student after their path, without `.zip` and `.py` if that stays unique."""
        short_names = {
            path: re.sub(r"(?i)\.zip(?=/|$)|\.py$", "", self._format_path(path))
            for path in self._students
        }
        name_counts = Counter(short_names.values())
        for path, student in self._students.items():
            is_unique = name_counts[short_names[path]] == 1
            student.name = short_names[path] if is_unique else self._format_path(path)

    def _group_names_by_entry(self) -> list[list[str]]:
        """Group the students whose entries have the same name, ignoring `.py` and `.zip`."""
        groups: dict[str, list[str]] = defaultdict(list)
        for entry, student_paths in self._student_paths_by_entry.items():
            stem = entry.name.casefold().removesuffix(".py").removesuffix(".zip")
            groups[stem] += [self._students[path].name for path in student_paths]
        return list(groups.values())

    def _find_split_submission_warnings(self) -> Iterator[str]:
        """Warn of submissions that share a directory, but have no class in common."""
        classes_by_directory: dict[Path, dict[str, frozenset[str]]] = defaultdict(dict)
        for student in self._students.values():
            for submission in student.submissions:
                classes_by_directory[submission.directory][student.name] = submission.class_names
        for classes_by_student in classes_by_directory.values():
            class_sets = set(classes_by_student.values())
            names = [
                name
                for name, class_names in classes_by_student.items()
                if any(map(class_names.isdisjoint, class_sets))
            ]
            if names:
                yield (
                    "have different classes, and may be parts of one submission: "
                    + format_name_list(names)
                )

    def _get_entry(self, path: Path) -> Path:
        """Return the top-level entry that is or contains `path`."""
        return next((entry for entry in (path, *path.parents) if entry.parent in self._roots), path)

    def _format_path(self, path: Path) -> str:
        return "/".join(path.parts[len(self._main_root.parts) :])
