"""Finding classes, imports and file names in source code, whether or not it compiles."""

import ast
import warnings

import pytest

from cardkit.homework._discovery.source_scanning import ClassHeader, scan_source
from tests.helpers import DATA_DIRECTORY
from tests.homework.discovery.helpers import ALL_CLASSES, discover_rows, discover_students
from tests.homework.helpers import write_files


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import a.b as c, d", {"a", "d"}),
        ("from a.b import c", {"a"}),
        ("from .a import b", {"a"}),
        ("from . import (\n    a as b,  # import c\n    d,\n)", {"a", "d"}),
        ("from \\\n    a import b", {"a"}),
        ("lazy import a\nlazy from b import c", {"a", "b"}),
        ("try: import a; import b\nexcept ImportError: pass", {"a", "b"}),
        ("def f():\n\timport a", {"a"}),
        ("importlib.import_module('a.b'); __import__('c')", {"a", "c"}),
        ("# import a\n'''\nimport b\n'''\nprint('; import c')", set()),
        ("lazy = 1\nlazy\nraise a from b", set()),
        ("from\nimport", set()),
    ],
)
def test_scan_finds_imported_modules(source, expected):
    assert scan_source(source).imported_modules == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("class A: ...", [ClassHeader("A", "")]),
        ("class\tA[T](\n    homework.B, C\n): ...", [ClassHeader("A", "B")]),
        ("if True:\n    class A(): ...", [ClassHeader("A", "")]),
        ("class A(B)\n    pass", [ClassHeader("A", "B")]),
        ("'''\nclass A:\n'''\n# class B:", []),
    ],
)
def test_scan_finds_class_headers(source, expected):
    assert list(scan_source(source).classes) == expected


def test_scan_splits_string_literals_into_path_components():
    source = r"""open("a/b.txt"), open(r'c\d'), open(f"e/{name}/f")  # "g" """
    assert scan_source(source).path_components == {"a", "b.txt", "c", "d", "e", "f"}


def test_scan_agrees_with_ast_on_every_solution():
    paths = sorted((DATA_DIRECTORY / "solutions").rglob("*.py"))
    assert paths
    for path in paths:
        source = path.read_text("utf-8")
        nodes = list(ast.walk(ast.parse(source)))
        summary = scan_source(source)
        class_names = [node.name for node in nodes if isinstance(node, ast.ClassDef)]
        assert sorted(header.name for header in summary.classes) == sorted(class_names)
        function_names = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        assert summary.function_names == function_names


UNPARSABLE_LINES = {
    "unclosed bracket": "print(",
    "unopened bracket": "print)",
    "unclosed string": "print('a)",
    "unclosed docstring": '"""a',
    "unclosed f-string field": "f'{a",
    "inconsistent dedent": "if a:\n    b\n  c",
    "mixed tabs and spaces": "if a:\n\tb\n        c",
    "invalid number": "1__2",
    "null character": "\0",
    "lone surrogate": "'\udcff'",
    "deep brackets": "(" * 5000 + ")" * 5000,
    "deep f-strings": "f'{" * 500 + "1" + "}'" * 500,
    "deep indentation": "\n".join(" " * depth + "if a:" for depth in range(200)),
    "deep expression": "-" * 20_000 + "a.b" + ".c" * 20_000,
}


@pytest.mark.parametrize("line", UNPARSABLE_LINES.values(), ids=UNPARSABLE_LINES)
def test_scan_continues_after_unparsable_code(line):
    summary = scan_source(f"import a\nclass A: ...\n{line}\nlazy import b\nclass B(A): ...")
    assert summary.classes == (ClassHeader("A", ""), ClassHeader("B", "A"))
    assert summary.imported_modules == {"a", "b"}


def test_scan_emits_no_syntax_warnings():
    with warnings.catch_warnings(record=True, action="always") as caught_warnings:
        scan_source(r"f'\{a}'")
    assert caught_warnings == []


def test_files_at_the_size_limit_are_discovered():
    # Quadratic time in the number of lines, or in the length of a line, would take hours.
    layout = {
        "ann/hw8.py": "\n" * 900_000 + ALL_CLASSES,
        "bo/hw8.py": ALL_CLASSES + "'" + "a" * 1_000_000,
        "bo/output.txt": "  pass  a." + "a" * 1_000_000,
    }
    assert discover_rows(write_files("class", layout)) == ({"ann": (1, 1), "bo": (1, 2)}, [])


def test_lazily_imported_module_is_part_of_the_submission():
    layout = {"hw8.py": f"lazy from helper import X\n{ALL_CLASSES}", "helper.py": "X = 1"}
    (student,), _ = discover_students(write_files("ann", layout) + "/hw8.py")
    assert [path.name for path in student.submissions[0].code_files] == ["hw8.py", "helper.py"]
