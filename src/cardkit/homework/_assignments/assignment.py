"""An assignment as data: its starter, its tests, and the context in which a test runs."""

import ast
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

CLASS_LEVEL_CASE = "your class"
"""The case that is reported while no particular member is being tested."""


def get_tested_members(test_names: Iterable[str], class_name: str) -> set[str]:
    """Return the members of the class `class_name` that any of `test_names` tests."""
    prefix = f"{class_name}."
    return {name.removeprefix(prefix).split()[0] for name in test_names if name.startswith(prefix)}


@dataclass
class GradingContext:
    """The state of one test of one submission."""

    cls: type[Any]
    """The student's class under test."""
    classes: Mapping[str, type[Any]]
    """The student's classes by name, with a reference class for each that is missing."""
    failed_tests: Collection[str]
    begin_case: Callable[[str], None]
    """Records a description of the next case, so that it can be reported even after a timeout."""
    dependencies: set[str]
    """The tests whose failure may be the cause if this test fails."""

    def add_dependency(self, test_name: str) -> None:
        """Record that this test may fail only because the test `test_name` did."""
        self.dependencies.add(test_name)

    def should_bypass(self, test_name: str) -> bool:
        """Return whether an earlier test failed. If so, record it as a dependency."""
        has_failed = test_name in self.failed_tests
        if has_failed:
            self.add_dependency(test_name)
        return has_failed

    def get_failed_members(self, class_name: str) -> set[str]:
        """Return the members of the class `class_name` that have failed a test."""
        return get_tested_members(self.failed_tests, class_name)


@dataclass(frozen=True)
class GradedTest:
    """A test that earns all of its points or none. Its name starts with `Class.member`."""

    name: str
    points: int
    requirement: str
    """The rule that a failure quotes. If it is empty, the starter's docstring is quoted."""
    run: Callable[[GradingContext], None]
    """Raises if the submission is incorrect. It may depend on the tests that are listed earlier."""
    runs_last: bool = False
    """Whether the test also depends on tests that are listed later."""

    @property
    def class_name(self) -> str:
        """The name of the class under test."""
        return self.name.partition(".")[0]

    @property
    def member_name(self) -> str:
        """The name of the member under test."""
        return self.name.partition(".")[2].split()[0]


@dataclass(frozen=True)
class Assignment:
    """A starter, which is `NAME_starter.txt` in this package, and the tests that grade it."""

    name: str
    tests: tuple[GradedTest, ...]
    base_names: Mapping[str, str]
    """Each class that the student writes, in dependency order, and its base's name or ""."""
    reference_classes: Mapping[str, type[Any]]
    """A correct version of each class that another class depends on."""

    @property
    def class_names(self) -> list[str]:
        """The classes that the student writes, in dependency order."""
        return list(self.base_names)

    @cached_property
    def starter(self) -> str:
        """The source code that a student completes."""
        return Path(__file__).with_name(f"{self.name}_starter.txt").read_text(encoding="utf-8")

    @cached_property
    def _starter_functions(self) -> dict[tuple[str, str], ast.FunctionDef]:
        """The starter's methods and properties, by class name and member name."""
        return {
            (class_node.name, node.name): node
            for class_node in ast.parse(self.starter).body
            if isinstance(class_node, ast.ClassDef)
            for node in class_node.body
            if isinstance(node, ast.FunctionDef)
        }

    def get_earlier_class_names(self, test: GradedTest) -> list[str]:
        """Return the classes that the class under `test` may depend on."""
        return self.class_names[: self.class_names.index(test.class_name)]

    def get_test_names(self, class_name: str, member_names: Collection[str]) -> set[str]:
        """Return the name of every test of the given members of one class."""
        return {
            test.name
            for test in self.tests
            if test.class_name == class_name and test.member_name in member_names
        }

    def get_starter_function(self, test: GradedTest) -> ast.FunctionDef | None:
        """Return the starter's definition of the member under test, or None for a field."""
        return self._starter_functions.get((test.class_name, test.member_name))

    def get_requirement(self, test: GradedTest) -> str:
        """Return the test's requirement, or else the starter's docstring for its member."""
        if test.requirement:
            return test.requirement
        constructor = self._starter_functions[test.class_name, "__init__"]
        docstring = ast.get_docstring(self.get_starter_function(test) or constructor) or ""
        return "\n  ".join(filter(None, docstring.splitlines()))

    def has_starter_function(self, name: str) -> bool:
        """Return whether the starter has a method or a property called `name`."""
        return any(node.name == name for node in self._starter_functions.values())

    def is_method(self, test: GradedTest) -> bool:
        """Return whether the member under `test` is a method, and not a property or a field."""
        function = self.get_starter_function(test)
        return function is not None and not function.decorator_list

    def is_property(self, member_name: str) -> bool:
        """Return whether the starter declares `member_name` as a property."""
        nodes = self._starter_functions.values()
        return any(node.name == member_name and node.decorator_list for node in nodes)

    def matches_class(self, expected_name: str, name: str, base_name: str) -> bool:
        """Return whether `class name(base_name)` is probably intended as `expected_name`."""
        expected_base = self.base_names[expected_name]
        has_expected_base = bool(expected_base) and base_name == expected_base
        return has_expected_base or name.lower() == expected_name.lower()
