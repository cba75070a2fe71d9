"""Train a tabular Q-learning agent in about a minute, and compute its exact expected return.

Usage: python q_learning.py [EPISODES [PLOT_FILE]]
"""

import random
import sys
from collections import Counter, defaultdict

lazy from matplotlib.figure import Figure

from cardkit.gym import BlackjackEnv

STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(5)
EXPLORATION_RATE = 0.7
CHECKPOINT_COUNT = 8

type Observation = tuple[int, ...]


class Agent:
    """An epsilon-greedy agent, with a Q-value for each observation and action."""

    def __init__(self) -> None:
        self.q_values: defaultdict[tuple[Observation, int], float] = defaultdict(float)
        self.visit_counts: Counter[tuple[Observation, int]] = Counter()
        self.generator = random.Random(1)

    def choose_greedy_action(self, observation: Observation) -> int:
        legal_actions = get_legal_actions(observation)
        return max(legal_actions, key=lambda action: self.q_values[observation, action])

    def choose_training_action(self, observation: Observation) -> int:
        if self.generator.random() < EXPLORATION_RATE:
            return self.generator.choice(get_legal_actions(observation))
        return self.choose_greedy_action(observation)

    def update_q_value(self, observation: Observation, action: int, target: float) -> None:
        key = observation, action
        self.visit_counts[key] += 1
        learning_rate = 2 / (1 + self.visit_counts[key])  # Weights later targets more heavily.
        self.q_values[key] += learning_rate * (target - self.q_values[key])

    def play_episode(self, env: BlackjackEnv) -> None:
        observation, _ = env.reset()
        terminated = False
        while not terminated:
            action = self.choose_training_action(observation)
            next_observation, reward, terminated, _, _ = env.step(action)
            # The final reward covers all of a split's hands, so only the split is updated with it.
            while action == SPLIT and not terminated:
                next_action = self.choose_greedy_action(next_observation)
                next_observation, reward, terminated, _, _ = env.step(next_action)
            if terminated:
                target = reward
            else:
                next_action = self.choose_greedy_action(next_observation)
                target = self.q_values[next_observation, next_action]
            self.update_q_value(observation, action, target)
            observation = next_observation


def get_legal_actions(observation: Observation) -> list[int]:
    """Return stand, hit, and each action whose flag is set in `observation`."""
    flags = zip((DOUBLE, SPLIT, SURRENDER), observation[3:], strict=True)
    return [STAND, HIT, *(action for action, is_legal in flags if is_legal)]


def train_agent(env: BlackjackEnv, episode_count: int) -> dict[int, float]:
    """Return the gap to basic strategy at each checkpoint, keyed by the number of episodes."""
    optimal_return = env.exact_return(env.basic_strategy)
    print(f"    Basic strategy: {optimal_return:+.2%} a round")
    checkpoints = {episode_count // 2**exponent for exponent in range(CHECKPOINT_COUNT)}
    env.reset(seed=1)
    agent, gaps = Agent(), {}
    for episode_number in range(1, episode_count + 1):
        agent.play_episode(env)
        if episode_number in checkpoints:
            agent_return = env.exact_return(agent.choose_greedy_action)
            gap = gaps[episode_number] = optimal_return - agent_return
            print(f"{episode_number:>9,} episodes: {agent_return:+.2%} a round, a gap of {gap:.2%}")
    return gaps


def plot_gaps(gaps: dict[int, float], output_path: str) -> None:
    """Plot the gap against the number of episodes. This requires Matplotlib."""
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="Episodes of Q-learning")
    axes.plot(list(gaps), [100 * gap for gap in gaps.values()], "o-")
    axes.set(ylabel="Gap to basic strategy, % of a bet", ylim=(0, None))
    axes.grid(alpha=0.3)
    figure.savefig(output_path)


if __name__ == "__main__":
    gaps = train_agent(BlackjackEnv("6D H17 LS"), int(sys.argv[1]) if sys.argv[1:] else 800_000)
    if sys.argv[2:]:
        plot_gaps(gaps, sys.argv[2])
