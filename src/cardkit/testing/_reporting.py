"""Make Hypothesis report a failing deck or table as code that recreates it."""

from typing import Protocol, Self

from hypothesis import strategies as st


class _JsonLoadable(Protocol):
    @classmethod
    def from_json(cls, text: str) -> Self: ...


def report_as_json[T: _JsonLoadable](
    cls: type[T], saves: st.SearchStrategy[str]
) -> st.SearchStrategy[T]:
    """Load each of `saves`, so that a failure report shows `cls.from_json('...')`."""

    def load_save(save: str) -> T:
        return cls.from_json(save)

    # If a value's repr is not code, Hypothesis reports the call that built it, under this name.
    load_save.__name__ = load_save.__qualname__ = f"{cls.__name__}.from_json"
    return st.builds(load_save, saves)
