"""Compute exact EVs independently of `Odds`, by playing every deal of a small shoe at a `Table`.

A shoe is a mapping from a rank's name to its number of cards.
"""

import math
from collections import Counter
from fractions import Fraction
from functools import cache

from cardkit import Card
from cardkit.casino import Table
from cardkit.casino._money import NO_CHIP
from cardkit.casino._shoe import Shoe
from cardkit.casino._state import State

PLAYER_NAME = "ann"


@cache
def get_card(rank):
    return Card(rank, "Spades")


def make_shoe_cards(shoe):
    return [get_card(rank) for rank in Counter(shoe).elements()]


class StackedTable(Table):
    """A table that has dealt a round from `ranks`, followed by filler cards.

    It bypasses `Table.__init__`, whose shuffle would take most of the running time.
    """

    def __init__(self, rules, ranks):
        cards = (*map(get_card, ranks), *[get_card("10")] * 20)
        self._state = State(rules, Shoe(b"", (cards, 0, 1)), None, None, NO_CHIP)
        self.sit(PLAYER_NAME, bankroll=100)
        self.deal({PLAYER_NAME: 1})

    @property
    def dealt_count(self):
        return self._state.get_shoe().dealt_count


class BruteForceOdds:
    def __init__(self, rules, shoe, allow_insurance=False):
        self.rules = rules
        self.shoe = Counter(shoe)
        self.allow_insurance = allow_insurance
        self.get_action_ev = cache(self._compute_action_ev)

    def compute_round_ev(self, policy):
        deals = self._iter_deals(lambda turn, _: policy(turn), {})
        return sum(probability * net for probability, net, _ in deals)

    def compute_stochastic_ev(self, policy, ranks=(), actions=()):
        """Return the mean net over every card drawn and every action that `policy` can take."""
        table = StackedTable(self.rules, ranks)
        for action in actions:
            table.act(action)
        if table.dealt_count > len(ranks):
            remaining = self.shoe - Counter(ranks)
            return sum(
                Fraction(card_count, remaining.total())
                * self.compute_stochastic_ev(policy, (*ranks, rank), actions)
                for rank, card_count in remaining.items()
            )
        if not table.turn:
            return Fraction(table.net(PLAYER_NAME))
        return sum(
            probability * self.compute_stochastic_ev(policy, ranks, (*actions, action))
            for action, probability in policy(table.turn).items()
        )

    def compute_split_round_ev(self, pair_rank, drawn_rank, upcard, action):
        """Return a round's EV if its first split hand draws `drawn_rank`, then takes `action`."""

        def choose_action(turn, action_count):
            if action_count <= 1:
                return action if action_count else "split"
            return "stand" if turn.hand_index else self.choose_best_action(turn)

        draw_index = 4 if self.rules.hole_card == "peek" else 3
        fixed_ranks = {0: pair_rank, 1: upcard, 2: pair_rank, draw_index: drawn_rank}
        deals = self._iter_deals(choose_action, fixed_ranks)
        return sum(probability * net for probability, net, _ in deals)

    def choose_best_action(self, turn):
        """Return the legal action that is best for the same cards as an unsplit hand."""
        hand, upcard = tuple(card.value for card in turn.cards), turn.dealer_up.value
        return max(turn.actions, key=lambda action: self.get_action_ev(hand, upcard, action))

    def _compute_action_ev(self, hand, upcard, action):
        hit_count = len(hand) - 2

        def choose_action(turn, action_count):
            if action_count <= hit_count:
                return "hit" if action_count < hit_count else action
            return "split" if "split" in turn.actions else self.choose_best_action(turn)

        first_hit_index = 4 if self.rules.hole_card == "peek" else 3
        fixed_ranks = {0: hand[0], 1: upcard, 2: hand[1]}
        fixed_ranks |= dict(enumerate(hand[2:], first_hit_index))
        deals = self._iter_deals(choose_action, fixed_ranks)
        # A deal with no action ended at the peek, and action EVs exclude that case.
        results = [(probability, net) for probability, net, action_count in deals if action_count]
        total_probability = sum(probability for probability, _ in results)
        return sum(probability * net for probability, net in results) / total_probability

    def _iter_deals(self, strategy, fixed_ranks):
        """Yield the probability, net and action count of every distinct deal.

        `fixed_ranks` maps a card's index in the deal to its rank. The other cards are random.
        """
        available_counts = self.shoe - Counter(fixed_ranks.values())
        pending_prefixes = [()]
        while pending_prefixes:
            # Each round is played once: a prefix of the random cards, then any cards that remain.
            prefix = pending_prefixes.pop()
            random_ranks = [*prefix, *(available_counts - Counter(prefix)).elements()]
            ranks = random_ranks.copy()
            for index, rank in sorted(fixed_ranks.items()):
                ranks.insert(index, rank)
            table, action_count = self._play_round(ranks, strategy)
            random_count = sum(index not in fixed_ranks for index in range(table.dealt_count))

            remaining_counts, ordering_count = dict(available_counts), 1
            for index, dealt_rank in enumerate(random_ranks[:random_count]):
                if index >= len(prefix):
                    pending_prefixes += [
                        (*random_ranks[:index], rank)
                        for rank, card_count in remaining_counts.items()
                        if card_count and rank != dealt_rank
                    ]
                ordering_count *= remaining_counts[dealt_rank]
                remaining_counts[dealt_rank] -= 1
            probability = Fraction(ordering_count, math.perm(len(random_ranks), random_count))
            yield probability, Fraction(table.net(PLAYER_NAME)), action_count

    def _play_round(self, ranks, strategy):
        """Play a round from `ranks`, and return the table and the number of actions."""
        table = StackedTable(self.rules, ranks)
        action_count = 0
        while turn := table.turn:
            if "insure" in turn.actions and not self.allow_insurance:
                table.act("decline")
            else:
                table.act(strategy(turn, action_count))
                action_count += 1
        return table, action_count
