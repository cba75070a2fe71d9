"""The compiled loop that plays rounds of blackjack.

Numba's cache does not detect changes in other files, so all compiled code is in this one. The code
implements only the order of play, and reads every rule from the lookup tables in a `GAME_DTYPE`
record. A card is its points, a hand is its hand type, and `cursor` is the index of the next card.

The shoe is shuffled incrementally, slightly ahead of the cards that are needed. A round that reads
past the shuffled cards is replayed after more are shuffled, so a draw needs no bounds check.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numpy.typing import NDArray

type GameRecord = Any  # a NumPy record of `GAME_DTYPE`

# Indices are unsigned, because Numba checks each signed index for a negative value. Adding `_ONE`
# instead of 1 keeps an index unsigned.
type _CardIndex = np.uint64
_ONE = np.uint64(1)

_ACE_POINTS = 1
_PACK_SIZE = 52
_EMPTY_HAND = 0

# The action codes. A code from `FIRST_PLAN_CODE` upwards identifies a *plan*, which selects an
# action code by the current count.
STAND, HIT, DOUBLE, SPLIT, SURRENDER, DECLINE, INSURE = range(7)
FIRST_PLAN_CODE = 7

# A decision's *context* is one of these offers, or else 2 * splits, plus 1 if aces were split.
SURRENDER_OFFER_CONTEXT, INSURANCE_OFFER_CONTEXT = 8, 9
_CONTEXT_COUNT = 10

# A finished hand's *status* selects its payouts.
UNSPLIT_STATUS, SPLIT_STATUS, DOUBLED_STATUS, SURRENDERED_STATUS = range(4)
_STATUS_COUNT = 4

# A seat's *role* selects its strategy. The simulated player has the last seat.
OTHER_ROLE, PLAYER_ROLE = range(2)
_ROLE_COUNT = 2

# These two axes are padded to powers of two, which makes indexing faster.
_HAND_AXIS_SIZE, _CARD_AXIS_SIZE = 256, 16
_MAX_HANDS_PER_SEAT = 4
_MAX_PLANS, _MAX_PLAN_THRESHOLDS = 4096, 5
# Enough for the largest shoe, a copy of its discards, and the longest round beyond those.
_CARD_BUFFER_SIZE = 2048
# The number of cards shuffled beyond those that are certain to be needed.
_SHUFFLE_LOOKAHEAD = 8

# The linear congruential step of O'Neill's PCG generator (2014).
_PCG_MULTIPLIER = np.uint64(6364136223846793005)
_PCG_INCREMENT = np.uint64(1442695040888963407)

# A comment in brackets gives an array's axes.
GAME_DTYPE = np.dtype(
    [
        # The shoe. If it runs out, a copy of the discards is appended after its last card.
        ("cards", "u1", _CARD_BUFFER_SIZE),
        ("shoe_size", "u8"),
        ("discard_count", "u8"),  # the cards dealt before this round
        ("dealt_count", "u8"),
        ("shuffled_count", "u8"),
        ("random_state", "u8"),
        # The counting system.
        ("tags", "i8", _CARD_AXIS_SIZE),  # [card]
        ("is_balanced", "?"),
        ("min_count", "i8"),  # 0 if there is no counting system
        ("running_counts", "i8", _CARD_BUFFER_SIZE),  # [card index] before that card is dealt
        # The hands of the seat that played most recently.
        ("finished_hands", "u1", _MAX_HANDS_PER_SEAT),
        ("finished_statuses", "u1", _MAX_HANDS_PER_SEAT),
        # The rules.
        ("seat_count", "u8"),
        ("cut_card_position", "u8"),
        ("has_hole_card", "?"),
        ("may_accept_offer", "u1", _CARD_AXIS_SIZE),  # [upcard]
        ("next_hand", "u1", (_HAND_AXIS_SIZE, _CARD_AXIS_SIZE)),  # [hand, card]
        ("is_blackjack", "u1", _HAND_AXIS_SIZE),  # [hand]
        ("dealer_draws", "u1", _HAND_AXIS_SIZE),  # [hand]
        # [hand, card] A hand on which the dealer stands maps to itself.
        ("next_dealer_hand", "u1", (_HAND_AXIS_SIZE, _CARD_AXIS_SIZE)),
        ("needs_dealer_hand", "u1", (_STATUS_COUNT, _HAND_AXIS_SIZE)),  # [status, hand]
        # Each net is an offset from `zero_net_column` in the histogram.
        ("nets", "i1", (_STATUS_COUNT, _HAND_AXIS_SIZE, _HAND_AXIS_SIZE)),  # [status, hand, dealer]
        ("insurance_nets", "i1", _HAND_AXIS_SIZE),  # [dealer's hand]
        ("zero_net_column", "i8"),
        # The strategies: [role, context, hand, upcard] the code of an action or a plan.
        ("actions", "u2", (_ROLE_COUNT, _CONTEXT_COUNT, _HAND_AXIS_SIZE, _CARD_AXIS_SIZE)),
        # [plan, step] The ascending counts at which the action changes.
        ("plan_thresholds", "i4", (_MAX_PLANS, _MAX_PLAN_THRESHOLDS)),
        # [plan, number of thresholds reached]
        ("plan_actions", "u1", (_MAX_PLANS, _MAX_PLAN_THRESHOLDS + 1)),
    ],
    align=True,
)
SIGNATURE = (numba.from_dtype(GAME_DTYPE), numba.int64, numba.int64[:, ::1])
JIT_OPTIONS: frozendict[str, Any] = frozendict(nogil=True, error_model="numpy")


class _Deal(NamedTuple):
    """The initial deal of a round."""

    start_index: _CardIndex
    seat_count: np.uint64
    upcard: int
    hole_card: Any  # 0 if the dealer has no hole card


def _compile_inline[FunctionT: Callable[..., Any]](function: FunctionT) -> FunctionT:
    return cast(FunctionT, numba.njit(forceinline=True, **JIT_OPTIONS)(function))


def play_rounds(game: GameRecord, round_count: int, histogram: NDArray[np.int64]) -> None:
    """Play rounds, and add each to `histogram` [count - `min_count`, the player's net]."""
    for _ in range(round_count):
        if game.dealt_count >= game.cut_card_position:
            game.dealt_count = game.shuffled_count = 0
        game.discard_count = game.dealt_count
        row_index = 0
        if len(histogram) > 1:
            row_index = _compute_count(game, game.discard_count, 0) - game.min_count
        # The initial deal takes two cards for each seat, and two for the dealer.
        game.dealt_count += 2 * game.seat_count + 2
        while True:
            # A round is void if it needs more cards than the shoe and the discards contain.
            is_void = game.dealt_count > game.shuffled_count and not _extend_shuffle(game)
            if game.seat_count == 1:
                # With a constant seat count, the compiler removes the loops over seats.
                net, game.dealt_count = _play_round(game, _ONE)
            else:
                net, game.dealt_count = _play_round(game, game.seat_count)
            if is_void or game.dealt_count <= game.shuffled_count:
                break
        histogram[row_index, game.zero_net_column + (0 if is_void else net)] += 1


@_compile_inline
def _play_round(game: GameRecord, seat_count: np.uint64) -> tuple[int, _CardIndex]:
    """Return the player's net, and the cursor after the round's last card."""
    upcard = game.cards[game.discard_count + seat_count]
    cursor = game.discard_count + seat_count + seat_count + _ONE
    dealer_hand, hole_card = game.next_hand[_EMPTY_HAND, upcard], np.uint8(0)
    if game.has_hole_card:
        hole_card = game.cards[cursor]
        dealer_hand, cursor = game.next_hand[dealer_hand, hole_card], cursor + _ONE
    deal = _Deal(game.discard_count, seat_count, upcard, hole_card)

    surrender_bits, is_insured = 0, False
    if game.may_accept_offer[upcard]:
        surrender_bits, is_insured = _make_offers(game, deal, cursor)

    needs_dealer_hand, hand_count = 0, 1
    for seat in range(deal.seat_count):
        has_surrendered = surrender_bits >> seat & 1
        if has_surrendered or game.is_blackjack[dealer_hand]:
            hand_count = 1
            game.finished_hands[0] = _get_initial_hand(game, deal, seat)
            game.finished_statuses[0] = SURRENDERED_STATUS if has_surrendered else UNSPLIT_STATUS
        else:
            hand_count, seat_needs_dealer_hand, cursor = _play_seat(game, deal, seat, cursor)
            needs_dealer_hand |= seat_needs_dealer_hand

    if not game.has_hole_card:
        dealer_hand, cursor = game.next_hand[dealer_hand, game.cards[cursor]], cursor + _ONE
    net = game.insurance_nets[dealer_hand] * is_insured
    # The dealer always plays, to avoid a branch. The cards are consumed only if a hand needs them.
    dealer_hand, drawn_count = _play_dealer(game, dealer_hand, cursor)
    cursor += drawn_count * np.uint64(needs_dealer_hand)
    for hand_index in range(hand_count):
        status, hand = game.finished_statuses[hand_index], game.finished_hands[hand_index]
        net += game.nets[status, hand, dealer_hand]
    return net, cursor


@_compile_inline
def _make_offers(game: GameRecord, deal: _Deal, cursor: _CardIndex) -> tuple[int, bool]:
    """Return a bit mask of the seats that surrender early, and whether the last seat insures."""
    surrender_bits, is_insured = 0, False
    for seat in range(deal.seat_count):
        hand = _get_initial_hand(game, deal, seat)
        action = _choose_action(game, deal, seat, INSURANCE_OFFER_CONTEXT, hand, cursor)
        is_insured = action == INSURE
        if _choose_action(game, deal, seat, SURRENDER_OFFER_CONTEXT, hand, cursor) == SURRENDER:
            surrender_bits, is_insured = surrender_bits | 1 << seat, False
    return surrender_bits, is_insured


@_compile_inline
def _play_seat(
    game: GameRecord, deal: _Deal, seat: int, cursor: _CardIndex
) -> tuple[int, int, _CardIndex]:
    """Return the seat's hand count, whether any hand needs the dealer's, and the new cursor."""
    first_card, hand = game.cards[deal.start_index + seat], _get_initial_hand(game, deal, seat)
    split_count = finished_count = context = needs_dealer_hand = 0
    while True:
        action = _choose_action(game, deal, seat, context, hand, cursor)
        while action == HIT:
            hand, cursor = game.next_hand[hand, game.cards[cursor]], cursor + _ONE
            action = _choose_action(game, deal, seat, context, hand, cursor)
        if action == SPLIT:
            split_count += 1
            context = 2 * split_count + (first_card == _ACE_POINTS)
        else:
            # One `elif` chain that includes doubling compiles to slower code.
            if action == SURRENDER:
                status = SURRENDERED_STATUS
            else:
                status = SPLIT_STATUS if split_count else UNSPLIT_STATUS
            if action == DOUBLE:
                status = DOUBLED_STATUS
                hand, cursor = game.next_hand[hand, game.cards[cursor]], cursor + _ONE
            game.finished_hands[finished_count] = hand
            game.finished_statuses[finished_count] = status
            needs_dealer_hand |= game.needs_dealer_hand[status, hand]
            finished_count += 1
            if finished_count > split_count:
                return finished_count, needs_dealer_hand, cursor
        # Deal the next split hand. All of a seat's split hands start with the same points.
        one_card_hand = game.next_hand[_EMPTY_HAND, first_card]
        hand, cursor = game.next_hand[one_card_hand, game.cards[cursor]], cursor + _ONE


@_compile_inline
def _play_dealer(game: GameRecord, dealer_hand: int, cursor: _CardIndex) -> tuple[int, np.uint64]:
    """Return the dealer's final hand, and the number of cards drawn."""
    drawn_count = np.uint64(0)
    while True:
        # A card does not change a standing hand, so three cards are applied without a branch.
        start_index = cursor + drawn_count
        for offset in range(np.uint64(3)):
            drawn_count += game.dealer_draws[dealer_hand]
            dealer_hand = game.next_dealer_hand[dealer_hand, game.cards[start_index + offset]]
        if not game.dealer_draws[dealer_hand]:
            return dealer_hand, drawn_count


@_compile_inline
def _get_initial_hand(game: GameRecord, deal: _Deal, seat: int) -> int:
    """Return the hand of the first two cards dealt to `seat`."""
    first_index = deal.start_index + seat
    one_card_hand = game.next_hand[_EMPTY_HAND, game.cards[first_index]]
    hand: int = game.next_hand[one_card_hand, game.cards[first_index + deal.seat_count + _ONE]]
    return hand


@_compile_inline
def _choose_action(
    game: GameRecord, deal: _Deal, seat: int, context: int, hand: int, cursor: _CardIndex
) -> int:
    """Return the action code for `hand`, evaluating a plan at the current count."""
    role = PLAYER_ROLE if seat + _ONE == deal.seat_count else OTHER_ROLE
    code: int = game.actions[role, np.uint64(context), hand, deal.upcard]
    if code >= FIRST_PLAN_CODE:
        count, thresholds_reached = _compute_count(game, cursor, deal.hole_card), 0
        for step in range(_MAX_PLAN_THRESHOLDS):
            thresholds_reached += count >= game.plan_thresholds[code, step]
        code = game.plan_actions[code, thresholds_reached]
    return code


@_compile_inline
def _compute_count(game: GameRecord, cursor: _CardIndex, hole_card: int) -> int:
    """Return the count of the cards before `cursor`, excluding `hole_card`.

    It is the floored true count for a balanced system, and otherwise the running count.
    """
    running_count: int = game.running_counts[cursor] - game.tags[hole_card]
    unseen_count: Any = np.int64(game.shoe_size) - np.int64(cursor) + (hole_card > 0)
    if cursor > game.shoe_size:
        # The discards have been reshuffled, so they are unseen again.
        running_count -= game.running_counts[game.discard_count] - game.running_counts[0]
        unseen_count += np.int64(game.discard_count)
    if not game.is_balanced:
        return running_count
    # Float division is faster than integer division, and floors correctly for operands this small.
    return int(np.floor(running_count * _PACK_SIZE / max(unseen_count, 1)))


@_compile_inline
def _extend_shuffle(game: GameRecord) -> bool:
    """Continue a Fisher-Yates shuffle past both the cut card and `dealt_count`.

    Return False if no unshuffled card remained.
    """
    start_index, card_count = game.shuffled_count, game.shoe_size
    if start_index >= game.shoe_size:
        card_count += game.discard_count
    if start_index == game.shoe_size:
        for index in range(game.discard_count):
            game.cards[start_index + index] = game.cards[index]

    required_count = max(game.cut_card_position, game.dealt_count)
    stop_index = min(required_count + np.uint64(_SHUFFLE_LOOKAHEAD), card_count)
    random_state = game.random_state
    for index in range(start_index, stop_index):
        random_state = random_state * _PCG_MULTIPLIER + _PCG_INCREMENT
        swap_index = index + _generate_random_below(random_state, card_count - index)
        game.cards[index], game.cards[swap_index] = game.cards[swap_index], game.cards[index]

    if game.min_count:
        running_count = game.running_counts[start_index]
        for index in range(start_index, stop_index):
            running_count += game.tags[game.cards[index]]
            game.running_counts[index + _ONE] = running_count
    game.shuffled_count, game.random_state = stop_index, random_state
    return bool(stop_index > start_index)


@_compile_inline
def _generate_random_below(random_state: np.uint64, bound: np.uint64) -> np.uint64:
    """Return an integer in [0, `bound`), scaled from the 32 bits of PCG's XSH RS output."""
    shift = np.uint64(22) + (random_state >> np.uint64(61))
    bits = ((random_state ^ (random_state >> np.uint64(22))) >> shift) & np.uint64(0xFFFFFFFF)
    return bits * bound >> np.uint64(32)
