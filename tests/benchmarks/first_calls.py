"""Time the first call of each expensive API in a new process, including its imports."""

import statistics
import tempfile

from tests.benchmarks.timing import format_duration, make_subprocess_timer

SAMPLE_COUNT = 5
IMPORT_ODDS = "from cardkit import Card; from cardkit.odds import Odds\n"
IMPORT_COUNTING = "from cardkit.counting import HI_LO\n" + IMPORT_ODDS
# This policy always splits and hits, so it reaches the most hands.
EXHAUSTIVE_POLICY = "lambda turn: next(a for a in ('split', 'hit', 'decline') if a in turn.actions)"
SIMULATE_COMMAND = (
    "import contextlib, io; from cardkit.cli import main\n"
    "with contextlib.redirect_stdout(io.StringIO()): main(['simulate', '--rounds', '1'])"
)
STATEMENTS = frozendict(
    player_ev=IMPORT_ODDS + "Odds().player_ev",
    action_values=IMPORT_ODDS + "Odds().action_values([Card('2', 's')] * 2, Card('2', 's'))",
    policy_ev=IMPORT_ODDS + f"Odds().policy_ev({EXHAUSTIVE_POLICY})",
    indices=IMPORT_COUNTING + "Odds().indices(HI_LO)",
    ranked_indices=IMPORT_COUNTING + "Odds().indices(HI_LO, top=18)",
    simulate_cached=SIMULATE_COMMAND,
)


def print_first_calls(is_selected):
    print(f"{'Row':<24}{'First call':>10}")
    for row_name, statement in STATEMENTS.items():
        if is_selected(row_name):
            timer = make_subprocess_timer(statement)
            seconds = statistics.median(timer() for _ in range(SAMPLE_COUNT))
            print(f"{row_name:<24}{format_duration(seconds):>10}")
    if is_selected(row_name := "simulate_uncached"):
        with tempfile.TemporaryDirectory() as cache_directory:
            setup = f"import os; os.environ['NUMBA_CACHE_DIR'] = {cache_directory!r}"
            seconds = make_subprocess_timer(SIMULATE_COMMAND, setup)()
        print(f"{row_name:<24}{format_duration(seconds):>10}")
