"""The compiled kernel: its agreement with a `Table`, its shuffle, and its compilation cache."""

import os
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cardkit.casino import Rules
from cardkit.counting import FAB_4, HI_LO, ILLUSTRIOUS_18, KO, ZEN, Indices
from cardkit.simulation import _kernel
from cardkit.simulation._config import GameConfig
from cardkit.simulation._engines import KernelEngine
from cardkit.testing import strategies
from tests.helpers import make_random_chart, make_random_indices, make_uniform_chart, run_python
from tests.odds.published_charts import read_published_chart
from tests.simulation.shoe_replay import record_kernel_rounds, replay_at_table

SEEDS = st.integers(0, 2**64 - 1)


@settings(max_examples=max(settings().max_examples // 4, 25))
@given(strategies.rules(), SEEDS, st.sampled_from([HI_LO, ZEN, KO, None]), st.integers(0, 6))
@example(Rules.parse("2D RSA HSA LS"), 1, HI_LO, 0)
@example(Rules.parse("8D RSA ENHC 6:5 ES10"), 2, None, 0)
@example(Rules.parse("1D ES 5CC 90%"), 3, KO, 3)
@example(Rules.parse("1D ES 90%"), 4, HI_LO, 2)
def test_kernel_matches_table_in_every_round(rules, seed, count_system, other_player_count):
    generator = random.Random(seed)
    indices = count_system and Indices.parse(make_random_indices(generator, 300))
    chart = make_random_chart(generator)
    config = GameConfig(rules, chart, count_system, indices, other_player_count)
    recording = record_kernel_rounds(config, seed, 250)
    assert replay_at_table(config, recording) == recording.results


@pytest.mark.parametrize("rules_text", ["1D 95% RSA LS", "1D 95% ENHC H17", "1D 95% ES"])
@pytest.mark.parametrize(("count_system", "other_player_count"), [(HI_LO, 0), (HI_LO, 6), (KO, 4)])
def test_kernel_matches_table_when_shoe_is_exhausted(rules_text, count_system, other_player_count):
    chart, indices = read_published_chart("1d_h17"), ILLUSTRIOUS_18 | FAB_4
    config = GameConfig(Rules.parse(rules_text), chart, count_system, indices, other_player_count)
    recording = record_kernel_rounds(config, 3, 1500)
    assert recording.exhausted_shoe_count > 25
    assert replay_at_table(config, recording) == recording.results


@pytest.mark.parametrize("rules_text", ["1D 50% RSA HSA", "1D 0% RSA HSA ENHC"])
def test_round_that_needs_more_than_whole_shoe_is_void(rules_text):
    chart = make_uniform_chart("H", pairs="P")
    config = GameConfig(Rules.parse(rules_text), chart, HI_LO, other_player_count=6)
    recording = record_kernel_rounds(config, 1, 3000)
    assert recording.void_round_count > 2
    assert replay_at_table(config, recording) == recording.results


def test_betting_count_is_independent_of_undealt_cards():
    engine = KernelEngine(GameConfig(Rules(decks=1), read_published_chart("1d_s17"), HI_LO))
    tag_by_points = dict.fromkeys([1, 10], -1) | dict.fromkeys(range(2, 7), 1)
    for seed in range(30):
        true_counts, nets = set(), set()
        for reshuffle_seed in range(20):
            game = engine.create_game(seed)
            engine.play_rounds(game, 3)
            dealt_cards = game["cards"][: game["dealt_count"]].tolist()
            game["random_state"], game["shuffled_count"] = reshuffle_seed, game["dealt_count"]
            ((true_count, net),) = engine.play_rounds(game, 1)
            true_counts.add(true_count)
            nets.add(net)
        running_count = sum(tag_by_points.get(points, 0) for points in dealt_cards)
        assert true_counts == {running_count * 52 // (52 - len(dealt_cards))}
        assert len(nets) > 1


def test_shuffle_is_uniform():
    game, frequencies = np.zeros(1, _kernel.GAME_DTYPE)[0], Counter()
    for _ in range(5200):
        game["cards"][:52], game["shoe_size"], game["shuffled_count"] = range(52), 52, 0
        _kernel._extend_shuffle(game)
        frequencies[game["cards"][3]] += 1
    assert set(frequencies) == set(range(52))
    chi_square = sum(frequency**2 for frequency in frequencies.values()) / 100 - 5200
    # This is the 99.9th percentile with 51 degrees of freedom.
    assert chi_square < 88


# A stub replaces the kernel, which takes seconds to compile.
CACHE_FAILURE_SCRIPT = """
import os, resource, sys
os.environ["NUMBA_CACHE_DIR"] = {directory!r}
sys.path.insert(0, {directory!r})
from pathlib import Path
import numba, kernel_stub
from cardkit.simulation import _engines, _kernel

_kernel.play_rounds, _kernel.SIGNATURE = kernel_stub.double_value, (numba.int64,)

def run_kernel():
    kernel = _engines.compile_kernel.__wrapped__()
    print(kernel(21), "cached" if kernel.stats.cache_hits else "compiled")

def find_cache_files(pattern):
    return list(Path({directory!r}).rglob(pattern))

run_kernel(); run_kernel()
for pattern in ("*.nbi", "*.nbc"):
    for truncated_size in (0, 40):
        (path,) = find_cache_files(pattern)
        path.write_bytes(path.read_bytes()[:truncated_size])
        run_kernel(); run_kernel()
for path in find_cache_files("*.nb?"):
    path.unlink()
resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
run_kernel()
numba.core.caching.CacheImpl._locator_classes = []
run_kernel()
"""


@pytest.mark.skipif(os.name != "posix", reason="requires RLIMIT_FSIZE")
def test_corrupt_or_unwritable_cache_causes_one_recompilation(tmp_path):
    (tmp_path / "kernel_stub.py").write_text("def double_value(value): return 2 * value")
    output = run_python(CACHE_FAILURE_SCRIPT.format(directory=str(tmp_path)))
    assert output == "42 compiled\n42 cached\n" * 5 + "42 compiled\n" * 2
