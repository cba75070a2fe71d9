"""The grader's short list of hands covers the same scoring states as the exhaustive list."""

from cardkit._conformance import get_boundary_hand_cases, get_exhaustive_hand_cases

MAX_HARD_SCORE = 22


def collect_scoring_states(cases):
    """Return each hard score up to the first bust, paired with an ace count of at most 2."""
    return {
        (case.hard_score, min(sum(card.is_ace for card in case), 2))
        for case in cases
        if case.hard_score <= MAX_HARD_SCORE
    }


def test_boundary_cases_reach_every_scoring_state():
    expected_states = collect_scoring_states(get_exhaustive_hand_cases())
    assert expected_states - collect_scoring_states(get_boundary_hand_cases()) == set()
