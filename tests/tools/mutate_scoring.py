"""Check that the properties in tests/core/test_scoring.py detect every small scoring bug.

Run `python -m tests.tools.mutate_scoring`. Each mutant changes one operator, constant or return
value, in memory only. The exit status is 1 if a mutant that is not known to be equivalent survives.
"""

import ast
import copy
import multiprocessing
import os
import sys
from collections import Counter
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

# tests.helpers imports cardkit, which must not load before a mutant is installed.
PROJECT_ROOT = Path(__file__).parents[2]
TEST_PATH = PROJECT_ROOT / "tests/core/test_scoring.py"
TIMEOUT_SECONDS = 120

SCORING_MEMBERS = {
    *("blackjack_score", "is_ace", "hard_score", "soft_score", "score"),
    *("is_bust", "is_soft", "is_blackjack", "num_cards", "dealer_showing"),
}
# These modules are mutated only inside SCORING_MEMBERS. RULES_MODULE is mutated throughout.
CLASS_MODULES = ["cardkit.abc", "cardkit.card", "cardkit.hand"]
RULES_MODULE = "cardkit._core.scoring"

OPERATOR_GROUPS = [
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.Is, ast.IsNot],
    [ast.In, ast.NotIn],
    [ast.Add, ast.Sub, ast.Mult],
    [ast.And, ast.Or],
]
NAME_REPLACEMENTS = {"any": ["all"], "sum": ["len"], "Rank.ACE": ["Rank.TWO", "Rank.KING"]}

# Why no test can distinguish each of these mutants from the original.
EQUIVALENT_MUTANTS = {
    "cardkit.abc.is_soft: self.score != self.hard_score -> self.score > self.hard_score": (
        "score is never below hard_score"
    ),
    "cardkit._core.scoring.POINTS_BY_RANK: True -> False": "both sequences have 13 items",
}


@dataclass(frozen=True)
class Mutant:
    """The source of one module, with one change. It is also the import hook for that module."""

    module_name: str
    description: str
    source: str

    def find_spec(self, name, path=None, target=None):
        if name != self.module_name:
            return None
        source_path = str(get_source_path(name))
        loader = SourceFileLoader(name, source_path)
        loader.get_code = lambda _: compile(self.source, source_path, "exec")
        return spec_from_file_location(name, source_path, loader=loader)


def get_source_path(module_name):
    return PROJECT_ROOT / "src" / f"{module_name.replace('.', '/')}.py"


def list_other_operators(operator):
    (group,) = (group for group in OPERATOR_GROUPS if type(operator) in group)
    return [cls() for cls in group if cls is not type(operator)]


def list_field_changes(node, return_type):
    """Return a field name and a new value for each mutation of `node`."""
    match node:
        case ast.Compare(ops=[operator]):
            return [("ops", [other]) for other in list_other_operators(operator)]
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator) | ast.BoolOp(op=operator):
            return [("op", other) for other in list_other_operators(operator)]
        case ast.Constant(value=bool(value)):
            return [("value", not value)]
        case ast.Constant(value=int(value)):
            return [("value", value - 1), ("value", value + 1)]
        case ast.Return(value=value):
            code = ast.unparse(value)
            replacements = {
                "bool": ["True", "False", f"not ({code})"],
                "int": ["0", f"({code}) - 1", f"({code}) + 1"],
            }.get(return_type, ["None"])
            return [("value", parse_expression(replacement)) for replacement in replacements]
    return []


def list_replacements(node, return_type):
    """Return each node that can replace `node` in a mutant."""
    if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
        name = ast.unparse(node)
        if name.isupper() and not name.endswith("_BY_RANK"):  # an integer constant
            return [parse_expression(f"{name} - 1"), parse_expression(f"{name} + 1")]
        return [parse_expression(other) for other in NAME_REPLACEMENTS.get(name, [])]
    return [
        copy.replace(node, **{field: value})
        for field, value in list_field_changes(node, return_type)
    ]


def parse_expression(code):
    return ast.parse(code, mode="eval").body


def replace_node(source, node, replacement):
    """Return `source` with the text of `node` replaced. Column offsets count UTF-8 bytes."""
    lines = source.encode().splitlines(keepends=True)
    prefix = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    suffix = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
    code = ast.unparse(replacement)
    return prefix.decode() + (f"({code})" if isinstance(node, ast.expr) else code) + suffix.decode()


def iter_scoring_statements(module_name, tree):
    """Yield each statement to mutate, with the name and the return type of its owner."""
    for node in tree.body if module_name == RULES_MODULE else ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            if module_name == RULES_MODULE or node.name in SCORING_MEMBERS:
                for statement in node.body:
                    yield statement, node.name, ast.unparse(node.returns)
        elif isinstance(node, ast.Assign) and module_name == RULES_MODULE:
            yield node, ast.unparse(node.targets[0]), None


def iter_mutants(module_name):
    source = get_source_path(module_name).read_text("utf-8")
    for statement, owner, return_type in iter_scoring_statements(module_name, ast.parse(source)):
        for node in ast.walk(statement):
            for replacement in list_replacements(node, return_type):
                change = f"{ast.unparse(node)} -> {ast.unparse(replacement)}"
                mutated_source = replace_node(source, node, replacement)
                ast.parse(mutated_source)  # A syntax error would count as a kill.
                yield Mutant(module_name, f"{module_name}.{owner}: {change}", mutated_source)


def run_properties(mutant):
    """Run the Hypothesis tests against `mutant`, or the original code for None, and exit."""
    if mutant:
        sys.meta_path.insert(0, mutant)
    # The quick profile without shrinking, which would only simplify an example that already failed.
    settings.register_profile(
        "mutation",
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=[HealthCheck.too_slow],
        phases=[Phase.generate],
    )
    os.environ |= {"HYPOTHESIS_PROFILE": "mutation", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    arguments = [str(TEST_PATH), "-x", "--tb=no", "--assert=plain", "-p", "no:cacheprovider"]
    with Path(os.devnull).open("w") as sys.stdout:
        exit_code = pytest.main(arguments, plugins=[PropertySelector()])
    os._exit(exit_code)


class PropertySelector:
    """A pytest plugin that keeps only the tests decorated with `@given`."""

    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if hasattr(getattr(item, "obj", None), "hypothesis")]


def run_in_subprocess(mutant):
    """Return pytest's exit code. Forking avoids importing pytest again for each mutant."""
    process = multiprocessing.get_context("fork").Process(target=run_properties, args=[mutant])
    process.start()
    process.join(TIMEOUT_SECONDS)
    if process.is_alive():
        process.kill()
        raise TimeoutError(f"the tests did not finish within {TIMEOUT_SECONDS} s for {mutant}")
    return process.exitcode


def classify_mutant(mutant):
    exit_code = run_in_subprocess(mutant)
    if exit_code == pytest.ExitCode.TESTS_FAILED:
        return "killed"
    if exit_code != pytest.ExitCode.OK:
        return "failed to run"
    return "equivalent" if mutant.description in EQUIVALENT_MUTANTS else "survived"


def main():
    if run_in_subprocess(None) != pytest.ExitCode.OK:
        sys.exit(f"{TEST_PATH} fails without any mutation")
    result_counts = Counter()
    for module_name in [RULES_MODULE, *CLASS_MODULES]:
        for mutant in iter_mutants(module_name):
            result = classify_mutant(mutant)
            result_counts[result] += 1
            if result != "killed":
                reason = EQUIVALENT_MUTANTS.get(mutant.description, "no known reason")
                print(f"{result}: {mutant.description} ({reason})", flush=True)
    summary = ", ".join(f"{count} {result}" for result, count in result_counts.most_common())
    print(f"{result_counts.total()} mutants: {summary}")
    sys.exit(0 if result_counts.keys() <= {"killed", "equivalent"} else 1)


if __name__ == "__main__":
    main()
