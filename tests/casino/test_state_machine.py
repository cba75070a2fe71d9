"""The table's invariants hold after any sequence of calls, under any rules."""

import math
from collections import Counter
from decimal import Decimal
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from cardkit import CardkitError, Deck, Hand, IllegalActionError
from cardkit.casino import Action, CardDealt, HoleCardShown, RoundVoided, Shuffled, Table
from cardkit.testing import strategies
from tests.helpers import assert_rejected

PLAYERS = list("abcdefg")
# Pairs and aces are rare in a shuffled shoe, so some tables start with these cards.
PAIR_HEAVY_CARDS = [card for card in Deck() if card.rank in ("A", "8", "K")]

amounts = st.decimals("0.01", 40, places=2)
bet_amounts = st.sampled_from([1, 0, Decimal("2.5"), 9])


class TableMachine(RuleBasedStateMachine):
    """Compares a table with a copy restored from its save, and with a model built from events."""

    @initialize(
        rules=strategies.rules(),
        seed=st.none() | st.integers(0, 99),
        entropy=st.binary(min_size=32, max_size=32),
        top_cards=st.just([]) | st.permutations(PAIR_HEAVY_CARDS),
        bankrolls=st.lists(amounts, min_size=1, max_size=7),
        chip=st.sampled_from([None, Decimal("0.5")]),
    )
    def create_table(self, rules, seed, entropy, top_cards, bankrolls, chip):
        with mock.patch("secrets.token_bytes", return_value=entropy):
            self.table = Table(rules, seed=seed, cards=top_cards, chip=chip)
        self.balances = {}  # Each player's money, including the stakes in play.
        self.placed_bets = {}
        self.round_nets = Counter()
        self.seen_cards = []
        self.round_cards = []
        self.turn_numbers = set()
        for player, bankroll in zip(PLAYERS, bankrolls, strict=False):
            self.sit_or_add_chips(player, bankroll)

    def apply_to_table_and_copy(self, request):
        """Call `request` on the table and on a restored copy, and assert that they agree."""
        restored = Table.from_json(self.table.to_json())
        assert restored.view() == self.table.view()
        result = request(self.table)
        assert request(restored) == result
        assert restored.to_json() == self.table.to_json()
        return result

    def update_model(self, events):
        for event in events:
            if isinstance(event, Shuffled):
                self.seen_cards = list(self.round_cards)
            if isinstance(event, CardDealt | HoleCardShown) and event.card:
                self.seen_cards.append(event.card)
                self.round_cards.append(event.card)
            if hasattr(event, "net"):
                self.balances[event.player] += event.net
                self.round_nets[event.player] += event.net
        if RoundVoided() in events:
            assert not any(self.round_nets.values())

    @rule(player=st.sampled_from(PLAYERS), amount=amounts)
    def sit_or_add_chips(self, player, amount):
        amount = math.ceil(amount) if self.table.chip else amount
        if player in self.balances:
            self.apply_to_table_and_copy(lambda table: table.add_chips(player, amount))
        else:
            self.apply_to_table_and_copy(lambda table: table.sit(player, bankroll=amount))
        self.balances[player] = self.balances.get(player, 0) + amount

    @precondition(lambda self: len(self.balances) > 1)
    @rule(data=st.data())
    def leave_table(self, data):
        seat = data.draw(st.sampled_from(self.table.view().seats))
        if self.table.turn and seat.hands:
            with assert_rejected(self.table, IllegalActionError):
                self.table.leave(seat.player)
        else:
            bankroll = self.apply_to_table_and_copy(lambda table: table.leave(seat.player))
            assert bankroll == self.balances.pop(seat.player)
            del self.round_nets[seat.player]
            self.placed_bets.pop(seat.player, None)

    @precondition(lambda self: not self.table.turn)
    @rule(data=st.data(), amount=st.integers(0, 3))
    def place_bet(self, data, amount):
        player = data.draw(st.sampled_from(self.table.players))
        if amount <= self.balances[player]:
            self.apply_to_table_and_copy(lambda table: table.place_bet(player, amount))
            self.placed_bets[player] = amount

    @rule(data=st.data(), step_count=st.integers(1, 8))
    def play_steps(self, data, step_count):
        for _ in range(step_count):
            if self.table.turn:
                self.take_action(data)
            else:
                self.deal_round(data)

    def deal_round(self, data):
        bets = {player: data.draw(bet_amounts) for player in self.balances}
        bets = {player: bet for player, bet in bets.items() if 0 < bet <= self.balances[player]}
        if not bets:
            return
        if any(self.placed_bets.values()):
            bets = None
        self.round_nets, self.round_cards, self.placed_bets = Counter(), [], {}
        was_shuffle_due = self.table.shuffle_due
        events = self.apply_to_table_and_copy(lambda table: table.deal(bets))
        assert (events[0] == Shuffled(False)) == was_shuffle_due
        self.update_model(events)

    def take_action(self, data):
        turn = self.table.turn
        assert turn.number not in self.turn_numbers
        self.turn_numbers.add(turn.number)
        sorted_actions = tuple(action for action in Action if action in turn.actions)
        assert turn.actions in (sorted_actions, ("decline", "surrender"))
        assert turn.actions[0] in ("stand", "decline")
        assert len(turn.actions) > 1
        action = data.draw(st.sampled_from(turn.actions[::-1]))
        events = self.apply_to_table_and_copy(
            lambda table: table.act(action, player=turn.player, turn=turn.number)
        )
        self.update_model(events)

    @rule()
    def try_every_action(self):
        legal_actions = self.table.turn.actions if self.table.turn else ()
        for action in Action:
            if action in legal_actions:
                assert Table.from_json(self.table.to_json()).act(action)[0].action == action
            else:
                with assert_rejected(self.table, IllegalActionError):
                    self.table.act(action)

    @invariant()
    def check_cards_are_conserved(self):
        view, deck_count = self.table.view(), self.table.rules.decks
        hidden_count = view.dealer.cards.count(None)
        assert len(self.seen_cards) + hidden_count + view.cards_left == 52 * deck_count
        is_shoe_finished = self.table.shuffle_due and not view.turn
        expected_cards = [] if is_shoe_finished else self.seen_cards
        assert Counter(self.table.cards_seen) == Counter(expected_cards)
        assert max(Counter(self.seen_cards).values(), default=0) <= deck_count
        for hand in [view.dealer, *(hand for seat in view.seats for hand in seat.hands)]:
            core_hand = Hand(filter(None, hand.cards))
            assert (hand.score, hand.is_soft) == (core_hand.score, core_hand.is_soft)
            assert Counter(core_hand) <= Counter(self.round_cards)

    @invariant()
    def check_money_is_conserved(self):
        for seat in self.table.view().seats:
            amount_in_play = 0
            if self.table.turn:
                amount_in_play = sum(hand.stake for hand in seat.hands)
                # Insurance is in play until it is settled, which changes the net.
                amount_in_play += 0 if self.round_nets[seat.player] else seat.insurance
            assert seat.bankroll + amount_in_play == self.balances[seat.player]
            assert seat.bankroll >= 0
            assert self.table.net(seat.player) == seat.net == self.round_nets[seat.player]
            assert seat.bet == self.placed_bets.get(seat.player, 0)


TestTableMachine = TableMachine.TestCase
TestTableMachine.settings = settings(stateful_step_count=20)


def describe_public_state(table, events):
    """Return everything that a player can observe, including the errors for illegal actions."""
    errors = []
    for action in set(Action) - set(table.turn.actions):
        try:
            table.act(action)
        except CardkitError as error:
            errors.append(repr(error))
    view = table.view()
    representations = view, str(view), view.to_dict(), view._repr_svg_()
    return repr((events, table, table.cards_seen, representations, errors))


@given(strategies.rules(), st.permutations(list(Deck())), st.integers(1, 4), st.data())
def test_public_state_does_not_depend_on_hidden_cards(rules, cards, player_count, data):
    swapped_cards = list(cards)
    if rules.hole_card == "peek":
        hole_card_index = 2 * player_count + 1
        swapped_cards[hole_card_index], swapped_cards[-1] = cards[-1], cards[hole_card_index]
    tables = [Table(rules, cards=top_cards[:-1]) for top_cards in (cards, swapped_cards)]
    for table in tables:
        for player in PLAYERS[:player_count]:
            table.sit(player, bankroll=9)

    events_by_table = [table.deal(dict.fromkeys(table.players, 2)) for table in tables]
    # A finished round reveals its hole card, and the shoes differ after the stacked cards.
    while all(table.turn and table.view().cards_left > 52 * rules.decks - 50 for table in tables):
        first_state, second_state = map(describe_public_state, tables, events_by_table, strict=True)
        assert first_state == second_state
        action = data.draw(st.sampled_from(tables[0].turn.actions))
        events_by_table = [table.act(action) for table in tables]
