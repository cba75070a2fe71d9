"""`simulate`: its results, its reproducibility, its executors and its arguments."""

import json
import math
import multiprocessing
import pickle
import statistics
from concurrent.futures import InterpreterPoolExecutor, ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from cardkit import IllegalActionError, IllegalStateError, InvalidValueError, counting
from cardkit.casino import Chart, Rules
from cardkit.counting import FAB_4, HI_LO, ILLUSTRIOUS_18, CountSystem, Indices
from cardkit.simulation import simulate
from tests.helpers import choose_hit_below_17, load_json, run_python
from tests.odds.published_charts import read_published_chart

CHART = read_published_chart("6d_s17")
RAMP = {1: 2, 3: 8}
DEFAULT_OPTIONS = {"seed": 3, "indices": ILLUSTRIOUS_18, "others": 1}
SINGLE_PLAYER_OPTIONS = {"indices": None, "others": 0}
CHART_CASES = [case for case in load_json("house_edge.json")["records"] if "chart" in case]


def simulate_hi_lo(strategy=CHART, rounds=1_200_001, **options):
    options = DEFAULT_OPTIONS | options
    return simulate(Rules(), strategy, rounds=rounds, count=HI_LO, ramp=RAMP, **options)


class RecordingExecutor(ThreadPoolExecutor):
    def __init__(self):
        super().__init__(max_workers=1)
        self.submitted_arguments = []
        self.futures = []

    def submit(self, function, *arguments):
        self.submitted_arguments.append(arguments)
        self.futures.append(super().submit(function, *arguments))
        return self.futures[-1]


@pytest.mark.parametrize("case", CHART_CASES[::3], ids=lambda case: str(case["rules"]))
def test_ev_without_cut_card_matches_exact_value(case):
    chart = read_published_chart(case["chart"])
    report = simulate(Rules(**case["rules"], penetration=0), chart, rounds=20_000_000, seed=1)
    assert abs(report.ev - case["chart_ev"]) < 4 * report.std_error


def test_outcome_distribution_matches_reference():
    # The expected values are Farmer's, for optimal play, which a chart only approximates.
    report = simulate(Rules.parse("6D S17 DAS SP2 0%"), CHART, rounds=10_000_000, seed=2)
    assert report.std_dev == pytest.approx(1.1465, abs=0.003)
    assert report.outcomes[0] / report.rounds == pytest.approx(0.0874, abs=0.001)
    assert report.outcomes[1.5] / report.rounds == pytest.approx(0.04532, abs=0.0003)
    assert (report.average_bet, report.by_true_count) == (1, {})


@pytest.mark.parametrize(
    "case", load_json("counting.json")["games"], ids=lambda case: case["rules"]
)
def test_counted_game_matches_independent_simulator(case):
    report = simulate(
        Rules.parse(case["rules"]),
        read_published_chart(case["chart"]),
        rounds=30_000_000,
        seed=1,
        count=getattr(counting, case["count"]),
        ramp={int(count): bet for count, bet in case["ramp"].items()},
        indices=Indices.parse(";".join(str(getattr(counting, name)) for name in case["indices"])),
        others=case["others"],
    )
    assert abs(report.ev - case["ev"]) < 3 * math.hypot(report.std_error, case["std_error"])
    assert report.std_dev == pytest.approx(case["std_dev"], rel=0.005)
    assert report.average_bet == pytest.approx(case["average_bet"], rel=0.005)


def test_ev_increases_with_true_count():
    results = simulate_hi_lo(rounds=10_000_000, **SINGLE_PLAYER_OPTIONS).by_true_count
    assert results[-4].ev < results[0].ev < 0 < results[4].ev


@pytest.mark.parametrize("strategy", [CHART, choose_hit_below_17], ids=["kernel", "table"])
def test_report_statistics_match_its_outcomes(strategy):
    report = simulate_hi_lo(strategy, 4000)
    nets = [net for net, rounds in report.outcomes.items() for _ in range(rounds)]
    assert len(nets) == report.rounds == 4000
    assert report.ev == pytest.approx(statistics.fmean(nets))
    assert report.std_dev == pytest.approx(statistics.pstdev(nets))
    margin = 1.959964 * statistics.pstdev(nets) / math.sqrt(4000)
    assert report.confidence_interval == pytest.approx((report.ev - margin, report.ev + margin))

    assert [report.by_true_count[count].bet for count in range(-1, 5)] == [1, 1, 2, 2, 8, 8]
    results = report.by_true_count.values()
    assert sum(result.rounds * result.bet for result in results) == round(report.average_bet * 4000)
    total_net = sum(result.rounds * result.bet * result.ev for result in results)
    assert total_net == pytest.approx(sum(nets))

    assert json.loads(json.dumps(report.to_dict())) == report.to_dict()
    unpickled_report = pickle.loads(pickle.dumps(report))
    assert unpickled_report == unpickled_report.with_ramp(RAMP) == report


def test_callable_strategy_can_insure():
    class InsuringChart(Chart):
        def __call__(self, turn):
            return "insure" if "insure" in turn.actions else super().__call__(turn)

    chart = read_published_chart("6d_s17", InsuringChart)
    assert 0.5 in simulate(Rules(), chart, rounds=2000, seed=1).outcomes


def test_illegal_action_from_strategy_raises():
    with pytest.raises(IllegalActionError):
        simulate(Rules(), lambda turn: "split", rounds=100)


def test_seeded_report_is_independent_of_workers_and_executor():
    expected = simulate_hi_lo(workers=1)
    assert simulate_hi_lo(workers=2) == expected != simulate_hi_lo(seed=4)
    table_options = {"strategy": choose_hit_below_17, "rounds": 10_500} | SINGLE_PLAYER_OPTIONS
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        assert simulate_hi_lo(executor=executor) == expected
        assert simulate_hi_lo(executor=executor, **table_options) == simulate_hi_lo(**table_options)


DASK_SCRIPT = f"""
from contextlib import suppress
from unittest import mock
from distributed import Client, LocalCluster
from cardkit.casino import Chart, Rules
from cardkit.counting import HI_LO, Indices
from cardkit.simulation import simulate

chart = {CHART!r}
addresses = dict(host="127.0.0.1", dashboard_address="127.0.0.1:0")
with LocalCluster(n_workers=1, **addresses) as cluster, Client(cluster) as client:
    print(simulate(Rules(), chart, rounds=1_200_001, count=HI_LO, ramp={RAMP},
                   executor=client.get_executor(), **{DEFAULT_OPTIONS}))
    with mock.patch("distributed.Future.cancel") as cancel, suppress(ZeroDivisionError):
        simulate(Rules(), chart, rounds=10**9, workers=2,
                 executor=client.get_executor(), progress=lambda report: 1 / 0)
    print("cancelled:", cancel.called)
"""


def test_dask_gives_same_report_and_is_never_cancelled():
    # A subprocess isolates the other tests from the cluster's threads and warnings.
    assert run_python(DASK_SCRIPT) == f"{simulate_hi_lo()}\ncancelled: False\n"


def test_runs_with_same_seed_submit_distinct_calls():
    with RecordingExecutor() as executor:
        first_report = simulate_hi_lo(rounds=10, executor=executor)
        assert simulate_hi_lo(rounds=10, executor=executor) == first_report
    # The first argument is the engine, which is compared by identity.
    first_arguments, second_arguments = executor.submitted_arguments
    assert first_arguments[1:] != second_arguments[1:]


@pytest.mark.parametrize("strategy", [CHART, choose_hit_below_17], ids=["kernel", "table"])
def test_interpreter_pool_is_rejected_with_cause(strategy):
    with (
        InterpreterPoolExecutor(1) as executor,
        pytest.raises(InvalidValueError, match="NumPy does not load in a subinterpreter"),
    ):
        simulate(Rules(), strategy, rounds=10, executor=executor)


def test_interrupted_run_cancels_pending_blocks_and_leaves_executor_open():
    def raise_interrupt(report):
        raise KeyboardInterrupt

    with RecordingExecutor() as executor:
        with pytest.raises(KeyboardInterrupt):
            simulate_hi_lo(rounds=10**12, executor=executor, progress=raise_interrupt)
        assert len(executor.futures) == 256
        assert executor.futures[-1].cancelled()
        assert executor.submit(int).result() == 0


def test_generated_seed_reproduces_run():
    report = simulate_hi_lo(rounds=1000, seed=None)
    assert simulate_hi_lo(rounds=1000, seed=report.seed) == report
    assert simulate_hi_lo(rounds=1000, seed=None).seed != report.seed


def test_progress_reports_each_block_and_blocks_differ():
    reports = []
    simulate(Rules(), CHART, rounds=1_000_000, seed=1, progress=reports.append)
    assert [report.rounds for report in reports] == [500_000, 1_000_000]
    assert reports[0].ev != reports[1].ev


def test_disabled_jit_error_names_environment_variable(monkeypatch):
    monkeypatch.setattr("numba.config.DISABLE_JIT", True)
    with pytest.raises(IllegalStateError, match="unset NUMBA_DISABLE_JIT"):
        simulate_hi_lo()


def test_indices_for_other_count_are_rejected():
    with pytest.raises(InvalidValueError, match="for Hi-Lo do not fit KO"):
        simulate(Rules(), CHART, rounds=9, count=counting.KO, indices=ILLUSTRIOUS_18)


def test_indices_for_other_rules_are_accepted():
    assert simulate(Rules(decks=1), CHART, rounds=9, count=HI_LO, indices=FAB_4).rounds == 9


@pytest.mark.parametrize(
    ("arguments", "error_type", "message"),
    [
        ({"rounds": 0}, InvalidValueError, "rounds must be at least 1"),
        ({"rounds": 1e9}, TypeError, "rounds must be an int"),
        ({"rules": "6D"}, TypeError, "Rules"),
        ({"seed": -1}, InvalidValueError, "seed"),
        ({"workers": 0}, InvalidValueError, "workers"),
        ({"ramp": RAMP}, InvalidValueError, "ramp needs a counting system"),
        ({"count": HI_LO, "ramp": {1: -1}}, InvalidValueError, "a bet in the ramp"),
        ({"count": HI_LO, "ramp": {1: 2.5}}, TypeError, "a bet in the ramp"),
        ({"indices": FAB_4}, InvalidValueError, "indices need a counting system"),
        ({"others": 7}, InvalidValueError, "others must be from 0 to 6"),
    ],
)
def test_invalid_argument_is_rejected(arguments, error_type, message):
    with pytest.raises(error_type, match=message):
        simulate(**{"rules": Rules(), "strategy": CHART, "rounds": 10**12} | arguments)


@pytest.mark.parametrize(
    ("name", "ranks_by_tag"),
    [
        ("HI_LO", {1: "23456", -1: "TA"}),
        ("HI_OPT_I", {1: "3456", -1: "T"}),
        ("HI_OPT_II", {1: "2367", 2: "45", -2: "T"}),
        ("OMEGA_II", {1: "237", 2: "456", -1: "9", -2: "T"}),
        ("ZEN", {1: "237", 2: "456", -1: "A", -2: "T"}),
    ],
)
def test_count_system_has_published_tags(name, ranks_by_tag):
    tag_by_rank = {rank: tag for tag, ranks in ranks_by_tag.items() for rank in ranks}
    assert getattr(counting, name) == CountSystem(tag_by_rank.get(rank, 0) for rank in "A23456789T")


@pytest.mark.parametrize(
    ("tags", "error_type", "message"),
    [
        ([-1, 1, 1, 1, 1, 1, 1, 0, 0, -1], InvalidValueError, "unbalanced: a pack adds up to 4"),
        ([0] * 13, InvalidValueError, "ten tags"),
        ([21, -21] + [0] * 8, InvalidValueError, "from -20 to 20"),
        ([0.5, -0.5] + [0] * 8, TypeError, "an int"),
    ],
)
def test_count_system_rejects_invalid_tags(tags, error_type, message):
    with pytest.raises(error_type, match=message):
        CountSystem(tags)
