"""Card counting systems, and the index plays that depend on a count."""

from cardkit.counting._indices import Indices
from cardkit.counting._published_indices import FAB_4, ILLUSTRIOUS_18
from cardkit.counting._systems import HI_LO, HI_OPT_I, HI_OPT_II, KO, OMEGA_II, ZEN, CountSystem

__all__ = [
    "FAB_4",
    "HI_LO",
    "HI_OPT_I",
    "HI_OPT_II",
    "ILLUSTRIOUS_18",
    "KO",
    "OMEGA_II",
    "ZEN",
    "CountSystem",
    "Indices",
]
