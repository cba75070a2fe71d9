"""Import a submission one statement at a time, and locate lines in its source code."""

import ast
import sys
import traceback
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, cast

from cardkit.homework._assignments.hints import has_silent_mistake
from cardkit.homework._assignments.introspection import is_from_cardkit
from cardkit.homework._execution.failures import SourceLocation
from cardkit.homework._execution.module_annotations import ModuleAnnotations
from cardkit.homework._execution.statements import SourceFile, Statement

# The name of an entry module whose own name is already in `sys.modules`.
_FALLBACK_MODULE_NAME = "submission"

type _StatementRunner = Callable[[Statement, dict[str, Any]], None]


def execute_statement(statement: Statement, namespace: dict[str, Any]) -> None:
    """Execute `statement` in a module's namespace."""
    exec(statement.code, namespace)


class SubmissionLoader:
    """The import finder and loader for a submission's entry files and the code that they import.

    `class_names` are the classes that the assignment requires.
    """

    def __init__(
        self, entry_paths: Sequence[Path], code_paths: Iterable[Path], class_names: Collection[str]
    ) -> None:
        self.skipped_statements = False
        """Whether the last `import_modules` call stopped before the end of a file."""
        self._entry_paths = entry_paths
        self._directory = entry_paths[0].parent
        self._class_names = class_names
        self._files = {str(path): SourceFile(path, index) for index, path in enumerate(code_paths)}
        self._package_name = ""
        self._modules: dict[str, ModuleType] = {}
        self._run_statement: _StatementRunner = execute_statement
        self._stop_after_classes: Collection[str] = ()

    def compile_sources(self) -> None:
        """Compile every file, and add the submission's directory to `sys.path`."""
        for file in self._files.values():
            file.compile_source()
        imports = [node for path in self._entry_paths for node in self._files[str(path)].imports]
        if any(_is_package_import(node, self._directory.name) for node in imports):
            self._package_name = self._directory.name
        sys.path.insert(0, str(self._directory.parent if self._package_name else self._directory))

    def import_modules(
        self,
        run_statement: _StatementRunner = execute_statement,
        stop_after_classes: Collection[str] = (),
    ) -> None:
        """Import the submission again, calling `run_statement` for each statement.

        A file that defines any of `stop_after_classes` runs only as far as the last of them.
        """
        self._reset_import_system()
        self._run_statement = run_statement
        self._stop_after_classes = stop_after_classes
        try:
            if self._package_name:
                import_module(self._package_name)
            for path in self._entry_paths:
                if str(path) not in self._modules:
                    self._import_entry_file(path)
            self._load_lazy_classes()
        finally:
            # A later import, whether lazy or in a function, belongs to the test that causes it.
            self._run_statement = execute_statement
            self._stop_after_classes = ()

    def run_as_main(self, path: Path) -> None:
        """Run the whole file at `path` as the main program, and propagate any exception."""
        self._reset_import_system()
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__ = str(path)
        module.__package__ = self._package_name or None
        sys.argv = [path.name]
        exec(self._files[str(path)].code, vars(module))

    def _reset_import_system(self) -> None:
        """Remove any submission's modules from `sys.modules`, and install this finder."""
        module_names = [
            name
            for name, module in list(sys.modules.items())
            if isinstance(getattr(module, "__loader__", None), SubmissionLoader)
        ]
        for name in module_names:
            # A namespace package has another loader, but its attributes are the old submodules.
            while name:
                sys.modules.pop(name, None)
                name = name.rpartition(".")[0]
        other_finders = [item for item in sys.meta_path if not isinstance(item, SubmissionLoader)]
        sys.meta_path[:] = [self, *other_finders]
        self._modules = {}
        self.skipped_statements = False

    def _import_entry_file(self, path: Path) -> None:
        name = self._get_qualified_name(path.stem)
        if name in sys.modules:
            name = self._get_qualified_name(_FALLBACK_MODULE_NAME)
        spec: Any = spec_from_file_location(name, path, loader=cast(Any, self))
        sys.modules[name] = module_from_spec(spec)
        self.exec_module(sys.modules[name])

    def _get_qualified_name(self, module_name: str) -> str:
        return f"{self._package_name}.{module_name}" if self._package_name else module_name

    def _load_lazy_classes(self) -> None:
        """Load each required class that the submission imports lazily, or in a function."""
        for class_name in self._class_names:
            # Reading the attribute resolves `lazy from cards import Card`.
            for module in list(self._modules.values()):
                with suppress(ImportError):
                    getattr(module, class_name, None)
        # `lazy import cards` binds no class, so find the file that defines one.
        for path, file in self._files.items():
            if path not in self._modules and self._has_missing_class(file):
                relative_path = file.path.relative_to(self._directory).with_suffix("")
                module_name = ".".join(relative_path.parts).removesuffix(".__init__")
                with suppress(ImportError):
                    import_module(self._get_qualified_name(module_name))

    def _has_missing_class(self, file: SourceFile) -> bool:
        missing_names = set(self._class_names) - self.get_classes().keys()
        return any(statement.class_names & missing_names for statement in file.statements)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> Any:
        """Return a spec with this loader if `name` is one of the submission's modules."""
        spec: Any = PathFinder.find_spec(name, path)
        if spec is None or spec.origin not in self._files:
            return None
        spec.loader = self
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Use Python's default module creation."""

    def exec_module(self, module: ModuleType) -> None:
        """Run a module one statement at a time."""
        self._modules[str(module.__file__)] = module
        statements = self._files[str(module.__file__)].statements
        statement_count = len(statements)
        for count, statement in enumerate(statements, start=1):
            if not statement.class_names.isdisjoint(self._stop_after_classes):
                statement_count = count
        self.skipped_statements |= statement_count < len(statements)
        annotations = ModuleAnnotations(vars(module))
        for statement in statements[:statement_count]:
            self._run_statement(statement, vars(module))
            annotations.merge_last_statement()

    def get_classes(self) -> dict[str, type[Any]]:
        """Return the classes in the modules' namespaces.

        If a name occurs twice, a student's class wins over cardkit's, and then the earlier file.
        """
        modules = [self._modules[path] for path in self._files if path in self._modules]
        bindings = [
            (name, value)
            for module in modules
            for name, value in vars(module).items()
            if isinstance(value, type)
        ]
        bindings.reverse()
        return dict(bindings) | {name: cls for name, cls in bindings if not is_from_cardkit(cls)}

    def locate_error(self, error: BaseException) -> SourceLocation | None:
        """Return the innermost line of the student's code in the traceback of `error`."""
        traceback_lines = [
            (frame.f_code.co_filename, line_number)
            for frame, line_number in traceback.walk_tb(error.__traceback__)
        ]
        if isinstance(error, SyntaxError):
            traceback_lines.append((error.filename or "", error.lineno or 0))
        for path, line_number in reversed(traceback_lines):
            if line_number and path in self._files:
                return self._files[path].locate_line(line_number)
        return None

    def locate_function(self, code: CodeType) -> SourceLocation | None:
        """Return a function's line that has a mistake which raises nothing, or else its `def`."""
        if code.co_filename not in self._files:
            return None
        last_line_number = max(line_number or 0 for *_, line_number in code.co_lines())
        locations = [
            self._files[code.co_filename].locate_line(line_number)
            for line_number in range(code.co_firstlineno, last_line_number + 1)
        ]
        mistakes = [line for line in locations if has_silent_mistake(line.source_line)]
        headers = [line for line in locations if line.source_line.startswith("def ")]
        return next(iter(mistakes or headers or locations), None)

    def locate_class(self, name: str) -> SourceLocation | None:
        """Return the first line of the statement that defines the class `name`."""
        for file in self._files.values():
            for statement in reversed(file.statements):
                if name in statement.class_names:
                    return statement.location
        return None


def _is_package_import(node: ast.Import | ast.ImportFrom, package_name: str) -> bool:
    """Return whether an import is relative, or names a submodule of `package_name`."""
    prefix = f"{package_name}."
    if isinstance(node, ast.Import):
        return any(alias.name.startswith(prefix) for alias in node.names)
    return node.level > 0 or (node.module or "").startswith(prefix)
