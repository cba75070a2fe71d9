"""Check that the manual matches the code. Its examples run separately, as doctests."""

import inspect
import pkgutil
import re
from importlib import import_module
from types import FunctionType
from typing import get_origin

import pytest

import cardkit
from cardkit.cli import main
from tests.helpers import PROJECT_ROOT
from tests.tools.api_reference import OUTPUT_DIRECTORY, generate_pages

DOCS_DIRECTORY = PROJECT_ROOT / "docs"


@pytest.fixture(scope="module")
def generated_pages():
    return generate_pages()


def iter_exports():
    """Yield the name and the value of everything in a public module's `__all__`."""
    module_names = [info.name for info in pkgutil.walk_packages(cardkit.__path__, "cardkit.")]
    for module_name in ["cardkit", *module_names]:
        if "._" not in module_name:
            module = import_module(module_name)
            yield from ((name, getattr(module, name)) for name in getattr(module, "__all__", ()))


def test_api_reference_is_current(generated_pages):
    stored_pages = {
        path.name: path.read_text("utf-8") for path in OUTPUT_DIRECTORY.glob("cardkit*")
    }
    assert stored_pages == generated_pages, "run: python -m tests.tools.api_reference"


def test_api_reference_lists_every_public_name(generated_pages):
    markdown = "".join(generated_pages.values())
    assert [name for name, _ in iter_exports() if f"## `{name}`" not in markdown] == []


@pytest.mark.parametrize(
    ("module_name", "heading", "expected_text"),
    [
        ("cardkit", "Hand", "class Hand[CardT: AbstractCard = Card]"),
        ("cardkit", "AbstractDeck", "[CardT_co: AbstractCard | Joker = AbstractCard]"),
        ("cardkit", "Hand", "__getitem__(index: slice) -> list[CardT]"),
        ("cardkit", "Pile", "__getitem__(index: int) -> ItemT"),
        ("cardkit", "Deck", ") -> Deck[Card | Joker]"),
        ("cardkit", "AbstractCard", "`rank: Rank`"),
        ("cardkit.casino", "Event", "Event = Shuffled | CardDealt"),
        ("cardkit.casino", "Rules", "decks: int = 6,"),
        ("cardkit.casino", "CardDealt", "to_dict() -> CardDealtDict"),
    ],
)
def test_api_reference_shows_signature(generated_pages, module_name, heading, expected_text):
    _, remainder = generated_pages[f"{module_name}.md"].split(f"## `{heading}`\n")
    assert expected_text in remainder.split("\n## ")[0]


def test_api_reference_signatures_omit_implementation_details(generated_pages):
    markdown = "".join(generated_pages.values())
    signatures = re.findall(r"(?s)```python\n.*?```|\*\*`.*?`\*\*", markdown)
    assert len(signatures) > 100
    assert [text for text in signatures if re.search(r"\b_[A-Za-z]|\bDeck\[Any\]", text)] == []


def test_every_public_class_function_and_method_has_docstring():
    for name, value in iter_exports():
        assert not callable(value) or get_origin(value) or inspect.getdoc(value), name
        for attribute in dir(value) if isinstance(value, type) else ():
            member = inspect.getattr_static(value, attribute, None)
            if attribute[0] != "_" and isinstance(member, FunctionType | property | classmethod):
                assert inspect.getdoc(getattr(value, attribute)), f"{name}.{attribute}"


def test_commands_page_lists_every_flag(capsys):
    def get_help(*arguments):
        with pytest.raises(SystemExit):
            main([*arguments, "--help"])
        return capsys.readouterr().out

    introduction, *sections = (DOCS_DIRECTORY / "commands.md").read_text("utf-8").split("\n## ")
    commands = re.findall(r"(?m)^    (\w+) ", get_help())
    assert "simulate" in commands
    for command in commands:
        (section,) = (text for text in sections if text.startswith(f"cardkit {command}\n"))
        for flag in re.findall(r"(?m)^  (--[\w-]+)", get_help(command)):
            assert f"`{flag}" in introduction + section, (command, flag)


def test_scoring_page_names_every_property():
    test_source = (PROJECT_ROOT / "tests/core/test_scoring.py").read_text("utf-8")
    property_names = re.findall(r"(?m)^@given.*\ndef (test_\w+)", test_source)
    documented_names = re.findall(
        r"`(test_\w+)`", (DOCS_DIRECTORY / "scoring.md").read_text("utf-8")
    )
    assert property_names
    assert sorted(documented_names) == sorted(property_names)


def list_anchors(page_path):
    headings = re.findall(r"(?m)^#+ (.*)", page_path.read_text("utf-8").lower())
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_every_relative_link_has_target():
    root_pages = [PROJECT_ROOT / "README.md", PROJECT_ROOT / "CHANGELOG.md"]
    for page_path in [*root_pages, *DOCS_DIRECTORY.rglob("*.md")]:
        links = re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page_path.read_text("utf-8"))
        for relative_path, anchor in links:
            target_path = page_path.parent / relative_path if relative_path else page_path
            assert target_path.exists(), (page_path, relative_path)
            assert not anchor or anchor in list_anchors(target_path), (page_path, anchor)
