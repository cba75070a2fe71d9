import os
import random
from collections import Counter
from types import SimpleNamespace

import pytest

from cardkit import Deck, InvalidValueError, JavaRandom, Pile
from tests.helpers import format_codes, run_python


# A separate script computed these orders from the algorithm in docs/core.md.
@pytest.mark.parametrize(
    ("seed", "expected_codes"),
    [
        (0, "2d Jh 3s Th 3d 2h 3c 6h Td As"),
        (1, "Kd Tc 8d 2d 5d 3d 6d Qs As Ts"),
        (18446744073709551615, "3d 3h Jh Qd Tc 8d 7c 8h Jc 5c"),
    ],
)
def test_seed_produces_documented_order(seed, expected_codes):
    assert format_codes(Deck(shuffled=True, seed=seed).peek(10)) == expected_codes


# The orders after two consecutive shuffles in OpenJDK 17.
@pytest.mark.parametrize(
    ("seed", "first_order", "second_order"),
    [
        (42, [1, 2, 3, 4, 0], [0, 2, 3, 4, 1]),
        (-1, [8, 4, 7, 1, 9, 2, 6, 0, 5, 3], [1, 3, 8, 2, 5, 9, 0, 7, 6, 4]),
        (2**63 - 1, [8, 4, 7, 1, 9, 2, 6, 0, 5, 3], [1, 3, 8, 2, 5, 9, 0, 7, 6, 4]),
        (-(2**63), [4, 8, 9, 6, 3, 5, 2, 1, 7, 0], [1, 7, 8, 6, 2, 0, 4, 9, 5, 3]),
    ],
)
def test_java_random_matches_openjdk(seed, first_order, second_order):
    pile = Pile(range(len(first_order)), shuffler=JavaRandom(seed))
    pile.shuffle()
    assert list(pile) == first_order
    pile.shuffle()
    assert list(pile) == second_order


def test_java_random_matches_openjdk_with_rejection_sampling():
    numbers = list(range(200_000))
    JavaRandom(7).shuffle(numbers)
    assert numbers[:5] == [111999, 145238, 31708, 11213, 85958]  # OpenJDK 17


@pytest.mark.parametrize("seed", [2**63, -(2**63) - 1])
def test_java_seed_outside_long_range_is_rejected(seed):
    with pytest.raises(InvalidValueError, match="Java seed"):
        JavaRandom(seed)


def compute_chi_square(counts, category_count):
    """Return Pearson's statistic for `counts` against a uniform distribution."""
    expected_count = counts.total() / category_count
    return sum(count**2 for count in counts.values()) / expected_count - counts.total()


def count_permutations(deck):
    """Return how often each order of a four-card `deck` occurs in 24,000 shuffles."""
    counts = Counter()
    for _ in range(24_000):
        deck.reset_deck()
        deck.shuffle()
        counts[tuple(deck)] += 1
    return counts


def test_seeded_permutations_are_uniform():
    counts = count_permutations(Deck(Deck().peek(4), seed=2))
    assert compute_chi_square(counts, 24) < 49.7  # the 99.9% quantile for 23 degrees of freedom


def test_unseeded_permutations_are_uniform():
    counts = count_permutations(Deck(Deck().peek(4)))
    # With 23 degrees of freedom, a uniform shuffle exceeds 120 with probability under 1e-14.
    # Scaling random() by 0.9 gives a statistic of about 1,900.
    assert compute_chi_square(counts, 24) < 120


def test_seeded_card_positions_are_uniform():
    position_counts = Counter()
    for seed in range(2600):
        position_counts.update(enumerate(Deck(shuffled=True, seed=seed)))
    # The statistic has mean 52 * 51 and a standard deviation of about 74.
    assert abs(compute_chi_square(position_counts, 52 * 52) - 52 * 51) < 4 * 74


def test_unseeded_card_positions_are_uniform():
    position_counts = Counter()
    for _ in range(2600):
        position_counts.update(enumerate(Deck(shuffled=True)))
    # A uniform shuffle is 9 standard deviations from the mean with probability under 1e-14.
    assert abs(compute_chi_square(position_counts, 52 * 52) - 52 * 51) < 9 * 74


def test_shuffle_does_not_use_global_generator():
    orders = []
    for _ in range(2):
        random.seed(1)
        initial_state = random.getstate()
        orders.append(list(Deck(shuffled=True)))
        assert random.getstate() == initial_state
    assert orders[0] != orders[1]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_processes_shuffle_differently():
    output = run_python(
        "import os, cardkit\n"
        "deck = cardkit.Deck(shuffled=True)\n"
        "if os.fork(): os.wait()\n"
        "deck.shuffle(); print(f'{deck:code}')"
    )
    assert len(set(output.splitlines())) == 2


def test_shuffler_exception_leaves_pile_unchanged():
    class FailingShuffler:
        def shuffle(self, items):
            items.pop()
            raise OSError

    pile = Pile([1, 2, 3], shuffler=FailingShuffler())
    with pytest.raises(OSError):  # noqa: PT011
        pile.shuffle()
    assert list(pile) == [1, 2, 3]


def test_consecutive_shuffles_follow_documented_algorithm():
    generator = random.Random(9)
    expected = list(range(20))
    pile = Pile(range(20), seed=9)
    for _ in range(3):
        for i in range(19, 0, -1):
            j = int(generator.random() * (i + 1))
            expected[i], expected[j] = expected[j], expected[i]
        pile.shuffle()
        assert list(pile) == expected


def test_java_random_rejects_value_at_rejection_threshold():
    numbers = [0, 1, 2]
    JavaRandom(266262712077508).shuffle(numbers)  # Its first 31 bits are 2**31 - 2.
    assert numbers == [2, 0, 1]  # OpenJDK 17


@pytest.mark.parametrize(
    "corrupt_items",
    [list.pop, lambda items: items.append(items[0]), lambda items: items.__setitem__(0, items[1])],
)
def test_shuffler_that_changes_items_is_rejected(corrupt_items):
    pile = Pile([[1], [2], [3]], shuffler=SimpleNamespace(shuffle=corrupt_items))
    with pytest.raises(InvalidValueError, match="lost, added or changed"):
        pile.shuffle()
    assert list(pile) == [[1], [2], [3]]


def test_shuffler_may_replace_items_with_equal_copies():
    def reverse_copies(items):
        items[:] = [item.copy() for item in reversed(items)]

    pile = Pile([[1], [2]], shuffler=SimpleNamespace(shuffle=reverse_copies))
    pile.shuffle()
    assert list(pile) == [[2], [1]]
