"""Test a method of the student's game with correct versions of the methods that have failed."""

from contextlib import suppress
from copy import replace
from typing import Any

from cardkit.homework._assignments.introspection import alias_misnamed_fields
from cardkit.homework._assignments.mini.context import Check, MiniContext
from cardkit.homework._assignments.mini.game_driver import HAND_NAMES, patch_deal_card
from cardkit.homework._assignments.mini.reference_classes import ReferenceGame


def run_game_check(check: Check, member_name: str, context: MiniContext) -> None:
    """Run the `check` of the game's method `member_name`, in isolation from other mistakes."""
    with patch_deal_card(context.classes["Deck"]):
        _run_with_failed_methods_replaced(check, member_name, context)


def _run_with_failed_methods_replaced(check: Check, member_name: str, context: MiniContext) -> None:
    """Run the `check` of `member_name` with a correct version of each other method that failed.

    The student's own methods are tried second, since they may divide the work differently.
    """
    game_class = context.cls
    failed_names = context.get_failed_members("BlackjackGame") - {member_name}
    if not failed_names:
        return check(context)
    replacements = {name: vars(ReferenceGame).get(name) for name in failed_names}
    if "__init__" in failed_names:
        replacements["__init__"] = lambda game: _initialize_game(game, game_class, context)
    patched_class = type(game_class.__name__, (game_class,), replacements)
    patched_context = replace(context, cls=patched_class)
    with suppress(Exception):
        return check(patched_context)
    with suppress(Exception):
        return check(context)
    return check(patched_context)  # The grader reports the case that ran last.


def _initialize_game(game: Any, game_class: type[Any], context: MiniContext) -> None:
    """Give `game` the student's own fields, and then a correct deck and correct hands."""
    with suppress(Exception):
        game_class.__init__(game)
    alias_misnamed_fields(game, get_field_types(context))
    game.deck = context.classes["Deck"](True)
    game.player_hand, game.house_hand = context.classes["Hand"](), context.classes["Hand"]()


def get_field_types(context: MiniContext) -> dict[str, type[Any]]:
    """Return the class of each of a game's fields."""
    return {"deck": context.classes["Deck"], **dict.fromkeys(HAND_NAMES, context.classes["Hand"])}
