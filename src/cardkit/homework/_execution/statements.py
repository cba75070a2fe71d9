"""Compile a source file as separate top-level statements, which can fail independently."""

import __future__

import ast
from collections.abc import Iterator
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path
from types import CodeType

from cardkit.homework._execution.failures import SourceLocation

# The only `__future__` feature that is not yet the default.
_STRING_ANNOTATIONS_FLAG = __future__.annotations.compiler_flag


class SourceFile:
    """One of a submission's Python files. It has no statements until `compile_source` returns."""

    def __init__(self, path: Path, file_index: int) -> None:
        self.path = path
        self.statements: list[Statement] = []
        """The top-level statements, except any `if __name__ == "__main__":` block."""
        self.imports: list[ast.Import | ast.ImportFrom] = []
        """The import statements, at any depth."""
        self._file_index = file_index
        self._text = decode_source(path.read_bytes())
        self._lines = self._text.split("\n")

    @cached_property
    def code(self) -> CodeType:
        """The code of the whole file."""
        return compile(self._text, str(self.path), "exec", dont_inherit=True)

    def compile_source(self) -> None:
        """Split the file into statements. Raise `SyntaxError` if Python would reject the file."""
        flags = self.code.co_flags & _STRING_ANNOTATIONS_FLAG
        module = ast.parse(self._text, self.path)
        self.imports = [
            node
            for node in _walk_statements(module)
            if isinstance(node, ast.Import | ast.ImportFrom)
        ]
        self.statements = []
        for node_index, node in enumerate(module.body):
            # Compiled alone, any string would replace the module's docstring.
            is_unused_constant = node_index > 0 and _is_constant(node)
            if not (is_unused_constant or _is_main_block(node)):
                key = f"{self._file_index}.{node_index}"
                self.statements.append(Statement(key, self, node, flags))

    def locate_line(self, line_number: int) -> SourceLocation:
        """Return the location of a line. Lines are numbered from 1."""
        is_in_file = line_number <= len(self._lines)
        source_line = self._lines[line_number - 1].strip() if is_in_file else ""
        return SourceLocation(self.path.name, line_number, source_line)


class Statement:
    """A top-level statement of a source file."""

    def __init__(self, key: str, file: SourceFile, node: ast.stmt, compiler_flags: int) -> None:
        self.key = key
        """An identifier that is the same in every worker."""
        self.class_names = frozenset(
            child.name for child in _walk_statements(node) if isinstance(child, ast.ClassDef)
        )
        self._file = file
        self._node = node
        self._compiler_flags = compiler_flags

    @property
    def location(self) -> SourceLocation:
        """The statement's first line."""
        return self._file.locate_line(self._node.lineno)

    @cached_property
    def code(self) -> CodeType:
        """The code of this statement alone."""
        module = ast.Module([self._node], [])
        path = str(self._file.path)
        code: CodeType = compile(module, path, "exec", self._compiler_flags, dont_inherit=True)
        return code

    @cached_property
    def bound_names(self) -> frozenset[str]:
        """The global names that the statement can bind, and "*" if it has a wildcard import."""
        return frozenset(_find_bound_names(self._node))


def _walk_statements(root: ast.AST) -> Iterator[ast.AST]:
    """Yield `root` and every statement in it. Unlike `ast.walk`, this skips expressions."""
    nodes = [root]
    for node in nodes:  # The list grows during the loop.
        yield node
        for field_name in ("body", "orelse", "finalbody", "handlers", "cases"):
            nodes += getattr(node, field_name, ())


def _find_bound_names(root: ast.AST) -> Iterator[str]:
    nodes = [root]
    for node in nodes:  # The list grows during the loop.
        match node:
            case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
                yield node.name
            case ast.Name(id=name, ctx=ast.Store()):
                yield name
            case ast.alias(name=name, asname=alias):
                yield alias or name.partition(".")[0]
            case _:
                nodes += ast.iter_child_nodes(node)


def _is_constant(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_main_block(node: ast.stmt) -> bool:
    match node:
        case ast.If(
            test=ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]),
            orelse=[],
        ):
            return True
    return False
