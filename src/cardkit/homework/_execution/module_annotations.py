"""Preserve the annotations of a module's variables when it runs one statement at a time."""

from annotationlib import Format, call_annotate_function
from collections.abc import Callable
from typing import Any

# The compiler records which annotated assignments have run in this global variable.
_EXECUTED_INDICES_NAME = "__conditional_annotations__"


class ModuleAnnotations:
    """A module's `__annotate__` function, which combines those that its statements define."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._executed_indices_by_function: dict[Callable[[Format], Any], set[int]] = {}

    def merge_last_statement(self) -> None:
        """Add the annotations of the statement that just ran, which replaced `__annotate__`."""
        annotate = self._namespace.get("__annotate__", self)
        if annotate is not self and _EXECUTED_INDICES_NAME in self._namespace:
            self._executed_indices_by_function[annotate] = self._namespace[_EXECUTED_INDICES_NAME]
            self._namespace["__annotate__"] = self

    def __call__(self, annotation_format: int) -> dict[str, Any]:
        annotations: dict[str, Any] = {}
        for annotate, executed_indices in self._executed_indices_by_function.items():
            self._namespace[_EXECUTED_INDICES_NAME] = executed_indices
            annotations |= call_annotate_function(annotate, Format(annotation_format))
        return annotations
