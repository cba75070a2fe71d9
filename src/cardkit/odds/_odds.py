"""The `Odds` class, which validates its arguments and caches the results of the analysis."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from cardkit._blackjack import hand_types, rule_engine
from cardkit._blackjack.actions import MOVES, Action
from cardkit._blackjack.hand_types import CARD_BY_POINTS, HandPoints
from cardkit._blackjack.rules import MAX_DECKS, Rules, check_rules
from cardkit._blackjack.turn import Turn
from cardkit._card_validation import check_cards
from cardkit._charts import grid
from cardkit._charts.chart import Chart
from cardkit._core.scoring import ACE_POINTS, MAX_SCORE, TEN_POINTS
from cardkit._support.validation import check_int, to_list
from cardkit.abc import AbstractCard
from cardkit.card import STANDARD_PACK
from cardkit.counting import CountSystem, Indices
from cardkit.counting._plays import Decision, format_play
from cardkit.errors import InvalidValueError
from cardkit.odds import _dealer
from cardkit.odds._arrays import (
    ACE_RANK,
    RANK_COUNT,
    RANK_POINTS,
    TEN_RANK,
    FloatArray,
    IntArray,
    count_ranks,
)
from cardkit.odds._basic_strategy import Mistake, derive_chart, find_mistakes
from cardkit.odds._hand_graph import ROOT_INDEX
from cardkit.odds._indices import IndexEstimate, derive_indices
from cardkit.odds._policies import compute_policy_returns
from cardkit.odds._round_analysis import RoundAnalysis, analyze_full_round

_MAX_SHOE_SIZE = MAX_DECKS * len(STANDARD_PACK)
# A player can draw a ten to a hard 20, and the dealer to a hard 16.
_MAX_PLAYER_HAND_POINTS = 30
_MAX_DEALER_HAND_POINTS = 26


class Odds:
    """Exact expected values (EV) for one player, as profit per unit of the initial bet.

    `shoe` is the shoe before the deal, as cards or as ten counts from ace to ten. The default is
    the full shoe of `rules`. Values exclude insurance. Results are computed on first use, and
    cached. Raises `InvalidValueError` if the shoe could run out during a round, or if a method is
    given cards that the shoe lacks.

    >>> round(100 * Odds(Rules.parse("6D H17 LS")).house_edge, 3)
    0.527
    """

    def __init__(
        self, rules: Rules = Rules(), *, shoe: Iterable[AbstractCard] | Iterable[int] | None = None
    ) -> None:
        self._rules = check_rules(rules)
        self._shoe = _count_shoe_ranks(STANDARD_PACK * rules.decks if shoe is None else shoe)
        _check_shoe_size(self._shoe, rules)
        self._action_evs_cache: dict[tuple[HandPoints, int], dict[Action, float]] = {}
        self._estimates_by_tags: dict[tuple[int, ...], dict[Decision, IndexEstimate]] = {}

    @property
    def player_ev(self) -> float:
        """The EV of the shoe's first round, with each decision optimal for that hand's cards."""
        return self._optimal_ev

    @property
    def house_edge(self) -> float:
        """The house's expected profit per unit of the initial bet, which is `-player_ev`."""
        return -self.player_ev

    def action_values(
        self, cards: Iterable[AbstractCard], up: AbstractCard
    ) -> Mapping[Action, float]:
        """Return the EV of each legal action with an unsplit hand, followed by optimal play.

        Under `peek`, the values assume that the dealer has no blackjack. If the hand is offered
        early surrender, they are from before the peek, so that they are comparable with surrender.
        Raises `InvalidValueError` if the hand is bust or has fewer than two cards.
        """
        hand = _check_hand(cards)
        (upcard_points,) = _get_card_points([up])
        if len(hand) < 2:
            raise InvalidValueError(f"a hand must have at least two cards, got {len(hand)}")
        cache_key = (hand, upcard_points)
        if cache_key not in self._action_evs_cache:
            self._action_evs_cache[cache_key] = self._compute_action_evs(hand, upcard_points)
        return dict(self._action_evs_cache[cache_key])

    def bust_chance(self, cards: Iterable[AbstractCard], up: AbstractCard | None = None) -> float:
        """Return the probability that one more card busts the hand.

        Under `peek`, if the upcard `up` is given, the dealer is assumed to have no blackjack.
        """
        hand = _check_hand(cards)
        if up is None:
            unseen_counts = hole_card_counts = _remove_cards(self._shoe, hand)
        else:
            (upcard_points,) = _get_card_points([up])
            unseen_counts = _remove_cards(self._shoe, (*hand, upcard_points))
            hole_card_counts = self._count_possible_hole_cards(unseen_counts, upcard_points)
        # The next card is any unseen card except the hole card.
        hole_card_probabilities = hole_card_counts / hole_card_counts.sum()
        draw_probabilities = (unseen_counts - hole_card_probabilities) / (unseen_counts.sum() - 1)
        lowest_busting_rank = MAX_SCORE - sum(hand)
        return float(draw_probabilities[lowest_busting_rank:].sum())

    def dealer_outcomes(self, up: AbstractCard) -> Mapping[str, float]:
        """Return the probability of `"17"` to `"21"`, `"blackjack"` and `"bust"`.

        The probabilities are from before any peek.
        """
        (upcard_points,) = _get_card_points([up])
        _check_cards_available(self._shoe, (upcard_points,))
        probabilities = _dealer.compute_outcome_probabilities(
            self._rules,
            self._shoe,
            removed_counts=np.zeros((1, RANK_COUNT), np.int64),
            upcard_ranks=(upcard_points - 1,),
        )
        return dict(zip(_dealer.OUTCOMES, probabilities[0, 0].tolist(), strict=True))

    def insurance_value(self, cards: Iterable[AbstractCard]) -> float:
        """Return the EV per unit of insurance, with `cards` and the dealer's ace removed."""
        unseen_counts = _remove_cards(self._shoe, (*_get_card_points(cards), ACE_POINTS))
        if not unseen_counts.any():
            raise InvalidValueError("the shoe lacks a hole card: no card remains after the ace")
        payout = rule_engine.INSURANCE_PAYS + 1
        return float(payout * unseen_counts[TEN_RANK] / unseen_counts.sum() - 1)

    def chart(self) -> Chart:
        """Return the basic strategy chart for these rules and this shoe."""
        return self._basic_strategy

    def chart_ev(self, chart: Chart) -> float:
        """Return the EV of the shoe's first round, for a player who follows `chart`."""
        return self.policy_ev(chart)

    def mistakes(self, chart: Chart) -> list[Mistake]:
        """Return the cells in which `chart` is worse than basic strategy, costliest first."""
        return find_mistakes(chart, self.chart(), self._compute_chart_upcard_evs)

    def policy_ev(self, policy: Callable[[Turn], Action | Mapping[Action, float]]) -> float:
        """Return the EV of the shoe's first round, for any function from `Turn` to `Action`.

        A stochastic policy returns a mapping from each action to its probability. A policy may
        depend on the turn's cards (but not their order), its upcard and its legal actions. Cards
        are distinguished only by their points. Any action but `INSURE` declines an insurance offer.
        Any other illegal action raises an `InvalidValueError` that names the hand.

        >>> def mimic_dealer(turn):
        ...     return Action.HIT if turn.score < 17 else Action.STAND
        >>> round(Odds().policy_ev(mimic_dealer), 4)
        -0.0568
        """
        # A subclass of `Chart` may override `__call__`, so it is evaluated like any other policy.
        if type(policy) is Chart:
            return float(self._compute_chart_upcard_evs(policy).sum())
        round_returns = compute_policy_returns(self._round_analysis, policy, self._shoe > 0)
        return float(self._compute_upcard_evs(round_returns).sum())

    def effects_of_removal(self) -> tuple[float, ...]:
        """Return the change in `player_ev` from removing one card of each rank, from ace to ten.

        Raises `InvalidValueError` if the shoe lacks a rank.
        """
        shoes = [_remove_cards(self._shoe, (points,)) for points in CARD_BY_POINTS]
        return tuple(Odds(self._rules, shoe=shoe).player_ev - self.player_ev for shoe in shoes)

    def indices(self, count: CountSystem, *, top: int | None = None) -> Indices:
        """Estimate the index plays of the system `count`, as deviations from `chart()`.

        Each index is the true count at which two actions have equal EV in a typical, partly dealt
        shoe. `top` keeps only that many plays, in descending order of `index_gains`.
        Raises `InvalidValueError` unless `count` is balanced.
        """
        if top is None:
            estimates = list(self._get_estimates(count).items())
        else:
            top = check_int("top", top, 1)
            estimates = self._rank_estimates(count)[:top]
        plays = {decision: estimate.threshold for decision, estimate in estimates}
        return Indices(plays=plays, game=(count, self._rules))

    def index_gains(self, count: CountSystem) -> dict[str, float]:
        """Estimate the gain of each play in `indices(count)`, in units per round, largest first.

        The bet is 1 unit, rising to 2, 4, 8 and 12 at true counts of +1 to +4 on Hi-Lo's scale.
        """
        return {
            format_play(decision, estimate.threshold): estimate.gain
            for decision, estimate in self._rank_estimates(count)
        }

    def __getstate__(self) -> dict[str, object]:
        return {"_rules": self._rules, "_shoe": self._shoe}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle from release 0.1.0 also has cached results, which are ignored.
        Odds.__init__(self, state["_rules"], shoe=state["_shoe"])

    @cached_property
    def _round_analysis(self) -> RoundAnalysis:
        return analyze_full_round(self._rules, self._shoe)

    @cached_property
    def _optimal_ev(self) -> float:
        round_returns = self._round_analysis.solve_optimal_play().hand_returns[ROOT_INDEX]
        return float(self._compute_upcard_evs(round_returns).sum())

    @cached_property
    def _basic_strategy(self) -> Chart:
        return derive_chart(self._round_analysis)

    def _get_estimates(self, count_system: CountSystem) -> dict[Decision, IndexEstimate]:
        if not count_system.balanced:
            raise InvalidValueError(
                f"indices can be derived only for a balanced count, and {count_system} is "
                "unbalanced; supply its indices instead"
            )
        if count_system.tags not in self._estimates_by_tags:
            self._estimates_by_tags[count_system.tags] = derive_indices(
                self._rules, self._shoe, count_system, self.chart()
            )
        return self._estimates_by_tags[count_system.tags]

    def _rank_estimates(self, count_system: CountSystem) -> list[tuple[Decision, IndexEstimate]]:
        return sorted(self._get_estimates(count_system).items(), key=lambda item: -item[1].gain)

    def _compute_chart_upcard_evs(self, chart: Chart) -> FloatArray:
        round_returns = self._round_analysis.solve_chart(chart).hand_returns[ROOT_INDEX]
        return self._compute_upcard_evs(round_returns)

    def _compute_upcard_evs(self, round_returns: FloatArray) -> FloatArray:
        """Return each upcard's contribution to a round's EV, from the [upcard] returns."""
        return np.asarray((round_returns - 1) * self._shoe / self._shoe.sum())

    def _compute_action_evs(self, hand: HandPoints, upcard_points: int) -> dict[Action, float]:
        rules, played_hand = self._rules, hand_types.make_played_hand(hand)
        unseen_counts = _remove_cards(self._shoe, (*hand, upcard_points))
        actions = rule_engine.get_first_actions(rules, played_hand, upcard_points)
        is_before_peek = actions != rule_engine.get_legal_actions(rules, played_hand, upcard_points)
        if not is_before_peek:
            # This raises if the hand can never be played.
            self._count_possible_hole_cards(unseen_counts, upcard_points)
        if played_hand.is_blackjack and rule_engine.has_hole_card(rules):
            dealer_hand = hand_types.make_played_hand((upcard_points,))
            net = hand_types.compute_net(rules, played_hand, dealer_hand)
            return {Action.STAND: net / played_hand.stake}

        # The graph of a pair that can split is rooted at one card, to include the split hands.
        split_pairs = hand[:1] if Action.SPLIT in actions else ()
        root_hand = split_pairs or hand
        analysis = RoundAnalysis(rules, self._shoe, (upcard_points - 1,), root_hand, split_pairs)
        hand_index = analysis.graph.find_index(hand)
        action_returns = analysis.solve_optimal_play().action_returns[:, hand_index, 0]
        if not is_before_peek:
            action_returns /= analysis.unsplit_solver.play_probabilities[hand_index, 0]
        return {action: float(action_returns[MOVES.index(action)] - 1) for action in actions}

    def _count_possible_hole_cards(self, unseen_counts: IntArray, upcard_points: int) -> IntArray:
        """Return the [rank] counts of the cards that can be the hole card after any peek."""
        hole_card_counts = unseen_counts.copy()
        if rule_engine.has_hole_card(self._rules) and upcard_points in (ACE_POINTS, TEN_POINTS):
            hole_card_counts[TEN_RANK if upcard_points == ACE_POINTS else ACE_RANK] = 0
        if not hole_card_counts.any():
            raise InvalidValueError(
                "the hand is never played: with this shoe and an upcard of "
                f"{grid.format_card(upcard_points)}, the dealer is certain to have a blackjack"
            )
        return hole_card_counts


def _check_hand(cards: Iterable[AbstractCard]) -> HandPoints:
    """Return the sorted points of `cards`. Raise `InvalidValueError` if the hand is bust."""
    hand = tuple(sorted(_get_card_points(cards)))
    if sum(hand) > MAX_SCORE:
        raise InvalidValueError(f"the hand is already bust, with a total of {sum(hand)}")
    return hand


def _get_card_points(cards: Iterable[AbstractCard]) -> tuple[int, ...]:
    return tuple(card.blackjack_score for card in check_cards(cards))


def _count_shoe_ranks(shoe: Iterable[AbstractCard] | Iterable[int]) -> IntArray:
    """Return the [rank] counts of a shoe that is given as cards or as counts."""
    items: list[Any] = to_list("shoe", shoe)
    if not items or isinstance(items[0], AbstractCard):
        return count_ranks(_get_card_points(items))
    if len(items) != RANK_COUNT:
        raise InvalidValueError(
            f"shoe must be cards, or {RANK_COUNT} counts from ace to ten, got {len(items)} values"
        )
    return np.array([check_int("a count in the shoe", item, 0, _MAX_SHOE_SIZE) for item in items])


def _check_shoe_size(shoe: IntArray, rules: Rules) -> None:
    """Raise `InvalidValueError` if `shoe` is too large, or could run out during one round."""
    if shoe.sum() > _MAX_SHOE_SIZE:
        raise InvalidValueError(f"shoe must have at most {_MAX_SHOE_SIZE} cards, got {shoe.sum()}")
    total_points = shoe @ RANK_POINTS
    required_points = _MAX_PLAYER_HAND_POINTS * rules.max_hands + _MAX_DEALER_HAND_POINTS
    if total_points < required_points:
        raise InvalidValueError(
            f"the shoe could run out during a round: its cards total {total_points} points, "
            f"and SP{rules.max_hands} requires {required_points}"
        )


def _check_cards_available(shoe: IntArray, card_points: tuple[int, ...]) -> None:
    """Raise `InvalidValueError` unless `shoe` contains all of these cards."""
    required_counts = count_ranks(card_points)
    rank = int((shoe - required_counts).argmin())
    if shoe[rank] < required_counts[rank]:
        raise InvalidValueError(
            f"the shoe lacks these cards: it has only {shoe[rank]} of rank "
            f"{grid.format_card(rank + 1)}, and they include {required_counts[rank]}"
        )


def _remove_cards(shoe: IntArray, card_points: tuple[int, ...]) -> IntArray:
    """Return the [rank] counts of `shoe` without these cards, which it must contain."""
    _check_cards_available(shoe, card_points)
    return shoe - count_ranks(card_points)
