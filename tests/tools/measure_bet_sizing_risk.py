"""Measure how often the unit from `cardkit simulate --money` keeps the risk of ruin within 5%.

Run it with `python -m tests.tools.measure_bet_sizing_risk`.

The reference is a separate simulation, 200 times as long. Its risk is computed from the whole
distribution of outcomes by Lundberg's equation, independently of the formula that sizes the unit.
"""

import contextlib
import io
import json
import math
from statistics import fmean, stdev

from cardkit import cli
from cardkit.casino import Rules
from cardkit.counting import HI_LO
from cardkit.odds import Odds
from cardkit.simulation import simulate

RULES_TEXT = "6D H17 LS"
MONEY = 20_000
SEEDS = range(1, 201)
REFERENCE_ROUND_COUNT = 2 * 10**10
BISECTION_STEP_COUNT = 60


def run_simulate_command(seed):
    flags = f"--count hi-lo --indices derived --spread 1-4 --money {MONEY} --seed {seed} --json"
    with contextlib.redirect_stdout(io.StringIO()) as output:
        cli.main(["simulate", "--rules", RULES_TEXT, *flags.split()])
    return json.loads(output.getvalue())


def compute_lundberg_risk(report, bankroll):
    """Return exp(-r * bankroll), where r is the positive root of mean(exp(-r * net)) = 1."""
    lower_bound, upper_bound = 0, 1
    for _ in range(BISECTION_STEP_COUNT):
        midpoint = (lower_bound + upper_bound) / 2
        residual = sum(
            rounds * math.expm1(-midpoint * net) for net, rounds in report.outcomes.items()
        )
        if residual > 0:
            upper_bound = midpoint
        else:
            lower_bound = midpoint
    return math.exp(-lower_bound * bankroll)


def main():
    rules = Rules.parse(RULES_TEXT)
    odds = Odds(rules)
    flat_reference = simulate(
        rules,
        odds.chart(),
        rounds=REFERENCE_ROUND_COUNT,
        seed=0,
        count=HI_LO,
        indices=odds.indices(HI_LO),
    )
    risks, ev_z_scores = [], []
    for seed in SEEDS:
        result = run_simulate_command(seed)
        ramp = {int(count): bet for count, bet in result["ramp"].items()}
        reference = flat_reference.with_ramp(ramp)
        risks.append(compute_lundberg_risk(reference, MONEY / result["unit"]))
        ev_z_scores.append((result["ev"] - reference.ev) / result["std_error"])
        print(f"seed {seed}: unit {result['unit']}, ramp {ramp}, true risk {risks[-1]:.2%}")
    print(f"Risk at most 5%: {sum(risk <= 0.05 for risk in risks)} of {len(risks)} seeds")
    print(f"EV z-scores: mean {fmean(ev_z_scores):+.2f}, std dev {stdev(ev_z_scores):.2f}")


if __name__ == "__main__":
    main()
