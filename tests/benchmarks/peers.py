"""Compare cardkit with other libraries, and with release 0.1.0, on the same work.

Each `make_*_timers` function returns a dict of timers, keyed by library.
"""

import compileall
import random
from collections import deque
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import batched

import blackjack21
import pydealer
import treys
lazy import gymnasium
lazy import pokerkit

import cardkit
from cardkit import Card, Deck, Hand, Pile, ace_high, parse_card, parse_cards
from tests.benchmarks import baseline
from tests.benchmarks.timing import (
    compare_timers,
    format_duration,
    make_subprocess_timer,
    make_timer,
)
lazy from cardkit.casino import Action, Table


@dataclass(frozen=True)
class Comparison:
    """One row. `target_ratio` is the maximum for cardkit's time over the fastest peer's."""

    name: str
    description: str
    target_ratio: float
    make_timers: Callable


def convert_to_pydealer(card):
    rank_name = str(card.rank) if card.rank.isdigit() else card.rank.name
    return pydealer.Card(rank_name, str(card.suit))


def convert_to_pokerkit(card):
    return next(pokerkit.Card.parse(f"{card:code}"))


def convert_for_each_library(cards):
    """Return `cards` as a list of each library's own card objects, keyed by library."""
    return {
        "cardkit": list(cards),
        "pydealer": [convert_to_pydealer(card) for card in cards],
        "PokerKit": [convert_to_pokerkit(card) for card in cards],
    }


def make_shuffled_pack():
    return random.Random(0).sample(list(Deck()), 52)


def make_decks():
    """Return each library's deck of 52 cards. PokerKit's `State` stores its deck in a deque."""
    return {
        "cardkit": Deck(),
        "pydealer": pydealer.Deck(),
        "PokerKit": deque(pokerkit.Deck.STANDARD),
    }


def make_constructor_timers():
    # Each library builds a card from text. PokerKit's constructor requires enum members.
    pokerkit_classes = {"Card": pokerkit.Card, "Rank": pokerkit.Rank, "Suit": pokerkit.Suit}
    return {
        "cardkit": make_timer('Card("A", "Spades")', 20_000, Card=Card),
        "pydealer": make_timer('Card("Ace", "Spades")', 20_000, Card=pydealer.Card),
        "PokerKit": make_timer('Card(Rank("A"), Suit("s"))', 20_000, **pokerkit_classes),
    }


def make_equality_timers():
    cards_by_library = convert_for_each_library(parse_cards("As As Kd"))
    return {
        library: make_timer(
            "card == equal; card == unequal", 30_000, card=card, equal=equal, unequal=unequal
        )
        for library, (card, equal, unequal) in cards_by_library.items()
    }


def make_set_timers():
    return {
        library: make_timer("set(cards)", 1000, cards=cards)
        for library, cards in convert_for_each_library(Deck()).items()
    }


def make_membership_timers():
    # pydealer compares by identity, so the card must come from the deck.
    return {
        library: make_timer("card in deck", 2000, deck=deck, card=deck[26])
        for library, deck in make_decks().items()
    }


def make_str_timers():
    return {
        library: make_timer("str(card)", 30_000, card=card)
        for library, (card,) in convert_for_each_library(parse_cards("As")).items()
    }


def make_sort_timers(pydealer_ranks):
    cards = convert_for_each_library(make_shuffled_pack())
    rank_order = pokerkit.RankOrder.STANDARD
    # Each library sorts with its own API for rank order.
    return {
        "cardkit": make_timer("sorted(cards, key=key)", 500, cards=cards["cardkit"], key=ace_high),
        "pydealer": make_timer(
            "sort_cards(cards, ranks)",
            500,
            cards=cards["pydealer"],
            ranks=pydealer_ranks,
            sort_cards=pydealer.tools.sort_cards,
        ),
        "PokerKit": make_timer(
            "sorted(cards, key=lambda card: rank_order.index(card.rank))",
            500,
            cards=cards["PokerKit"],
            rank_order=rank_order,
        ),
    }


def make_deepcopy_timers():
    return {
        library: make_timer("deepcopy(deck)", 30, deepcopy=deepcopy, deck=deck)
        for library, deck in make_decks().items()
    }


def play_tricks(hands, rank_key):
    """Play 13 tricks, following suit where possible, and return each trick's winning seat."""
    leader = 0
    winners = []
    for _ in range(13):
        trick = []
        led_suit = None
        for offset in range(4):
            hand = hands[(leader + offset) % 4]
            legal_cards = [card for card in hand if card.suit == led_suit] or list(hand)
            played_card = legal_cards[-1]
            hand.remove(played_card)
            trick.append(played_card)
            led_suit = trick[0].suit
        winning_card = max((card for card in trick if card.suit == led_suit), key=rank_key)
        leader = (leader + trick.index(winning_card)) % 4
        winners.append(leader)
    return winners


def make_playout_timers():
    pack = make_shuffled_pack()
    cardkit_deal = list(batched(pack, 13, strict=True))
    pydealer_deal = list(batched(map(convert_to_pydealer, pack), 13, strict=True))
    pydealer_ranks = pydealer.POKER_RANKS["values"]

    def play_with_cardkit():
        return play_tricks([Pile(cards) for cards in cardkit_deal], ace_high)

    def play_with_pydealer():
        # A Stack's public deque is its fastest way to iterate over cards and to remove one.
        hands = [pydealer.Stack(cards=cards).cards for cards in pydealer_deal]
        return play_tricks(hands, lambda card: pydealer_ranks[card.value])

    assert play_with_cardkit() == play_with_pydealer()
    return {
        "cardkit": make_timer(play_with_cardkit, 100),
        "pydealer": make_timer(play_with_pydealer, 100),
    }


def make_hand_timers():
    add_cards = "hand.add_card(ace); hand.add_card(five); hand.add_card(nine)"
    names = ["ace", "five", "nine"]
    cardkit_cards = dict(zip(names, parse_cards("As 5d 9c"), strict=True))
    by_rank = {card.rank: card for card in blackjack21.Deck(blackjack21.DEFAULT_SUITS).cards}
    peer_cards = {name: by_rank[rank] for name, rank in zip(names, "A59", strict=True)}
    return {
        "cardkit": make_timer(
            f"hand = Hand(); {add_cards}; hand.score", 20_000, Hand=Hand, **cardkit_cards
        ),
        "blackjack21": make_timer(
            f"hand = Hand(10); {add_cards}; hand.total", 20_000, Hand=blackjack21.Hand, **peer_cards
        ),
    }


def make_deck_timers():
    cardkit_source = "deck = Deck(); deck.shuffle()\nfor _ in range(52): deck.draw_card()"
    treys_source = "deck = Deck()\nfor _ in range(52): deck.draw(1)"  # The constructor shuffles.
    return {
        "cardkit": make_timer(cardkit_source, 2000, Deck=Deck),
        "treys": make_timer(treys_source, 2000, Deck=treys.Deck),
    }


def make_parse_timers():
    return {
        "cardkit": make_timer('parse("As")', 100_000, parse=parse_card),
        "treys": make_timer('parse("As")', 100_000, parse=treys.Card.new),
    }


def make_table_and_round_function():
    """Return a table with one player, and a function that plays one round, hitting below 17."""
    table = Table()
    table.sit("ann", bankroll=10**9)
    hit = Action.HIT

    def play_round():
        table.deal({"ann": 10})
        while turn := table.turn:
            table.act(hit if turn.score < 17 and hit in turn.actions else turn.actions[0])

    return table, play_round


def make_round_timers():
    _, play_cardkit_round = make_table_and_round_function()
    shoe = blackjack21.Deck(blackjack21.DEFAULT_SUITS, count=6)
    table = blackjack21.Table([("ann", 10)], shoe, on_round_reset=blackjack21.shoe_reset_hook(shoe))

    def play_blackjack21_round():
        table.start_game()
        while (hand := table.current_hand) is not None:
            table.hit() if hand.total < 17 else table.stand()

    return {
        "cardkit": make_timer(play_cardkit_round, 3000),
        "blackjack21": make_timer(play_blackjack21_round, 3000),
    }


def make_startup_timers():
    # pip compiles the packages that it installs, but not an editable checkout.
    compileall.compile_dir(cardkit.__path__[0], quiet=1)
    deal_cards = "hand.add_card(deck.draw_card()); hand.add_card(deck.draw_card())"
    return {
        "cardkit": make_subprocess_timer(
            "import cardkit\n"
            "deck = cardkit.Deck(shuffled=True); hand = cardkit.Hand()\n"
            f"{deal_cards}; hand.score"
        ),
        "blackjack21": make_subprocess_timer(
            "import blackjack21\n"
            "deck = blackjack21.Deck(blackjack21.DEFAULT_SUITS); hand = blackjack21.Hand(10)\n"
            f"{deal_cards}; hand.total"
        ),
    }


def make_episode_timer(environment_id):
    environment = gymnasium.make(environment_id)
    environment.reset(seed=1)

    def play_episode():
        observation, _ = environment.reset()
        terminated = False
        while not terminated:
            observation, _, terminated, _, _ = environment.step(int(observation[0] < 17))

    return make_timer(play_episode, 1000)


def make_episode_timers():
    return {
        "cardkit": make_episode_timer("cardkit.gym:cardkit/Blackjack-v0"),
        "Gymnasium": make_episode_timer("Blackjack-v1"),
    }


COMPARISONS = [
    Comparison("card", 'Card("A", "Spades")', 0.7, make_constructor_timers),
    Comparison("equality", "== on an equal and an unequal card", 0.5, make_equality_timers),
    Comparison("set", "A set of 52 cards", 0.6, make_set_timers),
    Comparison("membership", "card in deck, for the middle card", 0.25, make_membership_timers),
    Comparison("str", "str(card)", 0.8, make_str_timers),
    # By default, pydealer sorts by suit and then by rank. Given only ranks, it sorts once.
    Comparison("sort", "Sort 52 cards by ace_high", 0.5, partial(make_sort_timers, None)),
    Comparison(
        "sort_ranks",
        "The same, pydealer ignoring suits",
        0.5,
        partial(make_sort_timers, {"values": pydealer.POKER_RANKS["values"]}),
    ),
    Comparison("deepcopy", "deepcopy(deck)", 0.35, make_deepcopy_timers),
    Comparison("playout", "13 tricks, following suit", 0.95, make_playout_timers),
    Comparison("hand", "Build a hand of three and score it", 0.95, make_hand_timers),
    Comparison("deck", "A new deck, a shuffle, 52 draws", 0.35, make_deck_timers),
    Comparison("parse", 'parse_card("As")', 0.25, make_parse_timers),
    Comparison("startup", "Import, deal a hand and score it", 1.1, make_startup_timers),
    Comparison("round", "A table round, hitting below 17", 0.9, make_round_timers),
    Comparison("episode", "A Gymnasium episode", 0.6, make_episode_timers),
    Comparison("edge", "The exact house edge", 0.7, baseline.make_exact_edge_timers),
    Comparison("simulation", "A simulated round", 0.9, baseline.make_simulated_round_timers),
    Comparison("counting", "The same with 22 indices", 1.3, baseline.make_counted_round_timers),
]


def compare_with_fastest_peer(timers):
    """Return the name of the peer that gives cardkit the highest ratio, and that measurement."""
    measurements = {
        library: compare_timers(timers["cardkit"], timer)
        for library, timer in timers.items()
        if library != "cardkit"
    }
    fastest_peer = max(measurements, key=lambda library: measurements[library].ratio)
    return fastest_peer, measurements[fastest_peer]


def print_comparisons(is_selected):
    format_row = "{:<12}{:<36}{:>10}{:>10}  {:<12}{:>6}{:>8}{}".format
    print(format_row("Row", "Work", "cardkit", "Peer", "", "Ratio", "Target", ""))
    for comparison in COMPARISONS:
        if not is_selected(comparison.name):
            continue
        peer_name, measurement = compare_with_fastest_peer(comparison.make_timers())
        print(
            format_row(
                comparison.name,
                comparison.description,
                format_duration(measurement.seconds),
                format_duration(measurement.reference_seconds),
                peer_name,
                f"{measurement.ratio:.2f}",
                f"{comparison.target_ratio:.2f}",
                "  missed" if measurement.ratio > comparison.target_ratio else "",
            )
        )
