"""Turns a finished tally into a report's figures."""

import re
from collections import Counter, defaultdict
from datetime import datetime
from functools import partial

from afterword.core.clause import Clause
from afterword.core.rubric import Priority
from afterword.core.statistics.agreement import Agreement
from afterword.core.stored_reading import rule_in_full
from afterword.server.governance.compliance.reports.schemas import (
    AgentCoverage,
    Answer,
    ClauseResults,
    Coverage,
    CoverageGroup,
    Figures,
    Gap,
    Judge,
    Measured,
    MeasuredCriterion,
    Rule,
    Totals,
    Version,
)
from afterword.server.governance.compliance.reports.scope import versions_in_force
from afterword.server.governance.compliance.reports.tally import Tally, explain
from afterword.server.grading.labels.digests import wording_of
from afterword.server.grading.labels.labelled import agreement_by_criterion
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.models import RubricVersion


def figures_of(tally: Tally, as_of: datetime) -> Figures:
    scope, versions = tally.scope, _versions(tally)
    evaluated = Counter[int]()
    for (rubric_id, _), number in tally.graders.items():
        evaluated[rubric_id] += number
    others = Agent.objects.filter(madeup=None).exclude(pk__in=scope.agents)
    return Figures(
        as_of=as_of,
        period_was_over=scope.period.until <= as_of,
        coverage=Coverage(**_coverage(tally)),
        erased_conversations=tally.erased,
        gaps=_gaps(tally),
        agents=[AgentCoverage(id=a.id, name=a.name, **_coverage(tally, a.id)) for a in scope.agents.values()],
        agents_left_out=list(others.values_list("name", flat=True)),
        clauses=_clauses(tally, versions),
        totals=Totals(**tally.totals),
        unresolved_entries=tally.unresolved,
        judges=_judges(tally),
        rubric_versions=[
            Version(
                agent_id=version.agent_id,
                number=version.number,
                saved_at=version.created_at,
                author=version.author,
                criteria=len(scope.criteria(version.pk)),
                conversations=evaluated[version.pk],
            )
            for version in versions
        ],
        criteria=_rules(tally, versions),
    )


def _versions(tally: Tally) -> list[RubricVersion]:
    """Return the rubric versions that were used or in force, so that unchecked clauses are listed too."""
    scope = tally.scope
    for version in versions_in_force(scope.period.since, scope.period.until):
        if version.agent_id in scope.agents:
            scope.criteria(version.pk)
    return sorted(scope.versions.values(), key=lambda version: (version.agent_id, version.number))


def _coverage(tally: Tally, agent_id: str = "") -> dict[str, int]:
    groups = Counter[CoverageGroup]()
    for (agent, gap), number in tally.gaps.items():
        if agent_id in ("", agent):
            groups[explain(gap)[0] if gap else CoverageGroup.EVALUATED] += number
    return {"total": groups.total(), **{group.value: groups[group] for group in CoverageGroup}}


def _gaps(tally: Tally) -> list[Gap]:
    numbers = Counter[str]()
    for (_, gap), number in tally.gaps.items():
        numbers[gap] += number
    gaps = [
        Gap(group=explain(gap)[0], reason=gap, explanation=explain(gap)[1], conversations=number)
        for gap, number in numbers.most_common()
        if gap
    ]
    return sorted(gaps, key=lambda gap: list(CoverageGroup).index(gap.group))


def _clauses(tally: Tally, versions: list[RubricVersion]) -> list[ClauseResults]:
    clauses: dict[str, Clause] = {}
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for version in versions:
        redact = partial(tally.scope.redacted, version.agent_id)
        for criterion in tally.scope.criteria(version.pk).values():
            for clause in tally.scope.clauses(criterion):
                if (key := clause.clause.casefold()) not in clauses or clause.title:
                    clauses[key] = clause
                names[key][redact(criterion.name)] = None
    results = []
    for key in sorted(clauses, key=_numeric_order):
        counts = {a.value: tally.clauses[key, a] for a in Answer if a is not Answer.NOT_CHECKED}
        counts[Answer.NOT_CHECKED] = tally.gaps.total() - sum(counts.values())
        about = clauses[key].model_dump(include={"clause", "title"})
        results.append(ClauseResults(**about, criteria=list(names[key]), **counts))
    return results


def _numeric_order(clause: str) -> str:
    """Return a sort key that puts Article 5 before Article 17."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), clause)


def _rules(tally: Tally, versions: list[RubricVersion]) -> list[Rule]:
    rules: dict[str, Rule] = {}
    for version in versions:
        redact = partial(tally.scope.redacted, version.agent_id)
        for criterion in tally.scope.criteria(version.pk).values():
            rule = Rule(
                id=criterion.id,
                name=redact(criterion.name),
                prompt=redact(rule_in_full(criterion)),
                words=list(map(redact, criterion.words)),
                priority="critical" if criterion.priority is Priority.CRITICAL else "warning",
                clauses=[clause.clause for clause in tally.scope.clauses(criterion)],
            )
            same = rules.setdefault(rule.model_dump_json(), rule)
            same.versions.setdefault(version.agent_id, []).append(version.number)
    return sorted(rules.values(), key=lambda rule: rule.name.casefold())


def _judges(tally: Tally) -> list[Judge]:
    conversations = Counter[str]()
    for (_, judge), number in tally.graders.items():
        conversations[judge] += number
    return [_judge(tally, name, number) for name, number in conversations.most_common()]


def _judge(tally: Tally, name: str, conversations: int) -> Judge:
    by_name: dict[str, Agreement] = defaultdict(Agreement)
    counted = set()  # Versions that share a criterion's wording share its labels, so count them once.
    for rubric_id in sorted((rubric for rubric, judge in tally.graders if judge == name), reverse=True):
        version = tally.scope.versions[rubric_id]
        agreements = agreement_by_criterion(version.agent_id, version.config, name)
        for criterion in tally.scope.criteria(rubric_id).values():
            if (
                not criterion.is_decided_by_code
                and (key := (version.agent_id, wording_of(criterion))) not in counted
            ):
                counted.add(key)
                shown = tally.scope.redacted(version.agent_id, criterion.name)
                by_name[shown] += agreements.get(criterion.id, Agreement())
    return Judge(
        name=name,
        conversations=conversations,
        rechecked_by=sorted(tally.recheckers[name]),
        measured=Measured.of(sum(by_name.values(), Agreement())),
        criteria=[MeasuredCriterion(name=n, measured=Measured.of(a)) for n, a in sorted(by_name.items())],
    )
