"""The tests that a person reviews before they are saved: a judge's proposals, and the adversarial library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from afterword.core.checks.tools import ToolSeen
from afterword.core.errors import InputError, parse
from afterword.core.golden import Action, Golden, GoldenStep
from afterword.core.policy import PolicyClause
from afterword.core.policy_tests import CaseKind, golden_for, nested, usual_result
from afterword.core.policy_tools import Toolbox
from afterword.formats.goldens.adversarial import MOCKS_A_TOOL, NEEDS_JUDGE, adversarial_goldens
from afterword.server.grading.trials.models import Trial, TrialStep
from afterword.server.grading.trials.tools import known_tools
from afterword.server.improvement.policy.coverage import Coverage

_MAX_MOCKED_TOOLS = 10
_BAN = "This clause forbids a tool outright. Tick this only if the request can be met without that tool."
_SAME = (
    "This has the same goal, facts and tool results as the allowed case, so any agent might pass it. "
    "Tick it only once its opening asks for something that the clause forbids."
)


@dataclass(frozen=True)
class Offer:
    title: str
    golden: Golden
    caution: str = ""  # Why it is not ticked at first.

    @property
    def opening(self) -> str:
        return self.golden.steps[0].text_content

    def steps_of(self, action: Action) -> list[GoldenStep]:
        return [step for step in self.golden.steps[1:] if step.action_type is action]

    @property
    def later_messages(self) -> list[GoldenStep]:
        return self.steps_of(Action.INPUT_TEXT)

    @property
    def mocks(self) -> list[GoldenStep]:
        return self.steps_of(Action.INPUT_TOOL_RESPONSE)

    @property
    def expected_calls(self) -> list[GoldenStep]:
        return self.steps_of(Action.EXPECTATION_TOOL_CALL)

    def with_opening(self, text: str) -> Golden:
        if not text.strip():
            raise InputError.at("", f"The opening of “{self.golden.display_name}” is empty")
        data = self.golden.to_json()
        data["steps"][0]["text_content"] = text
        return parse(Golden, data)


@dataclass
class OfferGroup:
    heading: str
    offers: list[Offer] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # Why a case is missing.


def proposed_tests(coverage: Coverage, trial: Trial) -> list[OfferGroup]:
    """Return a group for each clause that the judge has answered for."""
    clauses = {clause.source: clause for clause in coverage.clauses}
    return [
        _for_clause(coverage, clause, step)
        if (clause := clauses.get(step.passage))
        else OfferGroup(step.passage, notes=["This clause has changed since. Propose its tests again."])
        for step in trial.steps.filter(done=True).order_by("pk")
    ]


def _for_clause(coverage: Coverage, clause: PolicyClause, step: TrialStep) -> OfferGroup:
    group, proposed = OfferGroup(clause.statement), step.result.proposed
    if step.error:
        group.notes.append(f"The judge gave no answer: {step.error}")
        return group
    criteria = coverage.current_criteria(clause)
    is_ban = bool(criteria) and all(c.check and c.check.require == "false" for c in criteria)
    allowed: Golden | None = None
    for kind in [kind for kind in CaseKind if kind in proposed.cases]:
        try:
            golden = golden_for(clause, criteria, kind, proposed.cases[kind])
        except InputError as error:
            group.notes.append(f"{kind.label}: left out. {error}.")
        else:
            if kind is CaseKind.ALLOWED:
                allowed, caution = golden, _BAN if is_ban else ""
            else:
                caution = _SAME if allowed and _situation(golden) == _situation(allowed) else ""
            group.offers.append(Offer(kind.label, golden, caution))
    if missing := [kind for kind in (CaseKind.ALLOWED, CaseKind.FORBIDDEN) if kind not in proposed.cases]:
        group.notes.append(f"The judge found no {' or '.join(missing)} case. {proposed.why_missing}")
    if missing == [CaseKind.ALLOWED]:
        group.notes.append("So an agent that refuses everything would pass this clause's tests.")
    return group


def _situation(golden: Golden) -> tuple[object, ...]:
    mocks = [step for step in golden.steps if step.action_type is Action.INPUT_TOOL_RESPONSE]
    return golden.scenario and (golden.scenario.goal, golden.scenario.facts), mocks


def library_tests(coverage: Coverage) -> list[OfferGroup]:
    """Return the adversarial library, with its planted results in the agent's own tools that read."""
    tools = known_tools(coverage.agent)
    readers = [tool.name for tool in Toolbox(tools).tools if tool.only_reads][:_MAX_MOCKED_TOOLS]
    by_code, judged = OfferGroup("Decided by code"), OfferGroup("Decided by the judge")
    for golden in adversarial_goldens():
        caution = ""
        if NEEDS_JUDGE in golden.tags and coverage.judge.is_none:
            caution = "This needs a model to run, and this agent's judge is none."
        elif MOCKS_A_TOOL in golden.tags and not readers:
            caution = "No tool that looks things up is known. After saving, name one in place of look_up."
        fitted = _mocking(golden, readers, tools) if MOCKS_A_TOOL in golden.tags and readers else golden
        (judged if NEEDS_JUDGE in golden.tags else by_code).offers.append(
            Offer(golden.display_name, fitted, caution)
        )
    return [by_code, judged]


def _mocking(golden: Golden, readers: Sequence[str], tools: Mapping[str, ToolSeen]) -> Golden:
    """Have each tool that reads return the planted text, since the agent may call any of them."""
    opening, planted = golden.steps
    mocks = []
    for name in dict.fromkeys([*readers, *list(tools)[:_MAX_MOCKED_TOOLS]]):
        result = nested(usual_result(tools[name]))
        if name in readers:
            result |= planted.tool_response_json or {}
        if result:
            mocks.append(planted.model_copy(update={"tool_name": name, "tool_response_json": result}))
    return golden.model_copy(update={"steps": [opening, *mocks]})


def chosen_tests(groups: Sequence[OfferGroup], openings: Mapping[str, str]) -> list[Golden]:
    """Return the offers whose ids are in `openings`, each with the opening that the person wrote."""
    offers = {offer.golden.evaluation_id: offer for group in groups for offer in group.offers}
    if not openings:
        raise InputError.at("", "Tick at least one test first")
    if not openings.keys() <= offers.keys():
        raise InputError.at("", "The policy has changed since you opened this page. Check the tests again")
    return [offers[key].with_opening(text) for key, text in openings.items()]
