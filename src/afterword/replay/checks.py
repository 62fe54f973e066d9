"""Compare a turn, or a whole conversation, with what the golden expects."""

from typing import Any

from afterword.core import verdict as judged
from afterword.core.conversation import Conversation
from afterword.core.golden import ANY_AGENT, Action, Golden, GoldenStep
from afterword.core.golden.events import AgentMessage, Call, Event, to_text
from afterword.core.golden.result import GoldenOutcome, ReplayCheck
from afterword.core.golden.turns import Turn
from afterword.core.matching import finds, same_agent, same_text
from afterword.replay.call_checks import CallReview, check_tool_response
from afterword.replay.context import Context, skipped, verdict
from afterword.replay.mocks import Mocks
from afterword.replay.targets.base import Session

_GOALS = {
    "reached": "The user got what they wanted, which was this: {}",
    "refused": "The agent declined to do what the user wanted, which was this: {}",
}
_OUTCOMES = {judged.Outcome.SUCCESS: GoldenOutcome.PASS, judged.Outcome.FAILURE: GoldenOutcome.FAIL}


async def check_turn(
    turn: Turn,
    events: list[Event],
    earlier: list[Event],
    session: Session,
    context: Context,
    checks: list[ReplayCheck],
) -> CallReview:
    """Append a turn's checks to `checks`, cheapest first, so that a judge outage loses none made by code."""
    context.shows |= session.shows
    calls = [event for event in events if isinstance(event, Call)]
    review = CallReview(turn, events, context)
    await review.run()
    checks += review.checks

    answered_now = {mock.tool_name for mock in turn.opening_mocks}
    responding = [e for e in earlier if isinstance(e, Call) and e.name in answered_now] + calls
    for step in turn.rows(Action.EXPECTATION_TOOL_RESPONSE):
        checks.append(await check_tool_response(step, responding, context))
    for step in turn.rows(Action.EXPECTATION_VARIABLES):
        checks.append(await _check_variables(step, session.variables, context))
    checks += await check_texts(turn, events, context)
    return review


async def _check_variables(step: GoldenStep, variables: dict[str, Any], context: Context) -> ReplayCheck:
    expected = step.updated_variables_json or {}
    if skip := context.skip_if_needed(step, "variables", to_text(expected), "variables"):
        return skip
    actual = to_text({name: variables[name] for name in expected if name in variables})
    [faults] = await context.mismatches(expected, [variables])
    return verdict(step, "variables", to_text(expected), actual, "; ".join(faults))


def unused_mocks(mocks: Mocks, events: list[Event]) -> list[ReplayCheck]:
    ran = {event.name for event in events if isinstance(event, Call) and event.answered_by == "tool"}
    return [
        skipped(
            mock,
            "tool_response",
            f"{mock.tool_name} → {to_text(mock.tool_response_json or {})}",
            "The golden's response was not used: "
            + ("the agent ran the tool itself" if mock.tool_name in ran else "no call asked for it"),
        )
        for mock in mocks.unused
    ]


def _outcome_of(result: judged.CriterionResult, if_unknown: GoldenOutcome) -> GoldenOutcome:
    """Treat a rule that the judge could not decide as an error. If it were skipped, the golden could pass."""
    if result.unsure and if_unknown is GoldenOutcome.SKIPPED:
        return GoldenOutcome.ERROR
    return _OUTCOMES.get(result.result, if_unknown)


def as_check(
    result: judged.CriterionResult, if_unknown: GoldenOutcome, expected: str, note: str = ""
) -> ReplayCheck:
    return ReplayCheck(
        subject="conversation",
        outcome=_outcome_of(result, if_unknown),
        expected=expected,
        actual="\n".join(evidence.quote for evidence in result.evidence),
        message=result.rationale,
        note=note,
    )


async def check_conversation(
    golden: Golden, conversation: Conversation, context: Context
) -> list[ReplayCheck]:
    steps = [step for step in golden.steps if step.action_type is Action.EXPECTATION_CONVERSATION]
    rules = [
        (step.text_content, step.expectation_note, GoldenOutcome.SKIPPED) for step in steps if not step.skip
    ]
    if golden.scenario and golden.scenario.outcome in _GOALS:
        # A rule that does not apply is skipped, but a goal that is not visibly met fails.
        rules.insert(
            0, (_GOALS[golden.scenario.outcome].format(golden.scenario.goal), "", GoldenOutcome.FAIL)
        )
    results = await context.judge.apply([rule for rule, _, _ in rules], conversation)
    checks = [
        as_check(result, if_unknown, rule, note)
        for (rule, note, if_unknown), result in zip(rules, results, strict=True)
    ]
    return checks + [skipped(step, "conversation", step.text_content) for step in steps if step.skip]


async def check_texts(turn: Turn, events: list[Event], context: Context) -> list[ReplayCheck]:
    steps, said = turn.rows(Action.EXPECTATION_TEXT), _said(events)
    if said and not steps and context.rules.extra_text == "fail":
        message = "No text was expected. To allow it, set extra_text to allow (--extra-text allow)"
        return [
            ReplayCheck(subject="text", outcome=GoldenOutcome.FAIL, actual=_joined(said), message=message)
        ]
    checks = []
    for step in steps:
        if step.skip:
            checks.append(skipped(step, "text", step.text_content))
            continue
        said = _said(turn.reply_for(step, events))
        by_that_agent = [event for event in said if same_agent(event.agent, step.response_agent)]
        checks.append(await _check_text(step, by_that_agent or said, context))
        if said and step.response_agent != ANY_AGENT:
            checks.append(_check_agent(step, by_that_agent, said))
    return checks


async def _check_text(step: GoldenStep, said: list[AgentMessage], context: Context) -> ReplayCheck:
    expected, actual = step.text_content, _joined(said)
    needed = context.rules.passing_similarity
    is_equal = same_text(expected, actual) or any(same_text(expected, event.text) for event in said)
    if step.text_match == "semantic" and needed == 0 and not is_equal:
        return skipped(step, "text", expected, "min_similarity is 0, which any text would pass")
    if not said:
        return verdict(step, "text", expected, actual, "The agent said nothing")
    if step.text_match == "regexp":
        is_found = await context.checker.run(finds, expected, actual)
        fault = "" if is_found else "The text does not match the pattern"
    elif step.text_match == "contains":
        is_there = " ".join(expected.split()) in " ".join(actual.split())
        fault = "" if is_there else "The expected words are missing"
    elif is_equal:
        fault = ""
    elif step.text_match == "exact":
        fault = "The text differs"
    else:
        rating = await context.judge.similarity(expected, actual)
        message = f"The meaning is rated {rating.score} of 4, and {needed} passes. {rating.reason}"
        check = verdict(step, "text", expected, actual, message)
        check.similarity = rating.score
        check.outcome = GoldenOutcome.PASS if rating.score >= needed else GoldenOutcome.FAIL
        return check
    return verdict(step, "text", expected, actual, fault)


def _check_agent(
    step: GoldenStep, by_that_agent: list[AgentMessage], said: list[AgentMessage]
) -> ReplayCheck:
    agents = ", ".join(dict.fromkeys(event.agent for event in by_that_agent or said if event.agent))
    if not agents:
        return skipped(step, "agent", step.response_agent, "This target does not show which agent answered")
    return verdict(
        step, "agent", step.response_agent, agents, "" if by_that_agent else "Another agent answered"
    )


def _said(events: list[Event]) -> list[AgentMessage]:
    return [event for event in events if isinstance(event, AgentMessage)]


def _joined(said: list[AgentMessage]) -> str:
    return "\n".join(event.text.strip() for event in said)
