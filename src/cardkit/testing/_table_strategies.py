"""Generate casino rules, and tables on which some moves have been played."""

from dataclasses import dataclass, replace
from typing import Any

from hypothesis import strategies as st

from cardkit import Card, Deck, InvalidValueError
from cardkit._blackjack.rules import MAX_PLAYERS, RULES, FractionRange, Ratio, Rule
from cardkit.casino import Action, Rules, Table, Turn
from cardkit.testing._deck_strategies import SEEDS
from cardkit.testing._hand_strategies import HandConstraints, generate_hands

_MAX_STEP_COUNT = 30
_MAX_BANKROLL = 1000
_MAX_BET = 50
# A scenario's bet is at most a quarter of the bankroll, so that its action is affordable.
_BANKROLL_PER_BET = 4


@dataclass(frozen=True)
class _Scenario:
    """A stacked first round, in which the first player has `hand` and can take `action`."""

    action: Action
    hand: HandConstraints


# A shuffled shoe rarely produces these. `None` is an unstacked shoe, and a repeat adds weight.
_SCENARIOS = (
    None,
    _Scenario(Action.SPLIT, HandConstraints(pair=True)),
    *2 * [_Scenario(Action.SPLIT, HandConstraints(pair=True, soft=True))],
    *2 * [_Scenario(Action.INSURE, HandConstraints(blackjack=True))],
    _Scenario(Action.INSURE, HandConstraints(score=17, soft=True)),
    *2 * [_Scenario(Action.SURRENDER, HandConstraints(score=17, soft=True))],
    _Scenario(Action.DOUBLE, HandConstraints(score=11)),
)


@st.composite
def generate_rules(draw: st.DrawFn) -> Rules:
    """Give each rule one of its declared values, unless that conflicts with an earlier rule."""
    rules = Rules()
    for name, rule in RULES.items():
        try:
            rules = replace(rules, **{name: draw(_make_value_strategy(rule))})
        except InvalidValueError:
            continue
    return rules


def _make_value_strategy(rule: Rule) -> st.SearchStrategy[Any]:
    if isinstance(rule, FractionRange):
        return st.floats(rule.values[0], rule.values[-1])
    if isinstance(rule, Ratio):
        return st.sampled_from(rule.values) | st.integers(1, 30_000).map("{}:10000".format)
    return st.sampled_from(rule.values)


@st.composite
def generate_tables(draw: st.DrawFn, rules: Rules | None) -> Table:
    """Generate tables that are at the start of a scenario, or have had random moves played."""
    scenario = draw(st.sampled_from(_SCENARIOS))
    if scenario is None:
        table = _draw_new_table(draw, rules or draw(generate_rules()), None)
    else:
        rules = rules or _enable_action(draw(generate_rules()), scenario.action)
        table = _draw_new_table(draw, rules, scenario)
        _start_scenario(draw, table, scenario)
    # A quarter of the scenarios continue with random moves too.
    if scenario is None or draw(st.integers(0, 3)) == 3:
        for _ in range(draw(st.integers(0, _MAX_STEP_COUNT))):
            _play_step(draw, table)
    return table


@st.composite
def generate_turns(draw: st.DrawFn, rules: Rules | None) -> Turn:
    """Generate a table, play until it waits for an action, and return that turn."""
    table = draw(generate_tables(rules))
    while not table.turn:
        table.add_chips(table.players[0], 1)  # Every player may have run out of chips.
        _play_step(draw, table)
    return table.turn


def _enable_action(rules: Rules, action: Action) -> Rules:
    if action is Action.SPLIT:
        return replace(rules, max_hands=max(rules.max_hands, 2))
    if action is Action.SURRENDER and rules.surrender == Rules.surrender:
        return replace(rules, surrender="early")
    return rules


def _draw_new_table(draw: st.DrawFn, rules: Rules, scenario: _Scenario | None) -> Table:
    """Draw a table with seated players, whose shoe is stacked for `scenario` if there is one."""
    player_count, seed = draw(st.integers(1, MAX_PLAYERS)), draw(SEEDS)
    top_cards = _draw_top_cards(draw, scenario, player_count, seed) if scenario else []
    table = Table(rules, seed=seed, cards=top_cards)
    bankrolls = st.integers(_BANKROLL_PER_BET if scenario else 1, _MAX_BANKROLL)
    for player_number in range(1, player_count + 1):
        table.sit(f"player {player_number}", bankroll=draw(bankrolls))
    return table


def _draw_top_cards(
    draw: st.DrawFn, scenario: _Scenario, player_count: int, seed: int
) -> list[Card]:
    """Draw the top of the shoe, in dealing order, up to the first player's second card."""
    constraints = replace(scenario.hand, min_size=2, max_size=2, unique=True)
    first_card, second_card = draw(generate_hands(constraints))
    upcards = [card for card in Deck() if card not in (first_card, second_card)]
    if scenario.action is Action.INSURE:
        upcards = [card for card in upcards if card.is_ace]
    upcard = draw(st.sampled_from(upcards))
    deck = Deck(shuffled=True, seed=seed)
    deck.remove_cards([first_card, second_card, upcard])
    return [first_card, *deck.draw_cards(player_count - 1), upcard, second_card]


def _start_scenario(draw: st.DrawFn, table: Table, scenario: _Scenario) -> None:
    """Deal the stacked round, and decline each offer that precedes the scenario's action."""
    max_bets = {name: int(table.bankroll(name)) // _BANKROLL_PER_BET for name in table.players}
    table.deal(_draw_bets(draw, max_bets))
    while (turn := table.turn) and Action.DECLINE in turn.actions:
        if scenario.action in turn.actions:
            break
        table.act(Action.DECLINE)


def _play_step(draw: st.DrawFn, table: Table) -> None:
    """Take a random legal action or, between rounds, deal to every player who has chips."""
    if turn := table.turn:
        table.act(draw(st.sampled_from(turn.actions)))
    elif bets := _draw_bets(draw, {name: int(table.bankroll(name)) for name in table.players}):
        table.deal(bets)


def _draw_bets(draw: st.DrawFn, max_bets: dict[str, int]) -> dict[str, int]:
    return {
        name: draw(st.integers(1, min(max_bet, _MAX_BET)))
        for name, max_bet in max_bets.items()
        if max_bet
    }
