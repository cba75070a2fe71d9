"""Record the shuffles of the kernel, and replay them at a `Table`."""

from dataclasses import dataclass, field
from typing import NamedTuple
from unittest import mock

from cardkit.casino import Table
from cardkit.simulation._engines import KernelEngine, TableEngine


class RoundResult(NamedTuple):
    count_before_deal: int
    net: int
    dealt_since_shuffle: int


@dataclass
class KernelRecording:
    results: list = field(default_factory=list)
    shuffles: list = field(default_factory=list)  # the points of the cards dealt after each shuffle
    exhausted_shoe_count: int = 0
    void_round_count: int = 0


def record_kernel_rounds(config, seed, round_count):
    engine, recording = KernelEngine(config), KernelRecording()
    game = engine.create_game(seed)
    shoe_size = int(game["shoe_size"])
    for _ in range(round_count):
        ((count, net),) = engine.play_rounds(game, 1)
        discard_count, dealt_count = int(game["discard_count"]), int(game["dealt_count"])
        if not discard_count:
            recording.shuffles.append([])
        shoe_end = min(dealt_count, shoe_size)
        recording.shuffles[-1] += game["cards"][discard_count:shoe_end].tolist()
        # The kernel appends the reshuffled discards after the shoe's last card.
        discards_end = shoe_size + discard_count
        if dealt_count > shoe_size and discard_count:
            redealt_cards = game["cards"][shoe_size : min(dealt_count, discards_end)]
            recording.shuffles.append(redealt_cards.tolist())
            recording.exhausted_shoe_count += 1
        recording.void_round_count += dealt_count > discards_end
        if dealt_count > shoe_size:
            dealt_count = min(dealt_count - discard_count, shoe_size)
        recording.results.append(RoundResult(count, net, dealt_count))
    return recording


def replay_at_table(config, recording):
    """Return the results of playing the shuffles of `recording` at a `Table`."""
    tables = []

    def stack_shoe(cards, key, shuffle_index):
        cards_by_points = {points: [] for points in range(1, 11)}
        for card in cards:
            cards_by_points[card.blackjack_score].append(card)
        top_cards = [cards_by_points[points].pop() for points in recording.shuffles[shuffle_index]]
        return (*top_cards, *(card for group in cards_by_points.values() for card in group))

    def capture_table(*arguments, **options):
        tables.append(Table(*arguments, **options))
        return tables[0]

    with (
        mock.patch("cardkit.casino._shoe.shuffle_cards", stack_shoe),
        mock.patch("cardkit.simulation._engines.Table", capture_table),
    ):
        return [
            RoundResult(count, net, tables[0]._state.get_shoe().dealt_count)
            for count, net in TableEngine(config).iter_results(0, len(recording.results))
        ]
