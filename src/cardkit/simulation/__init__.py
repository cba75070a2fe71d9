"""Simulate rounds with a cut card, card counting and bet ramps. Requires the `analysis` extra."""

from cardkit._pickle_migration import register_legacy_modules
from cardkit._support.extras import require_extra

require_extra("analysis", "numpy", "numba")

from cardkit.simulation._report import CountResult, Report
from cardkit.simulation._simulate import simulate

__all__ = ["CountResult", "Report", "simulate"]

register_legacy_modules(__name__)
