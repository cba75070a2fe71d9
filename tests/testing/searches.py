"""Search the values that a strategy generates."""

from collections import Counter
from contextlib import suppress

from hypothesis import Phase, find, given, seed, settings

EDGE_CASE_CONDITIONS = {
    "blackjack": lambda hand: hand.is_blackjack,
    "pair": lambda hand: len(hand) == 2 and hand[0].rank == hand[1].rank,
    "soft 17": lambda hand: hand.score == 17 and hand.is_soft,
    "drawn 21": lambda hand: hand.score == 21 and len(hand) > 2,
    "two aces": lambda hand: [card.value for card in hand] == ["A", "A"],
}


def find_minimal(strategy, condition=lambda _: True):
    return find(strategy, condition, settings=settings(max_examples=2000))


def count_runs_with_match(strategy, conditions):
    """Count, for each named condition, how many of 20 runs of 100 examples satisfy it."""
    run_counts = Counter()
    for run_seed in range(20):
        run_counts.update(_find_matched_names(strategy, conditions, run_seed))
    return {name: run_counts[name] for name in conditions}


class _AllMatched(BaseException):
    """Ends a run early. Hypothesis would treat an `Exception` as a failure, and replay it."""


def _find_matched_names(strategy, conditions, run_seed):
    matched_names = set()

    @seed(run_seed)
    @settings(max_examples=100, database=None, phases=[Phase.generate])
    @given(strategy)
    def record_matches(value):
        matched_names.update(name for name, condition in conditions.items() if condition(value))
        if matched_names == conditions.keys():
            raise _AllMatched

    with suppress(_AllMatched):
        record_matches()
    return matched_names
