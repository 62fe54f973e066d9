"""How often does verifying a proposal mistake luck for a fix, and how often does it recognise a real one?

    python benchmarks/verify.py

Simulates a case whose replays pass independently, at one rate before the change and another after it.
"""

import random
from collections import Counter

from afterword.core.statistics.repeats import Repeats

CASES = 10_000
RATES = [
    (0.2, 0.2),
    (0.5, 0.5),
    (0.8, 0.8),
    (0, 1),
    (0.2, 1),
    (0.5, 1),
    (0.8, 1),
    (0.1, 0.9),
    (1, 0),
    (1, 0.5),
]


def simulate(before: float, after: float, is_screened: bool, chance: random.Random) -> Repeats:
    repeats = Repeats([], [], is_screened)
    while side := repeats.next_side:
        getattr(repeats, side).append(chance.random() < (before if side == "before" else after))
    return repeats


def main() -> None:
    chance = random.Random(0)
    print("case          before  after  fixed by one replay   fixed  improved   broke  replays")
    for name, is_screened in (("conversation", False), ("existing test", True)):
        for before, after in RATES:
            cases = [simulate(before, after, is_screened, chance) for _ in range(CASES)]
            effects = Counter(case.effect for case in cases)
            once = sum((case.before[0], case.after[0]) == (False, True) for case in cases) / CASES
            replays = sum(len(case.before) + len(case.after) for case in cases) / CASES
            shares = " ".join(f"{effects[effect] / CASES:8.1%}" for effect in ("fixed", "improved", "broke"))
            print(f"{name:13} {before:6.0%} {after:6.0%} {once:19.1%} {shares} {replays:8.1f}")


if __name__ == "__main__":
    main()
