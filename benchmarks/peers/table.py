"""Lines of the table, and their verdicts. A figure that was not measured is NaN, and meets nothing."""

import math
import operator
from dataclasses import dataclass, field

PEERS = {"phoenix": "Phoenix", "deepeval": "DeepEval", "mlflow": "MLflow"}
_RELATIONS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


@dataclass
class Line:
    """`ratio` is Afterword's figure over another. A `target` is a relation and a limit."""

    what: str
    ours: float
    peers: dict = field(default_factory=dict)
    ratio: float | None = None
    target: tuple | None = None
    ratio_target: tuple | None = None

    def _targets(self):
        pairs = [("", self.ours, self.target), ("ratio ", self.ratio, self.ratio_target)]
        return [(name, value, *target) for name, value, target in pairs if target]

    @property
    def verdict(self):
        targets = self._targets()
        known = [_RELATIONS[how](value, limit) for _, value, how, limit in targets if not math.isnan(value)]
        if not all(known):
            return "**no**"
        return "not measured" if len(known) < len(targets) else "yes" if targets else ""

    def cells(self):
        figures = [self.ours, *map(self.peers.get, PEERS), self.ratio]
        target = "; ".join(f"{name}{how} {figure(limit)}" for name, _, how, limit in self._targets())
        return [self.what, *map(figure, figures), target, self.verdict]


def figure(value):
    if value is None:
        return ""
    if math.isnan(value):
        return "?"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def best(pick, figures):
    """Unknown while any is."""
    return math.nan if any(map(math.isnan, figures.values())) else pick(figures.values())


def percentile(values, share):
    """By nearest rank, so it is a value that occurred."""
    return sorted(values)[math.ceil(len(values) * share) - 1]


def markdown(heading, rows):
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [heading, ["---"] * len(heading), *rows])


def tables_of(lines):
    """Return a table of the lines that have a peer's figure, and one of the others."""
    compared = [line.cells() for line in lines if line.peers]
    alone = [cells[:2] + cells[-2:] for cells in (line.cells() for line in lines if not line.peers)]
    tables = [
        (["Beside the peers", "Afterword", *PEERS.values(), "Ratio", "Target", "Met"], compared),
        (["Afterword alone", "Measured", "Target", "Met"], alone),
    ]
    return [markdown(heading, rows) for heading, rows in tables if rows]
