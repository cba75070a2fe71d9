"""Measure the peak memory of long-running work, each in a new process."""

import subprocess
import sys

# getrusage() would include the peak memory of the parent process.
PRINT_PEAK_MEGABYTES = (
    "print(int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) / 1024)"
)
TABLE_SETUP = """
from cardkit.casino import Table
table = Table()
table.sit('ann', bankroll=10**9)
def play_rounds(round_count):
    for _ in range(round_count):
        table.deal({'ann': 10})
        while turn := table.turn:
            table.act('hit' if turn.score < 17 and 'hit' in turn.actions else turn.actions[0])
    print(len(table.to_json()))
"""
SIMULATION_SETUP = """
from cardkit.casino import Rules
from cardkit.counting import HI_LO, ILLUSTRIOUS_18
from cardkit.odds import Odds
from cardkit.simulation import simulate
rules = Rules(max_hands=1)
chart = Odds(rules).chart()
def simulate_rounds(round_count):
    simulate(rules, chart, rounds=round_count, count=HI_LO, indices=ILLUSTRIOUS_18)
"""


def measure_peak_megabytes(setup, *statements):
    """Return the numbers that each statement prints, followed by the peak memory after it."""
    source = setup + "".join(f"\n{statement}\n{PRINT_PEAK_MEGABYTES}" for statement in statements)
    output = subprocess.check_output([sys.executable, "-c", source], text=True)
    return [float(number) for number in output.split()]


def print_peak_memory(is_selected):
    if sys.platform != "linux":
        print("Peak memory is measured on Linux only.")
        return
    if is_selected("table"):
        first_length, first_peak, second_length, second_peak = measure_peak_megabytes(
            TABLE_SETUP, "play_rounds(10_000)", "play_rounds(990_000)"
        )
        print(f"table: 10,000 then 1,000,000 rounds: {first_peak:.1f} MB, {second_peak:.1f} MB")
        print(f"table: save length: {first_length:.0f} then {second_length:.0f} characters")
    if is_selected("edge"):
        (peak,) = measure_peak_megabytes("from cardkit.odds import Odds", "Odds().player_ev")
        print(f"edge: {peak:.0f} MB")
    if is_selected("simulation"):
        first_peak, second_peak = measure_peak_megabytes(
            SIMULATION_SETUP, "simulate_rounds(10**7)", "simulate_rounds(10**8)"
        )
        print(f"simulation: 1e7 then 1e8 rounds: {first_peak:.0f} MB, {second_peak:.0f} MB")
