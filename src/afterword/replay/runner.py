"""Replay goldens and scenarios turn by turn, and decide each one's outcome."""

import asyncio
import time
from collections.abc import AsyncGenerator, Iterable
from copy import deepcopy
from datetime import UTC, datetime
from itertools import zip_longest

from afterword.core.conversation import Conversation, Message
from afterword.core.evaluation import ErrorCode
from afterword.core.golden import Golden, Rules, Scenario
from afterword.core.golden.events import UserMessage, from_text, messages_of
from afterword.core.golden.recording import Recording
from afterword.core.golden.result import GoldenOutcome, GoldenResult, Replay, ReplayCheck, TurnResult
from afterword.core.golden.turns import Turn, turns_of, with_history_as_turns
from afterword.core.matching import SlowCheckError
from afterword.core.text import storable
from afterword.judge.base import Case, Judge, JudgeError
from afterword.judge.batch import in_order
from afterword.replay.checks import check_conversation, check_turn, unused_mocks
from afterword.replay.context import Context, ReplayJudge
from afterword.replay.criteria import Played, check_by_rubric, check_criteria
from afterword.replay.driver import Checkpoint, Driver, RunOptions, ToolLoopError
from afterword.replay.history import History
from afterword.replay.mocks import Mocks, RecordedCalls
from afterword.replay.targets.base import Target, TargetError

# How far to run past a slow golden, in multiples of the concurrency.
_RUN_AHEAD = 8


def replay_all(
    goldens: Iterable[Golden], target: Target, judge: Judge, options: RunOptions
) -> AsyncGenerator[GoldenResult]:
    """Replay each golden `options.repeat` times, and yield the results in input order."""
    slots = asyncio.Semaphore(options.concurrency)

    async def once(golden: Golden) -> Replay:
        async with slots:
            return await replay_golden(golden, target, judge, options)

    async def result_of(golden: Golden) -> GoldenResult:
        replays = await asyncio.gather(*(once(golden) for _ in range(options.repeat)))
        return GoldenResult(
            display_name=golden.display_name, evaluation_id=golden.evaluation_id, replays=replays
        )

    return in_order(map(result_of, goldens), options.concurrency * _RUN_AHEAD)


async def replay_golden(
    golden: Golden, target: Target, judge: Judge, options: RunOptions, checkpoint: Checkpoint | None = None
) -> Replay:
    """Replay a golden once. Failures of the agent or the judge are reported in the result, not raised.

    `checkpoint` is awaited before each message to the agent, and can raise to end the replay there.
    """
    started = time.monotonic()
    rules = golden.rules.over(options.rules)
    if golden.scenario:  # A scenario's conversation is improvised, so extra text and calls are expected.
        rules = Rules(extra_text="allow").over(rules).over(Rules(extra_tool_calls="allow"))
    is_stable = target.takes_history and rules.replay != "running" and not golden.scenario
    replay = Replay(replay="stable" if is_stable else "running")
    context = Context(rules, ReplayJudge(judge), set(target.shows))
    driver = Driver(target, options, checkpoint)
    is_played = is_unproven = False
    try:
        if golden.scenario:
            await play_scenario(golden, golden.scenario, driver, context, replay)
        else:
            await play_golden(golden, driver, context, replay)
        is_played = True
        if messages_in(replay):
            played = _played(golden, replay, context.turn_times, options)
            replay.checks += await check_by_rubric(golden, played, context)
            replay.checks += (own := await check_criteria(golden, played, context))
            is_unproven = any(check.outcome is GoldenOutcome.SKIPPED for check in own)
            conversation = Conversation(messages=played.case.messages, metadata=played.case.metadata)
            replay.checks += await check_conversation(golden, conversation, context)
    except ToolLoopError as error:
        replay.turns[-1].checks.append(
            ReplayCheck(subject="tool_call", outcome=GoldenOutcome.FAIL, message=str(error))
        )
        replay.turns[-1].outcome = GoldenOutcome.FAIL
    except (TargetError, JudgeError, SlowCheckError) as error:
        message = f"{error.code.explanation}: {error}" if isinstance(error, JudgeError) else str(error)
        replay.error = storable(target.without_secrets(message))
        if replay.turns and not is_played:
            replay.turns[-1].outcome = GoldenOutcome.ERROR

    outcomes = [*(turn.outcome for turn in replay.turns), *(check.outcome for check in replay.checks)]
    undecided = [check.expected for check in replay.checks if check.outcome is GoldenOutcome.ERROR]
    if replay.error:
        replay.outcome = GoldenOutcome.ERROR
    elif GoldenOutcome.FAIL in outcomes:  # A failure stands, however an undecided rule would have turned out.
        replay.outcome = GoldenOutcome.FAIL
    elif undecided:
        replay.outcome, replay.error = (
            GoldenOutcome.ERROR,
            f"This could not be decided: {' '.join(undecided)}",
        )
    elif is_unproven:  # The criteria are what the test is for, so its other checks cannot pass it.
        replay.outcome = GoldenOutcome.SKIPPED
    else:
        replay.outcome = GoldenOutcome.of(outcomes)
    if messages := messages_in(replay):
        replay.conversation = Conversation(messages=messages, metadata={"golden": golden.evaluation_id})
    replay.judge_usage = context.judge.usage
    replay.seconds = round(time.monotonic() - started, 3)
    return replay


def messages_in(replay: Replay) -> list[Message]:
    return [message for turn in replay.turns for event in turn.events for message in messages_of(event)]


def _played(golden: Golden, replay: Replay, turn_times: list[datetime], options: RunOptions) -> Played:
    """Put a replay in its context: any recorded history, each turn's time, and the variables as metadata."""
    recording = golden.recording or Recording()
    history = recording.history if replay.replay == "stable" else []
    # An event cannot hold the flag that marks a tool's result as an error, so a mock gets it back here.
    errors = [from_text(m.content) for m in (*recording.history, *recording.reply) if m.is_error]
    messages = list(history)
    for turn, began in zip(replay.turns, turn_times, strict=True):
        for index, message in enumerate(m for event in turn.events for m in messages_of(event)):
            is_error = message.role == "tool" and from_text(message.content) in errors
            known = {"created_at": None if index else recording.time or began, "is_error": is_error or None}
            messages.append(message.model_copy(update=known))
    sent = [event for turn in replay.turns for event in turn.events if isinstance(event, UserMessage)]
    variables = {name: value for event in sent for name, value in event.variables.items()}
    # The history rests on the instructions of its time, and the replay on today's.
    today = "" if options.instructions in recording.instructions else options.instructions
    instructions = f"{recording.instructions}\n\n{today}".strip()
    case = Case(messages, options.rubric, agent_instructions=instructions, metadata=variables)
    return Played(case, len(history), replay.turns[-1].events)


async def play_golden(golden: Golden, driver: Driver, context: Context, replay: Replay) -> None:
    history, is_stable = History(context.shows), replay.replay == "stable"
    turns = turns_of(golden if is_stable else with_history_as_turns(golden))
    recorded = RecordedCalls(golden.recording, replays_history=not is_stable) if golden.recording else None
    if golden.recording and is_stable:
        history.add_recorded(golden.recording.history)
    await driver.start(list(history.events), {}, [])
    for turn, following in zip_longest(turns, turns[1:]):
        before = replay.turns[-1] if replay.turns else None
        result = TurnResult(turn_index=turn.index)
        replay.turns.append(result)
        context.turn_times.append(datetime.now(UTC))
        # A turn that opens with a tool's response continues the session, unless the previous turn failed.
        has_diverged = before and before.outcome is GoldenOutcome.FAIL and "tool_calls" in context.shows
        if before and is_stable and (has_diverged or not turn.opening_mocks):
            events, answers = history.before(turn)
            await driver.start(events, deepcopy(history.variables), answers)

        mocks = Mocks(turn, recorded)
        await driver.play(turn, mocks, result.events)
        if following:
            following.take_back_mocks(turn, result.events)
        driver.keep_for_the_next_turn(turn, result.events)
        earlier = before.events if before else []
        review = await check_turn(turn, result.events, earlier, driver.session, context, result.checks)
        result.checks += unused_mocks(mocks, result.events)
        result.outcome = GoldenOutcome.of(check.outcome for check in result.checks)
        await context.checker.run(history.add, turn, result.events, review, driver.session.variables)
    for call in recorded.missed if recorded else []:
        why = f"The recording has no result for this call of {call.name}. To give one, add a tool's reply"
        replay.checks.append(
            ReplayCheck(subject="tool_response", outcome=GoldenOutcome.SKIPPED, actual=str(call), message=why)
        )


async def play_scenario(
    golden: Golden, scenario: Scenario, driver: Driver, context: Context, replay: Replay
) -> None:
    """Play a scenario with a simulated user.

    The golden's only turn gives the opening, mocks and expectations.
    """
    (turn,) = turns_of(golden) or [Turn(1, [])]
    mocks, opening = Mocks(turn), turn.messages
    variables = {
        name: value
        for step in turn.steps
        if not step.action_type.is_expectation
        for name, value in (step.updated_variables_json or {}).items()
    }
    await driver.start([], {}, [])
    for index in range(1, scenario.max_turns + 1):
        if opening:
            message = opening.pop(0)
        else:
            move = await context.judge.next_move(scenario, messages_in(replay))
            if index == 1 and not move.message.strip():
                raise JudgeError(ErrorCode.JUDGE_INVALID_REPLY, "the simulated user wrote no first message")
            if index > 1 and (move.finished or not move.message.strip()):
                break
            message = UserMessage(text=move.message)
        message.variables = variables if index == 1 else {}
        replay.turns.append(result := TurnResult(turn_index=index))
        context.turn_times.append(datetime.now(UTC))
        await driver.exchange(message, mocks, result.events)

    events = [event for result in replay.turns for event in result.events]
    turn.script = []  # An expectation may be met at any point, not only after the message above it.
    await check_turn(turn, events, [], driver.session, context, replay.checks)
    replay.checks += unused_mocks(mocks, events)
