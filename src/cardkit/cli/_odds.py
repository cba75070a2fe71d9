"""`cardkit odds`: the EV of each move with one hand."""

import argparse
import re
from collections import Counter
from collections.abc import Mapping

from cardkit import Card, Deck, InvalidValueError, ParseError, Suit, parse_cards
from cardkit._blackjack.rule_engine import allows_surrender_before_peek
from cardkit._spellings import RANK_SPELLINGS
from cardkit._support.text_tables import format_table
from cardkit._support.validation import quote_text
from cardkit.casino import Action, Rules
from cardkit.cli import _arguments, _terminal

SUMMARY = "compute the exact expected value of each move with a hand"

_HAND_TOTAL_PATTERN = re.compile(
    r"""
    (hard|soft)\ *[0-9]+    # soft 18
    | 1[1-9] | 2[01]        # 16
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A token is a run of anything but the separators that may appear between cards.
_TOKEN_PATTERN = re.compile(r"[^\s,;/+\[\]-]+")
_SHORT_RANK_PATTERN = re.compile("10|[2-9tjqka]")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("cards", nargs="+", help='your hand, such as "10h 6s" or "10 6"')
    _arguments.add_parsed_argument(
        parser,
        "--up",
        _parse_cards_or_ranks,
        required=True,
        metavar="CARD",
        help="the dealer's upcard",
    )
    _arguments.add_parsed_argument(
        parser,
        "--seen",
        _parse_cards_or_ranks,
        default="",
        metavar="CARDS",
        help="other cards that were removed from the shoe",
    )
    _arguments.add_rules_argument(parser)
    _arguments.add_json_argument(parser)


def run_command(options: argparse.Namespace) -> None:
    """Print the EV of each legal move, the probability of busting, and the EV of insurance."""
    from cardkit.odds import Odds

    rules = options.rules
    hand = _parse_hand(" ".join(options.cards))
    if len(options.up) != 1:
        raise InvalidValueError(f"--up must be one card, got {len(options.up)}")
    (upcard,) = options.up
    odds = Odds(rules, shoe=_count_remaining_cards(rules, options.seen))
    ev_by_action = odds.action_values(hand, upcard)
    best_action = max(ev_by_action, key=ev_by_action.__getitem__)
    bust_probability = odds.bust_chance(hand, upcard)
    insurance_ev = odds.insurance_value(hand) if upcard.is_ace and len(hand) == 2 else None
    ranks = [card.value for card in hand]
    if options.json:
        _terminal.print_json(
            {
                "rules": str(rules),
                "cards": ranks,
                "up": upcard.value,
                "values": ev_by_action,
                "best": best_action,
                "bust_chance": bust_probability,
                "insurance_value": insurance_ev,
            }
        )
        return
    matchup = f"{' '.join(ranks)} against {upcard.value}"
    can_surrender = Action.SURRENDER in ev_by_action
    if can_surrender and allows_surrender_before_peek(rules, upcard.blackjack_score):
        matchup += " before the peek"
    print(f"Rules: {_arguments.format_rules_without_penetration(rules)}")
    print(f"{matchup}, in profit per unit bet:\n")
    _print_ev_table(ev_by_action, best_action)
    print(f"\nOne more card busts {bust_probability:.2%} of the time.")
    if insurance_ev is not None:
        print(f"Insurance is worth {insurance_ev:+.4f} per unit of its stake.")


def _print_ev_table(ev_by_action: Mapping[Action, float], best_action: Action) -> None:
    rows = [
        (action, f"{ev:+.4f}", "best" if action == best_action else "")
        for action, ev in ev_by_action.items()
    ]
    for action, line in zip(ev_by_action, format_table(rows, "<><", indent=2), strict=True):
        print(_terminal.colorize_text(line, _terminal.GREEN) if action == best_action else line)


def _parse_hand(text: str) -> list[Card]:
    if _HAND_TOTAL_PATTERN.fullmatch(text):
        raise InvalidValueError(
            f"the odds depend on the cards, not the total: got {quote_text(text)}; "
            'write cards such as "10 6" or "A 7"'
        )
    return _parse_cards_or_ranks(text)


def _parse_cards_or_ranks(text: str) -> list[Card]:
    """Parse cards whose suits are optional. As in a chart, 11 is an ace."""
    text = _TOKEN_PATTERN.sub(lambda match: "A" if match[0] == "11" else match[0], text)
    try:
        return parse_cards(text)
    except ParseError:
        tokens = _TOKEN_PATTERN.findall(text.lower())
        if not any(map(_parse_ranks, tokens)):
            raise
    return [card for token in tokens for card in _parse_ranks(token) or parse_cards(token)]


def _parse_ranks(token: str) -> list[Card]:
    """Return a spade for each rank in a `token` such as `ten` or `t6`, or else an empty list."""
    ranks = [token] if token in RANK_SPELLINGS else _SHORT_RANK_PATTERN.findall(token)
    return [Card(rank, Suit.SPADES) for rank in ranks] if "".join(ranks) == token else []


def _count_remaining_cards(rules: Rules, seen_cards: list[Card]) -> list[int]:
    """Return the shoe's count of each point value, from ace to ten, without `seen_cards`."""
    shoe_counts = Counter(card.blackjack_score for card in Deck(packs=rules.decks))
    seen_counts = Counter(card.blackjack_score for card in seen_cards)
    for card in seen_cards:
        points = card.blackjack_score
        if seen_counts[points] > shoe_counts[points]:
            raise InvalidValueError(
                f"--seen has {seen_counts[points]} cards with the value of {card.value}, "
                f"but the shoe has only {shoe_counts[points]}"
            )
    return [shoe_counts[points] - seen_counts[points] for points in sorted(shoe_counts)]
