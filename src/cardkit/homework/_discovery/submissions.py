"""Group files into submissions: each file that has the assignment's classes, and its imports."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from cardkit.homework._assignments.assignment import Assignment
from cardkit.homework._discovery.classification import (
    detect_assignment,
    find_assignment_classes,
    has_solution_classes,
    is_named_after_class,
    is_unmodified_starter,
)
from cardkit.homework._discovery.files import File
from cardkit.homework._discovery.sandbox_paths import choose_sandbox_paths

MAX_PYTHON_FILES = 200
"""The limit on the Python files of one submission, or of one student whom an LMS identifies."""


@dataclass(frozen=True)
class Submission:
    """The files that are graded together. Their keys give the layout in which they run."""

    entry_paths: list[Path]
    """The files to import, which are all in one directory."""
    code_files: dict[Path, File]
    """The entry files, and the source files that they import."""
    data_files: dict[Path, File]
    class_names: frozenset[str]
    """The assignment's classes that the code defines."""
    assignment: Assignment
    """The assignment that the code is for, which may not be the one that is being graded."""
    is_starter: bool = False
    """Whether the only classes are those of an unmodified starter."""

    @property
    def directory(self) -> Path:
        """The working directory in which the submission runs."""
        return self.entry_paths[0].parent

    @property
    def main_file(self) -> File:
        """The file that identifies the submission in reports."""
        return self.code_files[self.entry_paths[0]]


@dataclass(frozen=True)
class _Candidate:
    """A possible submission."""

    entry_paths: list[Path]
    code_paths: list[Path]


def find_submissions(
    files: Mapping[Path, File], assignment: Assignment, *, single_student: bool
) -> list[Submission]:
    """Return the submissions in `files`. Unless `single_student`, none gets another's files."""
    return _SubmissionFinder(files, assignment, single_student).find_submissions()


class _SubmissionFinder:
    def __init__(
        self, files: Mapping[Path, File], assignment: Assignment, single_student: bool
    ) -> None:
        self._files = files
        self._assignment = assignment
        self._single_student = single_student
        self._classes_by_path = {
            path: find_assignment_classes(file.summary, assignment) for path, file in files.items()
        }
        self._solution_paths = {
            path for path, file in files.items() if has_solution_classes(file.summary, assignment)
        }
        self._definition_counts = Counter(
            (path.parent, class_name)
            for path in self._solution_paths
            for class_name in self._classes_by_path[path]
        )
        # Maps each file to itself, and each directory to all the files below it.
        self._paths_under: dict[Path, list[Path]] = defaultdict(list)
        for path in files:
            for ancestor in (path, *path.parents):
                self._paths_under[ancestor].append(path)

    def find_submissions(self) -> list[Submission]:
        candidates = self._find_candidates()
        self._remove_redundant_candidates(candidates)
        return [self._make_submission(class_paths, candidates) for class_paths in candidates]

    def _find_candidates(self) -> dict[frozenset[Path], _Candidate]:
        """Return the candidates, keyed by their files that define the assignment's classes.

        Files that lead to the same classes are one candidate, as a solution and its test are.
        """
        candidates: dict[frozenset[Path], _Candidate] = {}
        for entry_paths in self._group_entry_paths():
            code_paths = self._collect_code_paths(entry_paths)
            class_paths = frozenset(path for path in code_paths if self._classes_by_path[path])
            defines_classes = bool(self._classes_by_path[entry_paths[0]])
            if class_paths and (defines_classes or class_paths not in candidates):
                candidates[class_paths] = _Candidate(entry_paths, code_paths)
        return candidates

    def _group_entry_paths(self) -> Iterable[list[Path]]:
        """Return a group for each source file, with one directory's partial files in one group."""
        class_paths = [path for path in self._files if self._classes_by_path[path]]
        class_directories = {directory for path in class_paths for directory in path.parents}
        groups: dict[Path, list[Path]] = defaultdict(list)
        for path, file in self._files.items():
            if file.source and path.parent in class_directories:
                groups[path.parent if self._is_partial_file(path) else path].append(path)
        return groups.values()

    def _is_partial_file(self, path: Path) -> bool:
        """Return whether a file has some of the classes, and belongs with its siblings."""
        class_names = self._classes_by_path[path]
        if not class_names or self._has_all_classes([path]):
            return False
        if is_named_after_class(path, class_names):
            return True
        return self._single_student and all(
            self._definition_counts[path.parent, class_name] <= 1 for class_name in class_names
        )

    def _collect_code_paths(self, entry_paths: list[Path]) -> list[Path]:
        """Return `entry_paths`, and every source file that they import directly or indirectly."""
        directory = entry_paths[0].parent
        code_paths = list(entry_paths)
        visited_paths = set(entry_paths)
        visited_modules: set[str] = set()
        for path in code_paths:  # The list grows during the loop.
            module_names = self._files[path].summary.imported_modules | {"__init__"}
            for module_name in sorted(module_names - visited_modules):
                for imported_path in self._resolve_import(directory, module_name):
                    if len(code_paths) >= MAX_PYTHON_FILES:
                        return code_paths
                    if imported_path.suffix == ".py" and imported_path not in visited_paths:
                        code_paths.append(imported_path)
                        visited_paths.add(imported_path)
            visited_modules |= module_names
        return code_paths

    def _resolve_import(self, directory: Path, module_name: str) -> list[Path]:
        locations = [directory / f"{module_name}.py", directory / module_name]
        if module_name == directory.name:
            locations.append(directory)
        return next(filter(None, map(self._paths_under.get, locations)), [])

    def _remove_redundant_candidates(self, candidates: dict[frozenset[Path], _Candidate]) -> None:
        """Remove each helper that another candidate imports, and each user of a complete one."""
        for class_paths, candidate in list(candidates.items()):
            is_helper = not self._has_all_classes(class_paths) or all(
                self._files[path].is_sibling for path in class_paths
            )
            is_imported_helper = is_helper and any(class_paths < other for other in candidates)
            only_imports_classes = not self._classes_by_path[candidate.entry_paths[0]] and any(
                other < class_paths and self._has_all_classes(other) for other in candidates
            )
            if is_imported_helper or only_imports_classes:
                del candidates[class_paths]

    def _make_submission(
        self, class_paths: frozenset[Path], candidates: Mapping[frozenset[Path], _Candidate]
    ) -> Submission:
        """Add the data files that the code names, and exclude any classmate's code it imports."""
        candidate = candidates[class_paths]
        directory = candidate.entry_paths[0].parent
        other_candidates = set() if self._single_student else candidates.keys() - {class_paths}
        classmates = [other for other in other_candidates if other & self._solution_paths]
        classmate_paths = {path for other in classmates if other < class_paths for path in other}
        classmate_paths -= set(candidate.entry_paths)
        data_paths = self._find_data_paths(directory, candidate.code_paths)
        if data_paths and any(
            candidates[other].entry_paths[0].parent == directory for other in classmates
        ):
            data_paths = []  # In a shared directory, a data file could be a classmate's.
        code_paths = [path for path in candidate.code_paths if path not in classmate_paths]
        sandbox_paths = choose_sandbox_paths(candidate.entry_paths, code_paths + data_paths)

        def select_files(paths: list[Path]) -> dict[Path, File]:
            return {
                sandbox_paths[path]: self._files[path] for path in paths if path in sandbox_paths
            }

        code_files = select_files(code_paths)
        summaries = [file.summary for file in code_files.values()]
        return Submission(
            [sandbox_paths[path] for path in candidate.entry_paths],
            code_files,
            data_files=select_files(data_paths),
            class_names=self._collect_classes(class_paths),
            assignment=detect_assignment(summaries, default=self._assignment),
            is_starter=all(
                is_unmodified_starter(self._files[path].summary) for path in class_paths
            ),
        )

    def _find_data_paths(self, directory: Path, code_paths: list[Path]) -> list[Path]:
        names = {name for path in code_paths for name in self._files[path].summary.path_components}
        return [
            path
            for name in sorted(names - {"."})
            for path in self._paths_under.get(directory / name, [])
            if self._files[path].data and not self._classes_by_path[path]
        ]

    def _collect_classes(self, paths: Iterable[Path]) -> frozenset[str]:
        return frozenset(name for path in paths for name in self._classes_by_path[path])

    def _has_all_classes(self, paths: Iterable[Path]) -> bool:
        return self._collect_classes(paths) == set(self._assignment.class_names)
