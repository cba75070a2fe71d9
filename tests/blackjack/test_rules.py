import dataclasses
import decimal

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings

from cardkit import InvalidValueError, ParseError
from cardkit._blackjack.rule_engine import compute_cut_card_position
from cardkit._blackjack.rules import RULES
from cardkit.casino import Rules
from cardkit.testing.strategies import rules


def test_empty_shorthand_gives_default_rules():
    assert Rules.parse("") == Rules() == Rules.parse("6D S17 3:2 DA2 DAS SP4 NRSA NHSA NS PEEK 75%")


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("1d,h17", {"decks": 1, "hits_soft_17": True}),
        (
            " 6:5, D9\tNDAS ",
            {"blackjack_pays": "6:5", "double_on": "9-11", "double_after_split": False},
        ),
        ("d10 sp1 ls ls", {"double_on": "10-11", "max_hands": 1, "surrender": "late"}),
        ("RSA HSA ENHC", {"resplit_aces": True, "hit_split_aces": True, "hole_card": "none"}),
        ("0% 17:16", {"penetration": 0, "blackjack_pays": "17:16"}),
        ("4.5/6", {}),
        ("1.5/2", {"decks": 2}),
        ("8d 4/8", {"decks": 8, "penetration": 0.5}),
        ("83.3% 1.5:1", {"penetration": 0.833, "blackjack_pays": "1.5:1"}),
    ],
)
def test_parse_sets_fields_from_shorthand(text, changes):
    assert Rules.parse(text) == Rules(**changes)


@given(rules())
def test_shorthand_round_trips(any_rules):
    with decimal.localcontext(prec=1):
        assert Rules.parse(str(any_rules)) == any_rules


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("6D H18", "'H18' at character 4: expected a rule such as"),
        ("9D", "decks must be from 1 to 8"),
        ("SP5", "max_hands must be from 1 to 4"),
        ("96%", "penetration"),
        ("4:3", "at most 4 decimal places, got '4:3'"),
        ("H17 S17", "'S17' at character 5: conflicting values for hits_soft_17: True and False"),
        ("2D 4.5/6", "conflicting values for decks: 2 and 6"),
        ("1.5/6", "decks dealt or the decks cut off"),
        ("6/6", "penetration must be"),
        ("6/5", "write a payout as"),
        ("0/0", "expected a rule such as"),
        ("LS ENHC", "needs a hole card"),
    ],
)
def test_parse_rejects_invalid_shorthand(text, message):
    with pytest.raises(ParseError, match=message):
        Rules.parse(text)


@pytest.mark.parametrize(
    ("name", "invalid_values", "wrong_type_values"),
    [
        ("decks", [0, 9], [True, 6.0, "6"]),
        ("max_hands", [0, 5], [None]),
        ("hits_soft_17", [], [1, "yes"]),
        ("blackjack_pays", ["3:0", "0:1", "-3:2", "1.5", "33:32", "3:2\n"], [1.5]),
        ("double_on", ["9"], [None]),
        ("charlie", [4, 8], [True, "5", 5.0]),
        ("surrender", ["soon"], [True]),
        ("penetration", [-0.1, 0.951, float("nan")], ["75%", False]),
    ],
)
def test_constructor_rejects_invalid_field(name, invalid_values, wrong_type_values):
    for error_type, values in [(InvalidValueError, invalid_values), (TypeError, wrong_type_values)]:
        for value in values:
            with pytest.raises(error_type, match=name):
                Rules(**{name: value})


def test_rules_are_frozen_and_keyword_only():
    with pytest.raises(dataclasses.FrozenInstanceError):
        Rules().decks = 1
    with pytest.raises(TypeError):
        Rules(6)


def test_shorthand_omits_charlie_unless_it_is_set():
    assert str(Rules()) == "6D S17 3:2 DA2 DAS SP4 NRSA NHSA NS PEEK 75%"
    rules = Rules(surrender="early-ten", hole_card="none", charlie=6)
    assert Rules.parse("es10 enhc 6cc") == rules
    assert str(rules) == "6D S17 3:2 DA2 DAS SP4 NRSA NHSA ES10 ENHC 75% 6CC"


def test_numpy_scalars_are_converted_to_builtin_types():
    rules = Rules(hits_soft_17=np.True_, charlie=np.int8(5), penetration=np.float32(0.5))
    assert repr(rules) == repr(Rules.parse("H17 5CC 50%"))
    with pytest.raises(TypeError, match=r"must be a str, not numpy\.bool$"):
        Rules.parse(np.True_)


def test_docstring_documents_every_field_and_its_shorthand():
    for name, rule in RULES.items():
        assert f"{name}: " in Rules.__doc__
        tokens = rule.get_example_tokens(getattr(Rules, name))
        assert any(f"`{token}`" in Rules.__doc__ for token in tokens)


@pytest.mark.parametrize("name", RULES)
def test_rules_strategy_varies_every_field(name):
    expected = RULES[name].values[-1]
    generate_only = settings(max_examples=1000, phases=[Phase.generate])
    assert find(rules(), lambda value: getattr(value, name) == expected, settings=generate_only)


@pytest.mark.parametrize(("text", "expected"), [("5/6", 260), ("4/6", 208), ("5.25/6", 273)])
def test_penetration_in_decks_gives_exact_cut_card_position(text, expected):
    assert compute_cut_card_position(Rules.parse(text)) == expected
