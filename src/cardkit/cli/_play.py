"""`cardkit play`: play the reference game, with cardkit's classes or a student's."""

import argparse
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from cardkit import Card, Deck, InvalidValueError, JavaRandom, Rank, parse_cards
from cardkit._support.validation import check_seed
from cardkit.cli import _terminal
from cardkit.cli._signals import exit_on_termination_signal
from cardkit.reference import BlackjackGame, HW8Game, Outcome
lazy from cardkit.homework._sandboxed_game import start_sandboxed_game

SUMMARY = "play a simple game of hit or stand; q quits"

_ACE_TO_KING = [Rank.ACE, *list(Rank)[:-1]]
_JAVA_DECK_ORDER = [Card(rank, suit) for suit in "SHDC" for rank in _ACE_TO_KING]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    parser.add_argument(
        "--variant",
        choices=["mini", "hw8"],
        help="mini (the default) is one round; hw8 offers more, and keeps a tally",
    )
    seeds = parser.add_mutually_exclusive_group()
    seeds.add_argument("--seed", type=int, metavar="N", help="repeat the same shuffles")
    seeds.add_argument(
        "--java-seed", type=int, metavar="N", help="deal as the Java assignment does for this seed"
    )
    parser.add_argument(
        "--cards", default="", help='the top of the first deck, such as "AD QH 10H 4C KH"'
    )
    parser.add_argument("--ascii", action="store_true", help="write suits as letters")
    parser.add_argument(
        "--classes", type=Path, metavar="FILE", help="play hw8 with your own Card, Hand and Deck"
    )


def run_command(options: argparse.Namespace) -> None:
    """Play the chosen variant, until it ends or the player quits."""
    top_cards = parse_cards(options.cards)
    for card, count in Counter(top_cards).items():
        if count > 1:
            raise InvalidValueError(f"--cards contains the {card} twice, but a deck has only one")
    if options.classes:
        _play_with_student_classes(options, top_cards)
    elif options.variant == "hw8":
        _play_rounds(_make_hw8_round_player(_make_first_deck(options, top_cards)))
    else:
        game = BlackjackGame(
            _make_first_deck(options, top_cards),
            ask=_terminal.read_answer,
            tell=_terminal.print_with_card_colors,
        )
        if options.ascii or not _terminal.supports_card_symbols():
            game.card_format = "letters"
        game.play_game()


def _make_first_deck(options: argparse.Namespace, top_cards: list[Card]) -> Deck:
    """Return a shuffled deck with `top_cards` on top."""
    if options.java_seed is None:
        deck = Deck(shuffled=True, seed=options.seed)
    else:
        deck = Deck(_JAVA_DECK_ORDER, shuffled=True, shuffler=JavaRandom(options.java_seed))
    for card in top_cards:
        deck.remove(card)
    deck.put_top(top_cards)
    return deck


def _make_hw8_round_player(deck: Deck) -> Callable[[], Outcome]:
    def play_round() -> Outcome:
        outcome = HW8Game(
            deck, ask=_terminal.read_answer, tell=_terminal.print_with_card_colors
        ).play_game()
        deck.reset_deck()
        deck.shuffle()
        return outcome

    return play_round


def _play_with_student_classes(options: argparse.Namespace, top_cards: list[Card]) -> None:
    if options.variant == "mini" or options.java_seed is not None:
        raise InvalidValueError(
            "--classes plays hw8 with your own shuffle, so it cannot be combined with "
            "--variant mini or --java-seed"
        )
    seed = None if options.seed is None else check_seed(options.seed)
    with (
        exit_on_termination_signal(),
        start_sandboxed_game(
            options.classes,
            top_cards=top_cards,
            seed=seed,
            ask=_terminal.read_answer,
            tell=_terminal.print_with_card_colors,
        ) as play_round,
    ):
        _play_rounds(play_round)


def _play_rounds(play_round: Callable[[], Outcome]) -> None:
    """Call `play_round` until the player stops, and then print the tally."""
    tally: Counter[Outcome] = Counter()
    try:
        tally[play_round()] += 1
        while _ask_to_play_again():
            tally[play_round()] += 1
    finally:
        wins, losses, ties = tally[Outcome.WIN], tally[Outcome.LOSS], tally[Outcome.TIE]
        print(f"Wins: {wins}, Losses: {losses}, Ties: {ties}")


def _ask_to_play_again() -> bool:
    answer = ""
    while answer not in ("y", "yes", "n", "no"):
        answer = _terminal.read_answer("Play again? (y/n) ")
    return answer in ("y", "yes")
