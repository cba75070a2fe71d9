"""How `Indices` choose actions, combine, and record their game."""

import pickle
import random
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkit import InvalidValueError, counting
from cardkit.casino import Chart, Rules
from cardkit.counting import FAB_4, HI_LO, ILLUSTRIOUS_18, KO, ZEN, Indices
from cardkit.counting._indices import check_count_system
from cardkit.testing.strategies import turns
from tests.helpers import (
    DATA_DIRECTORY,
    load_json,
    make_random_chart,
    make_random_indices,
    make_table,
)

CHART = Chart.read(DATA_DIRECTORY / "charts/6d_h17.csv")


@pytest.mark.parametrize("name", ["ILLUSTRIOUS_18", "FAB_4"])
def test_built_in_indices_match_published_values(name):
    assert str(getattr(counting, name)) == load_json("counting.json")[name]


def test_indices_have_value_semantics():
    union = ILLUSTRIOUS_18 | FAB_4
    equal_sets = {
        union,
        FAB_4 | ILLUSTRIOUS_18,
        pickle.loads(pickle.dumps(union)),
        eval(repr(union)),
    }
    assert len(equal_sets) == 1
    assert str(Indices.parse("insure 3") | Indices.parse("insure 2")) == "insure 2"
    assert union != str(union)
    assert (len(union), next(iter(FAB_4))) == (22, "14v10 surrender 3")
    assert FAB_4.plays[("hard", 15), 10, "surrender"] == (0, False)
    assert not Indices.parse("")


@pytest.mark.parametrize(
    ("plays", "rules", "cards", "moves", "action_below_zero", "action_from_zero"),
    [
        ("16v10 stand 0", "", "Ts Kd 6s 9d", "", "hit", "stand"),
        ("16v10 stand 0", "LS", "Ts Kd 6s 9d", "", "surrender", "surrender"),
        ("16v10 stand 0", "LS", "Ts Kd 2s 9d 4s", "hit", "hit", "stand"),
        ("16v10 stand 0", "", "8s Kd 8h 9d", "", "split", "split"),
        ("16v10 stand 0", "SP1", "8s Kd 8h 9d", "", "hit", "stand"),
        ("15v10 surrender 0", "LS", "Ts Kd 5s 9d", "", "hit", "surrender"),
        ("15v10 surrender 0", "", "Ts Kd 5s 9d", "", "hit", "hit"),
        ("14v10 surrender 0", "ES", "7s Kd 7h 9d", "", "decline", "surrender"),
        ("16v10 surrender 0", "LS", "8s Kd 8h 9d", "", "split", "split"),
        ("8,8v10 surrender 0", "LS", "8s Kd 8h 9d", "", "split", "surrender"),
        ("7,7v10 surrender 0", "LS", "7s Kd 7h 9d", "", "hit", "surrender"),
        ("7,7v10 surrender 0; 14v10 surrender -5", "LS", "7s Kd 7h 9d", "", "hit", "surrender"),
        ("8,8v10 split <0", "LS", "8s Kd 8h 9d", "", "split", "surrender"),
        ("8,8v10 split <0; 16v10 stand 0", "", "8s Kd 8h 9d", "", "split", "stand"),
        ("10,10v5 split 0", "", "Ks 5d Th 9d", "", "stand", "split"),
        ("10v10 double 0", "", "5s Kd 5h 9d", "", "hit", "double"),
        ("A7v3 double 0", "", "As 3d 7h 9d", "", "stand", "double"),
        ("9v2 double 0", "D10", "5s 2d 4h 9d", "", "hit", "hit"),
        ("A,Av5 split 0", "RSA", "As 5d Ah 9d Ac", "split", "stand", "split"),
        ("insure 0", "", "Ts Ad 5s 9d", "", "decline", "insure"),
    ],
)
def test_index_overrides_only_its_own_decision(
    plays, rules, cards, moves, action_below_zero, action_from_zero
):
    table = make_table(cards, rules)
    table.deal({"ann": 1})
    for move in moves.split():
        table.act(move)
    actions = [Indices.parse(plays).action(CHART, table.turn, count) for count in (-1, 0, 1)]
    assert actions == [action_below_zero, action_from_zero, action_from_zero]


@cache
def generate_indices_and_chart(seed):
    generator = random.Random(seed)
    return Indices.parse(make_random_indices(generator, 500)), make_random_chart(generator)


# A turn reads only a few cells, so different turns can share a seed.
@settings(max_examples=max(settings().max_examples // 2, 50))
@given(turns(), st.integers(0, 7), st.integers(-5, 5))
def test_action_is_always_legal(turn, seed, count):
    indices, chart = generate_indices_and_chart(seed)
    assert indices.action(chart, turn, count) in turn.actions


@pytest.mark.parametrize(
    ("indices", "count", "rules", "expected"),
    [
        (ILLUSTRIOUS_18 | FAB_4, HI_LO, "8D NDAS 6:5 RSA D9 50%", None),
        (ILLUSTRIOUS_18, HI_LO, "ES", None),
        (ILLUSTRIOUS_18 | FAB_4, HI_LO, "ES", "for LS, not ES"),
        (FAB_4, HI_LO, "H17 LS", "for S17, not H17"),
        (ILLUSTRIOUS_18, ZEN, "2D", "for Hi-Lo 6D, not Zen 2D"),
        (ILLUSTRIOUS_18, HI_LO, "ENHC", "for PEEK, not ENHC"),
        (ILLUSTRIOUS_18, HI_LO, "5CC", "for no charlie, not 5CC"),
        (ILLUSTRIOUS_18, KO, "", "for Hi-Lo, not KO"),
        ("# Indices for Zen, under 6D\n16v10 stand 0; insure 5", ZEN, "H17", None),
        ("# Indices for Zen, under 6D\n4,4v5 split 0", ZEN, "NDAS", "for DAS, not NDAS"),
        ("# Indices for Zen, under 6D\nA,Av8 split -9", ZEN, "HSA NDAS", "for NHSA, not HSA"),
        ('"# indices for zen, under 1D",,\r\ninsure 3', ZEN, "2D", "for 1D, not 2D"),
        ("# Indices\xa0for Zen, under\xa06D\n12v6 stand -2", ZEN, "H17", "for S17, not H17"),
        ("# Indices for my trip, under pressure\ninsure 3", KO, "1D", None),
    ],
)
def test_mismatch_names_only_rules_that_affect_plays(indices, count, rules, expected):
    indices = Indices.parse(indices) if isinstance(indices, str) else indices
    for candidate in (indices, pickle.loads(pickle.dumps(indices))):
        mismatch = candidate.mismatch(count, Rules.parse(rules))
        assert expected in mismatch if expected else mismatch is None


def test_stored_0_2_file_keeps_its_count_and_rules():
    indices, rules = (
        Indices.read(DATA_DIRECTORY / "saves/0_2_indices.txt"),
        Rules.parse("6D H17 LS"),
    )
    assert "for Hi-Lo, not KO" in indices.mismatch(KO, rules)
    # The file replaces every FAB_4 play, so the rules of FAB_4 no longer apply.
    assert (FAB_4 | indices).mismatch(HI_LO, rules) is None
    assert "for S17, not H17" in (indices | FAB_4).mismatch(HI_LO, rules)


@pytest.mark.parametrize(
    ("comment", "tags"),
    [
        ("# Indices for Zen, under 6D", ZEN.tags),
        ("# Indices for Zen", ZEN.tags),
        ("# Indices for Zen, under my casino's rules", ZEN.tags),
        ("# Indices for my trip\r# indices for zen;;", ZEN.tags),
        ("# Estimated indices for A=-1,2=1,3=1,4=2,5=2,6=2,7=1,8=0,9=0,T=-2, under 6D", ZEN.tags),
        # Version 0.3.0 wrote unlabelled tags, ace first.
        ("# Estimated indices for 1,1,1,1,1,0,0,0,-1,-1, under 6D", (1,) * 5 + (0, 0, 0, -1, -1)),
    ],
)
def test_indices_keep_their_count_system(comment, tags):
    indices = Indices.parse(f"{comment}\ninsure 3") | Indices.parse("16v10 stand 0")
    assert indices.count.tags == pickle.loads(pickle.dumps(indices)).count.tags == tags
    check_count_system(indices, indices.count)
    with pytest.raises(InvalidValueError, match="do not fit Hi-Lo"):
        check_count_system(indices, HI_LO)
    with pytest.raises(InvalidValueError, match="do not fit Hi-Lo"):
        indices | FAB_4


def test_union_drops_count_system_of_replaced_play():
    assert (Indices.parse("# Indices for Zen\ninsure 5") | Indices.parse("insure 3")).count is None
