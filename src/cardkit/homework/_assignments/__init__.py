"""The assignments: each one's starter, tests, reference classes and hints."""

from collections.abc import Iterator, Mapping

from cardkit import InvalidValueError
from cardkit.homework._assignments.assignment import Assignment
lazy from cardkit.homework._assignments.hw8 import HW8
lazy from cardkit.homework._assignments.mini import MINI

_GETTERS_BY_NAME = frozendict(hw8=lambda: HW8, mini=lambda: MINI)


class _LazyAssignments(Mapping[str, Assignment]):
    """Imports an assignment on its first use, since each worker process needs only one."""

    def __getitem__(self, name: str) -> Assignment:
        return _GETTERS_BY_NAME[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(_GETTERS_BY_NAME)

    def __len__(self) -> int:
        return len(_GETTERS_BY_NAME)


ASSIGNMENTS: Mapping[str, Assignment] = _LazyAssignments()


def get_assignment(name: str) -> Assignment:
    """Return the assignment called `name`, or raise `InvalidValueError`."""
    if name not in ASSIGNMENTS:
        raise InvalidValueError(f"assignment must be {' or '.join(ASSIGNMENTS)}, got {name!r}")
    return ASSIGNMENTS[name]
