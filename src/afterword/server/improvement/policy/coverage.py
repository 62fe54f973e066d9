"""Matches a rubric's criteria to the clauses of its policy."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from afterword.core.policy import Policy, PolicyClause
from afterword.core.policy_criteria import can_have_criteria, repeats_its_source
from afterword.core.rubric import MAX_POLICY, Builtin, Criterion
from afterword.judge.spec import JudgeSpec
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.config import EvaluationConfig
from afterword.server.setup.rubrics.sources import outdated_sources
from afterword.server.setup.rubrics.versions import current_version


@dataclass(frozen=True)
class Outdated:
    """A criterion whose clause has changed, or is not in the policy."""

    criterion: Criterion
    clause: PolicyClause | None  # What the source has most likely become. None if it was removed.

    @property
    def takes_new_wording(self) -> bool:
        return self.criterion.is_rule and repeats_its_source(self.criterion)


@dataclass(frozen=True)
class Coverage:
    agent: Agent
    config: EvaluationConfig

    @classmethod
    def of(cls, agent: Agent) -> "Coverage":
        return cls(agent, current_version(agent.id).config)

    @cached_property
    def text(self) -> str:
        return self.config.policy or self.agent.version.prompt

    @cached_property
    def policy(self) -> Policy:
        return Policy(self.text[:MAX_POLICY])

    @property
    def is_cut(self) -> bool:
        """Tell whether the instructions, which serve as the policy, are longer than a policy may be."""
        return len(self.text) > MAX_POLICY

    @cached_property
    def judge(self) -> JudgeSpec:
        return catalogue.describe(self.config.model_name)

    @cached_property
    def criteria(self) -> list[Criterion]:
        return [criterion for criterion in self.config.criteria if criterion.source]

    @cached_property
    def follows_policy(self) -> Criterion | None:
        return next((c for c in self.config.criteria if c.builtin is Builtin.FOLLOWS_POLICY), None)

    @cached_property
    def outdated(self) -> dict[str, Outdated]:
        """By the criterion's id."""
        sources = {c.source for c in self.criteria}
        changed = outdated_sources(self.agent, sources, self.policy)
        # A clause that another criterion quotes whole is its own rule, however alike it reads.
        taken = {clause.key for source in sources - changed for clause in self.policy.clauses_of(source)}
        closest = {source: self.policy.closest_to(source, taken) for source in changed}
        return {c.id: Outdated(c, closest[c.source]) for c in self.criteria if c.source in changed}

    @cached_property
    def by_clause(self) -> dict[str, list[Criterion]]:
        """Return the criteria by their clause's key. An outdated one stays with its clause's new wording."""
        found = defaultdict(list)
        for criterion in self.criteria:
            outdated = self.outdated.get(criterion.id)
            clauses = [outdated.clause] if outdated else self.policy.clauses_of(criterion.source)
            for key in {clause.key for clause in clauses if clause}:
                found[key].append(criterion)
        return dict(found)

    def current_criteria(self, clause: PolicyClause) -> list[Criterion]:
        """Return a clause's criteria, without those that were written for an earlier wording."""
        return [c for c in self.by_clause.get(clause.key, []) if c.id not in self.outdated]

    @property
    def clauses(self) -> list[PolicyClause]:
        return list(filter(can_have_criteria, self.policy.clauses))

    @property
    def unchecked(self) -> list[PolicyClause]:
        return [clause for clause in self.clauses if clause.key not in self.by_clause]
