"""Exact expected values for any rules and any shoe. Requires the `analysis` extra."""

from cardkit._pickle_migration import register_legacy_modules
from cardkit._support.extras import require_extra

require_extra("analysis", "numpy")

from cardkit.odds._basic_strategy import Mistake
from cardkit.odds._odds import Odds

__all__ = ["Mistake", "Odds"]

register_legacy_modules(__name__)
