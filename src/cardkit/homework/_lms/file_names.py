"""Detect which LMS a download comes from, and identify the student in each of its names."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from cardkit.homework._lms import blackboard, brightspace, canvas, moodle
from cardkit.homework._lms.uploaded_file import LMS, UploadedFile

type _Interpretations = dict[Path, list[UploadedFile]]

# The first LMS wins a tie. Canvas's format is the least distinctive, so it is last.
_PARSERS = frozendict(
    {
        LMS.MOODLE: moodle.parse_file_name,
        LMS.BLACKBOARD: blackboard.parse_file_name,
        LMS.BRIGHTSPACE: brightspace.parse_file_name,
        LMS.CANVAS: canvas.parse_file_name,
    }
)


def parse_file_names(
    file_paths: Collection[Path],
    input_paths: Sequence[Path],
    assignment_name: str,
    roster_ids: Collection[str],
) -> dict[Path, list[UploadedFile]]:
    """Return the interpretations of each file or parent directory that the download's LMS named.

    The LMS is the one whose format the most names have. A path has more than one interpretation
    only if neither the roster nor the other names can decide.
    """
    parent_paths = {parent for path in file_paths for parent in path.parents}
    all_paths = [path for path in parent_paths.union(file_paths) if path.name]

    def is_plausible(file: UploadedFile) -> bool:
        if file.lms is not LMS.CANVAS:
            return True
        # A directory inside an archive is not on the disk, and an empty one is not a parent.
        has_children = file.path in parent_paths and file.path.suffix.lower() != ".zip"
        return canvas.is_plausible(
            file,
            is_directory=has_children or file.path.is_dir(),
            input_paths=input_paths,
            assignment_name=assignment_name,
        )

    candidates = {}
    for path in all_paths:
        files = [file for parse in _PARSERS.values() for file in parse(path) if is_plausible(file)]
        if files:
            candidates[path] = files
    # A student chooses the names inside their own directory or archive, so those do not count.
    outermost_candidates = {
        path: files
        for path, files in candidates.items()
        if candidates.keys().isdisjoint(path.parents)
    }

    lms = _detect_lms(outermost_candidates)
    interpretations = {
        path: matching_files
        for path, files in outermost_candidates.items()
        if (matching_files := [file for file in files if file.lms is lms])
    }
    if lms is LMS.BLACKBOARD:
        return blackboard.remove_title(interpretations)
    if lms is LMS.CANVAS:
        other_paths = [path for path in all_paths if path not in interpretations]
        interpretations = canvas.remove_false_matches(interpretations, other_paths)
        return _resolve_ambiguities(interpretations, roster_ids)
    return interpretations


def _detect_lms(candidates: Mapping[Path, list[UploadedFile]]) -> LMS:
    path_counts: Counter[LMS] = Counter()
    for files in candidates.values():
        path_counts.update({file.lms for file in files})
    return max(_PARSERS, key=lambda lms: path_counts[lms])


def _resolve_ambiguities(
    interpretations: _Interpretations, roster_ids: Collection[str]
) -> _Interpretations:
    """Keep the interpretations that agree with the roster, and with the unambiguous names."""
    unambiguous_files = [files[0] for files in interpretations.values() if len(files) == 1]
    known_students = set(map(_get_student, unambiguous_files))
    known_id_lengths = set(map(_get_id_lengths, unambiguous_files))
    resolved = {}
    for path, files in interpretations.items():
        # Each filter applies only if some interpretation passes it.
        files = [file for file in files if file.student_id in roster_ids] or files
        files = [file for file in files if _get_student(file) in known_students] or files
        files = [file for file in files if _get_id_lengths(file) in known_id_lengths] or files
        resolved[path] = files
    return resolved


def _get_student(file: UploadedFile) -> tuple[str, str]:
    return file.student_name, file.student_id


def _get_id_lengths(file: UploadedFile) -> tuple[int, int]:
    return len(file.student_id), len(file.file_id)
