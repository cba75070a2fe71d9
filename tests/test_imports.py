"""Each layer imports only what it needs, and names the extra for a missing dependency."""

import os
import sys
from graphlib import TopologicalSorter
from unittest import mock

import grimp
import pytest

from tests.helpers import run_python

OPTIONAL_LAYERS = {"svg", "reference", "homework", "testing", "_blackjack", "_charts", "counting"}
OPTIONAL_LAYERS |= {"casino", "odds", "simulation", "gym", "cli"}


def list_imported_modules(statement):
    """Return the names of the modules that `statement` imports in a new interpreter."""
    # The pickle migration's placeholders for former modules have no spec, and run no code.
    return run_python(
        f"import sys; before = set(sys.modules); {statement}\n"
        "print(*(name for name in set(sys.modules) - before if sys.modules[name].__spec__))"
    ).split()


def list_imported_layers(module_name):
    paths = [name.split(".") for name in list_imported_modules(f"import {module_name}")]
    return {path[1] for path in paths if path[0] == "cardkit" and path[1:]} & OPTIONAL_LAYERS


def list_imported_dependencies(module_name):
    packages = {name.partition(".")[0] for name in list_imported_modules(f"import {module_name}")}
    return packages - sys.stdlib_module_names - {"cardkit"}


def test_import_graph_has_no_cycle():
    # import-linter compares siblings, and so would miss a cycle through an __init__.py.
    graph = grimp.build_graph("cardkit", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("cardkit.abc") < order.index("cardkit.deck") < order.index("cardkit")


def test_core_imports_no_layer_and_no_dependency():
    assert list_imported_layers("cardkit") == list_imported_dependencies("cardkit") == set()


def test_dealing_a_hand_imports_no_slow_module():
    imported = list_imported_modules(
        "import cardkit; cardkit.Hand(cardkit.Deck(shuffled=True).draw_cards(2)).score"
    )
    slow_modules = {"annotationlib", "json", "re", "cardkit._core.svg_renderer"}
    assert slow_modules.isdisjoint(imported)


def test_core_installs_no_import_hook():
    code = "import sys; hooks = [*sys.meta_path]; import cardkit; print(hooks == sys.meta_path)"
    assert run_python(code) == "True\n"


def test_command_line_and_counting_need_no_extra():
    assert list_imported_dependencies("cardkit.cli") == set()
    assert list_imported_dependencies("cardkit.counting") <= {"typing_extensions"}


def test_odds_do_not_import_the_table():
    assert list_imported_layers("cardkit.odds") == {"odds", "counting", "_charts", "_blackjack"}


def test_chart_parser_is_imported_on_first_use():
    assert "cardkit._charts.parsing" not in list_imported_modules("import cardkit.casino")


def test_contracts_need_only_the_core():
    assert list_imported_layers("cardkit.testing.contracts") == {"testing"}


def test_pydoc_works_without_pydantic():
    output = run_python(
        "import pydoc, sys; sys.modules['pydantic'] = sys.modules['pydantic_core'] = None\n"
        "for name in 'cardkit', 'cardkit.deck', 'cardkit.casino': print(pydoc.render_doc(name))"
    )
    assert "reset_deck" in output


@pytest.mark.parametrize("lazy_mode", ["normal", "all"])
@pytest.mark.parametrize(
    ("module_name", "dependency", "extra"),
    [
        ("testing.strategies", "hypothesis", "testing"),
        ("testing.contracts", "pytest", "testing"),
        ("odds", "numpy", "analysis"),
        ("gym", "gymnasium", "gym"),
        ("simulation", "numba", "analysis"),
    ],
)
def test_missing_dependency_names_its_extra(module_name, dependency, extra, lazy_mode):
    with mock.patch.dict(os.environ, PYTHON_LAZY_IMPORTS=lazy_mode):
        output = run_python(
            f"import sys; sys.modules[{dependency!r}] = None\n"
            f"try: import cardkit.{module_name}\n"
            "except ImportError as error: print(error)"
        )
    assert f'pip install ".[{extra}]"' in output
