import pickle

from cardkit import IllegalActionError


def test_reason_has_a_default_and_survives_pickling():
    errors = [IllegalActionError("no"), IllegalActionError("late", reason="stale_turn")]
    assert [(str(error), error.reason) for error in pickle.loads(pickle.dumps(errors))] == [
        ("no", "illegal_move"),
        ("late", "stale_turn"),
    ]
