"""`Odds.indices` and `Odds.index_gains`."""

import pytest

from cardkit.casino import Rules
from cardkit.counting import HI_LO, CountSystem, Indices
from cardkit.odds import Odds
from tests.helpers import load_json
from tests.odds.shared_odds import get_odds

PUBLISHED_PLAYS = load_json("counting.json")


def strip_index(play):
    return play.rsplit(" ", 1)[0]


def parse_index_by_decision(plays_text):
    return dict(play.rsplit(" ", 1) for play in plays_text.split("; "))


def test_derived_indices_are_within_one_of_published():
    odds = get_odds(Rules.parse("6D S17 LS"))
    indices = odds.indices(HI_LO)
    derived_indices = parse_index_by_decision(str(indices))
    published_text = f"{PUBLISHED_PLAYS['ILLUSTRIOUS_18']}; {PUBLISHED_PLAYS['FAB_4']}"
    for decision, published_index in parse_index_by_decision(published_text).items():
        assert abs(int(derived_indices[decision]) - int(published_index)) <= 1, decision
    # A pair's surrender index applies whether or not the pair is split.
    gains = {strip_index(play): gain for play, gain in odds.index_gains(HI_LO).items()}
    assert min(gains["7,7v10 surrender"], gains["8,8v10 surrender"]) > 0
    assert Indices.parse(str(indices)) == indices


def test_top_18_plays_mostly_match_illustrious_18():
    odds = get_odds(Rules())
    top_plays, gains = odds.indices(HI_LO, top=18), odds.index_gains(HI_LO)
    top_decisions = [strip_index(play) for play in top_plays]
    published_decisions = list(parse_index_by_decision(PUBLISHED_PLAYS["ILLUSTRIOUS_18"]))
    assert top_decisions[:2] == published_decisions[:2]
    assert len(set(top_decisions) & set(published_decisions)) >= 14
    assert list(top_plays) == sorted(gains, key=gains.get, reverse=True)[:18]
    assert odds.indices(HI_LO, top=999) == odds.indices(HI_LO)
    # Simulations of 300 million rounds with and without these plays differ by 0.0048 +/- 0.0003.
    assert sum(gains[play] for play in top_plays) == pytest.approx(0.0048, abs=0.0005)
    assert "for S17, not H17" in top_plays.mismatch(HI_LO, Rules.parse("H17"))


def test_negated_tags_give_reversed_indices():
    odds = Odds(Rules.parse("1D SP1 ES 5CC"))
    negated_hi_lo = CountSystem(-tag for tag in HI_LO.tags)
    indices = odds.indices(negated_hi_lo)
    assert "insure <-" in str(indices)
    assert Indices.parse(str(indices)) == indices
    expected_max_gain = max(odds.index_gains(HI_LO).values())
    actual_max_gain = max(odds.index_gains(negated_hi_lo).values())
    assert actual_max_gain == pytest.approx(expected_max_gain, rel=0.05)
