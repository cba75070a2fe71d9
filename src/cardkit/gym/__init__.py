"""A Gymnasium blackjack environment, `cardkit/Blackjack-v0`. Requires the `gym` extra.

>>> env = gymnasium.make("cardkit.gym:cardkit/Blackjack-v0", rules="6D H17 LS")
>>> env.action_space
Discrete(5)
"""

from cardkit._support.extras import require_extra

require_extra("gym", "gymnasium", "numpy")

import gymnasium

from cardkit.gym._env import BlackjackEnv

__all__ = ["BlackjackEnv"]

gymnasium.register("cardkit/Blackjack-v0", entry_point="cardkit.gym:BlackjackEnv")
