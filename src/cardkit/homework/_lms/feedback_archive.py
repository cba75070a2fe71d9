"""Write zip archives of reports."""

import io
from collections.abc import Mapping
lazy import zipfile

FEEDBACK_ARCHIVE_COMMENT = b"Reports from cardkit"
"""The zip comment by which a later run recognizes an archive, and does not grade it."""


def make_feedback_archive(data_by_name: Mapping[str, bytes]) -> bytes:
    """Return a zip archive of the given files."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = FEEDBACK_ARCHIVE_COMMENT
        for name, data in data_by_name.items():
            archive.writestr(name, data)
    return buffer.getvalue()
