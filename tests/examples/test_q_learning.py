import re

import pytest


def test_q_learning_improves_and_reports_gap_to_basic_strategy(run_example, tmp_path):
    output = run_example("q_learning.py", "10000", "q.png")
    optimal_return, *learned_returns = map(float, re.findall(r"(\S+)% a round", output))
    gaps = list(map(float, re.findall(r"gap of (\S+)%", output)))
    assert learned_returns[0] + 5 < learned_returns[-1] < optimal_return == -0.53
    assert gaps == pytest.approx([optimal_return - value for value in learned_returns], abs=0.011)
    assert (tmp_path / "q.png").exists()
