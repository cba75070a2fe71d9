"""`Odds` objects that tests share, since an analysis and a chart take up to half a second."""

from functools import cache

from cardkit.casino import Rules
from cardkit.odds import Odds

# Each analysis holds tens of megabytes, so only the rules that many tests use are shared.
SHARED_RULES = frozenset(map(Rules.parse, ["", "H17", "LS", "H17 LS", "1D", "SP1", "SP2"]))

_get_cached_odds = cache(Odds)


def get_odds(rules):
    """Return the `Odds` of a full shoe, which may already have cached results."""
    return _get_cached_odds(rules) if rules in SHARED_RULES else Odds(rules)
