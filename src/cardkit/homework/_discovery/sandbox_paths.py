"""Choose paths that a submission's files can all have in one temporary directory."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from cardkit.homework._sanitizing import sanitize_file_name

# With the temporary directory's own path, this stays within macOS's limit of 1,024 bytes.
_MAX_RELATIVE_PATH_BYTES = 512


def choose_sandbox_paths(
    entry_paths: Sequence[Path], other_paths: Iterable[Path]
) -> dict[Path, Path]:
    """Map each file that can be copied to a path that is still unique after sanitizing.

    Each entry file is included, under a new name if necessary. Another file is omitted if its path
    is too long or if sanitizing would change it, since the student's code could not then open it.
    """
    depth = len(entry_paths[0].parent.parts)
    parts_by_path = {path: path.parts[depth:] for path in (*entry_paths, *other_paths)}
    portable_files = {path: parts for path, parts in parts_by_path.items() if _is_portable(parts)}
    # Separate uploads can use one name for both a file and a directory.
    directories = {parts[:end] for parts in portable_files.values() for end in range(len(parts))}
    sandbox_paths = {
        path: path for path, parts in portable_files.items() if parts not in directories
    }
    used_names = {parts[0] for parts in portable_files.values()}
    for path in entry_paths:
        if path not in sandbox_paths:
            sandbox_path, copy_number = path, 0
            while sanitize_file_name(sandbox_path.name) in used_names:
                copy_number += 1
                sandbox_path = path.with_name(f"{copy_number}_{path.name}")
            used_names.add(sanitize_file_name(sandbox_path.name))
            sandbox_paths[path] = sandbox_path
    return sandbox_paths


def _is_portable(relative_parts: Sequence[str]) -> bool:
    byte_count = len(os.fsencode("/".join(relative_parts)))
    has_safe_parts = all(sanitize_file_name(part) == part for part in relative_parts)
    return has_safe_parts and byte_count <= _MAX_RELATIVE_PATH_BYTES
