import io
import json
import pickle

import pytest

from cardkit.cli import main
from cardkit.odds import Odds

_ODDS_RESULT_CACHE = {}


@pytest.fixture(autouse=True)
def share_odds_results(monkeypatch):
    """Compute each slow result of `Odds` once, although every command creates a new `Odds`."""

    def make_cached_method(method):
        def call_cached_method(odds, *arguments):
            key = (method, pickle.dumps(odds), arguments)
            if key not in _ODDS_RESULT_CACHE:
                _ODDS_RESULT_CACHE[key] = method(odds, *arguments)
            return _ODDS_RESULT_CACHE[key]

        return call_cached_method

    for name in ("chart", "effects_of_removal", "_get_estimates", "_compute_action_evs"):
        monkeypatch.setattr(Odds, name, make_cached_method(getattr(Odds, name)))


@pytest.fixture
def run_command(capsys, monkeypatch):
    """Run a command in this process, and return its stdout and stderr, or its parsed JSON."""

    def run_command(*arguments, status=0, stdin_text=None):
        if stdin_text is not None:
            monkeypatch.setattr("sys.stdin", io.StringIO(stdin_text))
        actual_status = main(list(map(str, arguments)))
        captured = capsys.readouterr()
        assert actual_status == status, captured.err
        return json.loads(captured.out) if "--json" in arguments else captured.out + captured.err

    return run_command
