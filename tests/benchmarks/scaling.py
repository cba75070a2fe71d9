"""Measure how time scales with the size of the input, and with the number of cores."""

from functools import partial

from cardkit import Deck, Pile, parse_cards
from tests.benchmarks.peers import make_table_and_round_function
from tests.benchmarks.timing import (
    compare_timers,
    format_duration,
    make_subprocess_timer,
    make_timer,
    make_wall_clock_timer,
)
lazy from cardkit.casino import Rules, Table
lazy from cardkit.odds import Odds
lazy from cardkit.simulation import simulate


def make_card_parsing_timer(scale):
    text = "Ace of Spades, 10♥ Kd " * 4000 * scale
    return make_timer(lambda: parse_cards(text), 1)


def make_chart_parsing_timer(scale):
    # A subprocess keeps the garbage collector from scanning the other benchmarks' objects.
    text = Odds(Rules(max_hands=1)).chart().to_csv()
    setup = f"from cardkit.casino import Chart; text = {text!r}; Chart.parse(text)"
    return make_subprocess_timer(f"Chart.parse(text * {50 * scale})", setup)


def make_pile_timer(scale):
    def cycle_and_deal_deck():
        deck = Deck(packs=100 * scale, shuffled=True)
        discards = Pile()
        for _ in range(len(deck)):
            deck.put_bottom([deck.draw_card()])
        while deck:
            discards.put_top(deck.draw_cards(2))

    return make_timer(cycle_and_deal_deck, 1)


def make_table_timer(scale):
    def play_and_save_table():
        table, play_round = make_table_and_round_function()
        for _ in range(1000 * scale):
            play_round()
        Table.from_json(table.to_json())

    return make_timer(play_and_save_table, 1)


# Each row has a name, the work at scale 1, and a function that returns a timer for a scale.
GROWTH_ROWS = [
    ("cards", "Parse 88,000 characters", make_card_parsing_timer),
    ("chart", "Parse a chart of 1,850 lines", make_chart_parsing_timer),
    ("piles", "Cycle and deal 100 packs", make_pile_timer),
    ("table", "Play 1,000 rounds, then save", make_table_timer),
]


def print_growth(is_selected):
    print(f"{'Row':<12}{'Work':<36}{'Scale 1':>10}{'Scale 10':>10}{'Ratio':>7}")
    for row_name, description, make_scaled_timer in GROWTH_ROWS:
        if is_selected(row_name):
            measurement = compare_timers(make_scaled_timer(10), make_scaled_timer(1), 5)
            print(
                f"{row_name:<12}{description:<36}"
                f"{format_duration(measurement.reference_seconds):>10}"
                f"{format_duration(measurement.seconds):>10}{measurement.ratio:7.1f}"
            )


def print_parallel_speedup():
    rules = Rules.parse("6D H17 LS")
    run_simulation = partial(simulate, rules, Odds(rules).chart(), rounds=20_000_000)
    measurement = compare_timers(
        make_wall_clock_timer(partial(run_simulation, workers=1)),
        make_wall_clock_timer(partial(run_simulation, workers=2)),
        sample_count=7,
    )
    print(
        f"Elapsed time of 2e7 rounds: {format_duration(measurement.seconds)} on one core, "
        f"{format_duration(measurement.reference_seconds)} on two"
    )
    print(f"Speed-up: {measurement.ratio:.2f}")
