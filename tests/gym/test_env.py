import math
import pickle
import random
import statistics
from functools import cache

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import FlattenObservation

from cardkit import IllegalStateError, InvalidValueError, parse_cards
from cardkit._blackjack.rules import RULES
from cardkit.casino import Chart, Rules
from cardkit.counting import HI_LO, KO, CountSystem
from cardkit.gym import BlackjackEnv
from cardkit.odds import Odds
from tests.helpers import DATA_DIRECTORY, load_json

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
ENV_ID = "cardkit.gym:cardkit/Blackjack-v0"
STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(5)
NO_SPLIT_ENV = BlackjackEnv("SP1")


def make_stacked_env(cards, rules="", **options):
    """Return an environment that has just dealt these cards, and its first observation and mask."""
    env = gymnasium.make(ENV_ID, rules=rules, **options)
    observation, info = env.reset(seed=0, options={"cards": cards})
    return env, observation, info["action_mask"].tolist()


@pytest.mark.parametrize("count", [None, HI_LO, "ko"])
@pytest.mark.parametrize("name", RULES)
def test_env_passes_gymnasium_checker(name, count, capsys):
    for value in RULES[name].values:
        check_env(gymnasium.make(ENV_ID, rules=Rules(**{name: value}), count=count).unwrapped)
    assert "Dealer: " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("rules", "cards", "first_observation", "mask", "actions", "net"),
    [
        ("LS", "8s 6d 8h Td 3s 9c Tc Kd", (16, 6, 0, 1, 1, 1), [1] * 5, [SPLIT, DOUBLE, STAND], 3),
        # This split is illegal, so the hand stands.
        ("", "As Ad 7s 6d", (18, 1, 1, 1, 0, 0), [1, 1, 1, 0, 0], [SPLIT], 1),
        ("", "As 9d Ks 7d", (21, 9, 1, 0, 0, 0), [1, 0, 0, 0, 0], [HIT], 1.5),
        ("", "6s Kd 5s Ad", (11, 10, 0, 1, 0, 0), [1, 1, 1, 0, 0], [DOUBLE], -1),
        ("LS", "Ts Ad 6s Kd", (16, 1, 0, 1, 0, 1), [1, 1, 1, 0, 1], [SURRENDER], -1),
        ("ES", "Ts Ad 6s Kd", (16, 1, 0, 1, 0, 1), [1, 1, 1, 0, 1], [SURRENDER], -0.5),
        ("ES", "Ts Ad 6s Kd", (16, 1, 0, 1, 0, 1), [1, 1, 1, 0, 1], [HIT], -1),
        ("ES", "6s Ad 5s 7d Ts", (11, 1, 0, 1, 0, 1), [1, 1, 1, 0, 1], [DOUBLE], 2),
        ("5CC", "2s Td 3s Kd 2h 4s 5s", (5, 10, 0, 1, 0, 0), [1, 1, 1, 0, 0], [HIT] * 3, 1),
    ],
)  # fmt: skip
def test_episode_has_expected_observation_mask_and_reward(
    rules, cards, first_observation, mask, actions, net
):
    env, observation, actual_mask = make_stacked_env(cards, rules)
    assert (observation, actual_mask) == (first_observation, mask)
    assert env.unwrapped.action_masks().tolist() == mask
    steps = [env.step(np.int64(action))[1:4] for action in actions]
    assert steps == [(0, False, False)] * (len(actions) - 1) + [(net, True, False)]
    with pytest.raises(ResetNeeded):
        env.step(STAND)


@pytest.mark.parametrize(
    ("cards", "action", "score"),
    [("Ts 9d 6s 9c Kd", HIT, 26), ("As 9d Ah 9c 5d Kd", SPLIT, 16), ("8s Kd 8h Ac", SPLIT, 16)],
)
def test_terminal_observation_has_final_score(cards, action, score):
    observation = make_stacked_env(cards)[0].step(action)[0]
    assert (observation[0], observation[3:]) == (score, (0, 0, 0))


def test_reset_does_not_reveal_hole_card():
    def get_visible_state(hole_card):
        env, *reset_result = make_stacked_env(
            f"2s Kd 3s {hole_card}", "1D 0% LS", count=HI_LO, render_mode="ansi"
        )
        return reset_result, env.render()

    assert get_visible_state("Ad") == get_visible_state("5d")
    (observation, _), text = get_visible_state("Ad")
    assert observation[-1] == 1  # 1 * 52 // 49
    assert (
        text
        == "Dealer: Kd ?? (10)\nYou: 2s 3s (5), stake 1\nTo play: stand, hit, double, surrender"
    )


def test_shoe_persists_across_unseeded_resets():
    env, *_ = make_stacked_env("Ts Td Th Tc 2s 3s 4s", "1D", count=HI_LO)
    assert env.reset()[0] == (6, 3, 0, 1, 0, 0, -2)  # -1 * 52 // 45


@pytest.mark.parametrize(
    ("cards", "rules", "count", "unclipped_count"),
    [
        ("Ts Td Th Tc", "6D", KO, -20 - 3),
        ("2s 3s 4s 5s", "1D", CountSystem([-20, 4, 4, 4, 4, 4, 0, 0, 0, 0]), 12 * 52 // 49),
    ],
)
def test_count_is_clipped_only_with_max_count(cards, rules, count, unclipped_count):
    _, observation, _ = make_stacked_env(cards, rules, count=count)
    assert observation[-1] == unclipped_count
    env, observation, _ = make_stacked_env(cards, rules, count=count, max_count=10)
    assert observation[-1] == math.copysign(10, unclipped_count)
    assert env.observation_space[-1] == Discrete(21, start=-10)


# Hi-Lo is most extreme with one card left. KO starts at -20, and the shoe has 120 tens and aces.
@pytest.mark.parametrize(
    ("count", "max_abs_count"),
    [(HI_LO, 52), (KO, 140)],
)
def test_observation_space_contains_every_possible_count(count, max_abs_count):
    space = BlackjackEnv(count=count).observation_space[-1]
    assert space == Discrete(2 * max_abs_count + 1, start=-max_abs_count)


@pytest.mark.parametrize(("action", "expected"), [(SPLIT, STAND), (HIT, HIT), (DOUBLE, DOUBLE)])
def test_info_reports_played_action(action, expected):
    assert make_stacked_env("Ts 9d 2h 8c")[0].step(action)[4]["action"] == expected


def test_replacing_np_random_starts_new_shoe():
    def collect_observations(seed, generator_seed):
        env = gymnasium.make(ENV_ID)
        env.reset(seed=seed)
        env.np_random = np.random.default_rng(generator_seed)
        assert env.step(STAND)[2]
        return [env.reset()[0] for _ in range(9)]

    assert collect_observations(1, 7) == collect_observations(2, 7) != collect_observations(1, 8)
    assert len(set(collect_observations(1, 7))) > 1


def test_action_mask_is_independent_copy():
    env, _, mask = make_stacked_env("Ts 9d 2h 8c")
    env.unwrapped.action_masks()[:] = 0
    assert env.unwrapped.action_masks().tolist() == mask == [1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("cards", "count"),
    [("2s 6d 3s 5d 6c", 5), ("As Kd Ks 9d", -4), ("Ts Ad Th Kd", -5)],  # 5 * 52 // 47, and so on
)
def test_terminal_observation_keeps_count_when_shuffle_is_due(cards, count):
    env, *_ = make_stacked_env(cards, "1D 0%", count=HI_LO)
    assert env.step(STAND)[0][-1] == count


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"card": "As"}, "no such option: 'card'"),
        ({"cards": "As Zz"}, "Zz"),
        ({"cards": "As As"}, "2 times, but the shoe has only 1"),
    ],
)
def test_invalid_reset_option_changes_nothing(options, message):
    env, *_ = make_stacked_env("Ts 9d Th 8c", "1D")
    control_env, *_ = make_stacked_env("Ts 9d Th 8c", "1D")
    with pytest.raises(InvalidValueError, match=message):
        env.unwrapped.reset(seed=5, options=options)
    assert env.step(STAND)[1] == 1
    valid_options = {"cards": parse_cards("2s")}
    assert env.reset(options=valid_options)[0] == control_env.reset(options=valid_options)[0]


def test_unsupported_render_mode_warns():
    with pytest.warns(UserWarning, match="should be None, 'ansi' or 'human'"):
        env = BlackjackEnv(render_mode="rgb_array")
    env.reset(seed=1)
    with pytest.warns(UserWarning, match="nothing to render"):
        assert env.render() is None


def iter_returns(env, policy, episode_count):
    for _ in range(episode_count):
        observation, terminated = env.reset()[0], False
        while not terminated:
            observation, reward, terminated, *_ = env.step(policy(observation))
        yield reward


@cache
def choose_arbitrary_action(observation):
    return random.Random(str(observation)).choice([STAND, HIT, DOUBLE, SPLIT, SPLIT, SURRENDER])


def test_seeded_env_is_reproducible_and_picklable_during_episode():
    envs = [gymnasium.make(ENV_ID, rules="ES", count="zen") for _ in range(3)]
    for env, seed in zip(envs, [1, 1, 2**70], strict=True):
        env.reset(seed=seed)
    envs.insert(0, pickle.loads(pickle.dumps(envs[0])))
    copied, first, second, other = (
        list(iter_returns(env, choose_arbitrary_action, 200)) for env in envs
    )
    assert copied == first == second != other


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_env_supports_flattened_observations(mode):
    envs = gymnasium.make_vec(ENV_ID, 2, mode, wrappers=[FlattenObservation], count=HI_LO)
    observations, info = envs.reset(seed=1)
    for _ in range(30):
        assert observations.sum(axis=1).tolist() == [7, 7]
        observations, *_, info = envs.step(info["action_mask"].cumsum(axis=1).argmax(axis=1))
    envs.close()


def test_exact_return_matches_external_analyzer():
    value = gymnasium.make(ENV_ID).unwrapped.exact_return(
        lambda observation: int(observation[0] < 17)
    )
    assert value == pytest.approx(load_json("policies.json")["records"][0]["mimic"], abs=1e-9)


def test_exact_return_treats_first_action_as_declining_early_surrender():
    def choose_hit_if_surrender_is_legal(observation):
        return HIT if observation[5] else STAND

    def choose_hit_on_two_cards(turn):
        return "hit" if len(turn.cards) == 2 and "hit" in turn.actions else turn.actions[0]

    value = gymnasium.make(ENV_ID, rules="ES SP1").unwrapped.exact_return(
        choose_hit_if_surrender_is_legal
    )
    assert value == pytest.approx(
        Odds(Rules(max_hands=1)).policy_ev(choose_hit_on_two_cards), abs=1e-12
    )


@cache
def get_mixed_probabilities(observation):
    weights = [random.Random(f"{observation} {action}").random() ** 3 for action in range(5)]
    return [weight / sum(weights) for weight in weights]


def test_mean_return_of_stochastic_policy_matches_exact_return():
    env, generator = gymnasium.make(ENV_ID, rules="1D ES 5CC 0%"), random.Random(1)

    def sample_action(observation):
        return generator.choices(range(5), get_mixed_probabilities(observation))[0]

    env.reset(seed=1)
    returns = list(iter_returns(env, sample_action, 20_000))
    standard_error = statistics.stdev(returns) / len(returns) ** 0.5
    expected = env.unwrapped.exact_return(get_mixed_probabilities)
    assert abs(statistics.fmean(returns) - expected) < 3 * standard_error


def test_one_hot_probabilities_have_same_return_as_actions():
    env = BlackjackEnv("1D ES10 RSA")
    one_hot_return = env.exact_return(
        lambda observation: np.eye(5, dtype=np.float32)[choose_arbitrary_action(observation)]
    )
    assert one_hot_return == pytest.approx(env.exact_return(choose_arbitrary_action), abs=1e-12)


def test_exact_return_maps_illegal_action_to_stand_and_samples_early_surrender_once():
    env = BlackjackEnv("ES SP1")
    stand_return = env.exact_return(lambda _: STAND)
    surrender_return = env.exact_return(lambda _: SURRENDER)
    mixed_return = env.exact_return(lambda _: [0.25, 0, 0, 0.5, 0.25])
    assert mixed_return == pytest.approx(0.75 * stand_return + 0.25 * surrender_return, abs=1e-12)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (
            lambda observation: random.randrange(2) if observation[:2] == (4, 2) else HIT,
            "different results",
        ),
        (lambda observation: [0.5, 0.4, 0, 0, 0], "sum to 1"),
        (lambda observation: [1.5, -0.5, 0, 0, 0], "non-negative"),
        (lambda observation: [math.nan] * 5, "sum to 1"),
        (lambda observation: [None] * 5, "must be numbers"),
        (lambda observation: [0.5, 0.5], "five probabilities"),
        (lambda observation: 5, "no such action"),
    ],
)
def test_exact_return_rejects_invalid_policy(policy, message):
    random.seed(1)
    with pytest.raises(InvalidValueError, match=message):
        NO_SPLIT_ENV.exact_return(policy)


def test_basic_strategy_matches_published_chart():
    env, rules = BlackjackEnv("6D H17 LS"), Rules.parse("6D H17 LS")
    expected_actions = {
        (16, 10, 0, 1, 0, 1): SURRENDER,
        (16, 10, 0, 1, 1, 1): SPLIT,
        (12, 6, 1, 1, 1, 1): SPLIT,
        (12, 7, 0, 1, 1, 1): HIT,
        (18, 3, 1, 1, 0, 1): DOUBLE,
        (18, 3, 1, 0, 0, 0): STAND,
        (11, 1, 0, 0, 0, 0, -3): HIT,
        (26, 5, 0, 0, 0, 0): STAND,
    }
    assert {
        observation: env.basic_strategy(np.array(observation)) for observation in expected_actions
    } == expected_actions
    published_ev = Odds(rules).chart_ev(Chart.read(DATA_DIRECTORY / "charts/6d_h17.csv"))
    assert env.exact_return(env.basic_strategy) == pytest.approx(published_ev, abs=3e-5)
    for invalid_observation in [(16, 0, 0, 0, 0, 0), (16, 10), None]:
        with pytest.raises(InvalidValueError, match="invalid observation"):
            env.basic_strategy(invalid_observation)


@pytest.mark.parametrize("action", [5, -1, 1.0, "hit", None, [1]])
def test_action_outside_space_is_rejected_and_changes_nothing(action):
    env, *_ = make_stacked_env("Ts 9d Th 8c")
    with pytest.raises(InvalidValueError, match=r"no such action: .*0 \(stand\)"):
        env.unwrapped.step(action)
    assert env.step(STAND)[1] == 1


def test_exact_return_is_rejected_with_count():
    with pytest.raises(IllegalStateError, match="count=None"):
        gymnasium.make(ENV_ID, count=HI_LO).unwrapped.exact_return(choose_arbitrary_action)


@pytest.mark.parametrize(
    ("arguments", "error_type", "message"),
    [
        ({"count": "red-7"}, InvalidValueError, "'red-7'"),
        ({"count": [-1, 1, 1, 1, 1, 1, 0, 0, 0, -1]}, TypeError, "count must be a CountSystem"),
        ({"count": {"tags": [1] * 10, "balanced": True}}, InvalidValueError, "unbalanced"),
        ({"rules": {"decks": 9}}, InvalidValueError, "decks must be"),
        ({"rules": {"deck": 2}}, TypeError, "'deck'"),
        ({"rules": 6}, TypeError, "rules must be a Rules"),
    ],
)
def test_constructor_rejects_invalid_rules_or_count(arguments, error_type, message):
    with pytest.raises(error_type, match=message):
        BlackjackEnv(**arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        {"rules": Rules.parse("2D H17 6:5 D9 ES10 ENHC 83.3% 5CC")},
        {"count": HI_LO},
        {"rules": Rules(decks=1), "count": KO, "max_count": 5},
        # As a list, these tags would be rejected for seeming to run from 2 to ace.
        {"count": CountSystem.parse("A=1,2=1,3=1,4=1,5=1,6=0,7=0,8=0,9=-1,T=-1")},
        {"rules": "1D LS", "count": "zen"},
    ],
)
def test_env_is_recreated_from_json_spec(arguments):
    def record_episodes(env):
        env.reset(seed=1)
        return [(env.reset()[0], env.step(HIT)[:3]) for _ in range(50)]

    original = gymnasium.make(ENV_ID, **arguments)
    recreated = gymnasium.make(EnvSpec.from_json(original.spec.to_json()))
    assert recreated.observation_space == original.observation_space
    assert record_episodes(recreated) == record_episodes(original)
    assert recreated.unwrapped._table.rules == original.unwrapped._table.rules
    assert recreated.spec.to_json() == original.spec.to_json()


def test_cards_option_works_without_seed():
    env, *_ = make_stacked_env("Ts 9d Th 8c")
    assert env.reset(options={"cards": "As 5d 7h 9c"})[0][:3] == (18, 5, 1)


def test_count_after_mid_round_shuffle_includes_only_cards_in_play():
    env, *_ = make_stacked_env("", "1D 95%", count=HI_LO)
    table, reshuffle_count = env.unwrapped._table, 0
    for _ in range(300):
        initial_cards_left, terminated = table.view().cards_left, False
        while not terminated:
            observation, _, terminated, _, _ = env.step(HIT)
        view = table.view()
        if view.cards_left > initial_cards_left:
            reshuffle_count += 1
            cards = [*view.dealer.cards, *view.seats[0].hands[0].cards]
            assert observation[-1] == HI_LO.count(cards, decks=1)
        env.reset()
    assert reshuffle_count > 3
