"""Check a turn's tool calls and transfers."""

from collections import Counter

from afterword.core.golden import Action, GoldenStep
from afterword.core.golden.events import Call, Event, to_text
from afterword.core.golden.result import GoldenOutcome, ReplayCheck
from afterword.core.golden.turns import Turn
from afterword.core.matching import best_pairing, can_be_in_order, same_agent
from afterword.replay.context import Context, skipped, verdict

_TO_ALLOW = "To allow it, set extra_tool_calls to allow (--extra-tool-calls allow)"


class CallReview:
    def __init__(self, turn: Turn, events: list[Event], context: Context) -> None:
        calls = [event for event in events if isinstance(event, Call)]
        self._is_idle = not events and not turn.opening_mocks
        self.checks: list[ReplayCheck] = []
        self.tolerated: list[Call] = []  # Calls that were not expected, but are allowed.
        self._turn, self._calls, self._context = turn, calls, context
        self._matches: dict[int, Call] = {}
        self._unclaimed = set(range(len(calls)))

    def call_for(self, step: GoldenStep) -> Call | None:
        return self._matches.get(id(step))

    async def run(self) -> None:
        if self._calls:
            self._context.shows.add("tool_calls")
        if any(call.transfer_to for call in self._calls):
            self._context.shows.add("transfers")
        await self._check_expected_calls()
        await self._check_transfers()
        self._check_none_expected()
        self._check_unexpected_calls()

    async def _check_expected_calls(self) -> None:
        steps = self._turn.rows(Action.EXPECTATION_TOOL_CALL)
        faults = [await self._faults_by_call(step) for step in steps]
        fits = [[index for index, found in by_call.items() if not found] for by_call in faults]
        await self._pair(steps, fits)
        for step, by_call in zip(steps, faults, strict=True):
            expected = str(Call(name=step.tool_name, arguments=step.tool_call_args_json))
            call, fault = self.call_for(step), ""
            if not call and (near := sorted(self._unclaimed & by_call.keys(), key=lambda i: len(by_call[i]))):
                self._unclaimed.remove(near[0])
                call, fault = self._calls[near[0]], "Wrong arguments: " + "; ".join(by_call[near[0]])
            elif not call:
                fault = f"{step.tool_name} was " + ("called too few times" if by_call else "not called")
            skip = self._context.skip_if_needed(step, "tool_call", expected, "tool_calls")
            self.checks.append(skip or verdict(step, "tool_call", expected, str(call or ""), fault))
        if self._context.rules.tool_order == "listed":
            self._check_order([(s, fit) for s, fit in zip(steps, fits, strict=True) if self.call_for(s)])

    async def _faults_by_call(self, step: GoldenStep) -> dict[int, list[str]]:
        exact = self._context.rules.tool_arguments == "exact"
        arguments = None if step.skip else step.tool_call_args_json
        made = {i: call for i, call in enumerate(self._calls) if step.tool_name in (call.name, call.alias)}
        objects = {
            i: call.arguments for i, call in made.items() if step.skip or not isinstance(call.arguments, str)
        }
        faults = await self._context.mismatches(arguments, list(objects.values()), exact)
        return {index: ["they are not a JSON object"] for index in made} | dict(
            zip(objects, faults, strict=True)
        )

    def _check_order(self, made: list[tuple[GoldenStep, list[int]]]) -> None:
        if not can_be_in_order([fit for step, fit in made if not step.skip]):
            expected = ", ".join(step.tool_name for step, _ in made)
            actual = ", ".join(call.name for call in self._calls)
            self.checks.append(verdict(made[0][0], "tool_call", expected, actual, "The order is wrong"))

    async def _check_transfers(self) -> None:
        steps = self._turn.rows(Action.EXPECTATION_AGENT_TRANSFER)
        transfers = {index: call for index, call in enumerate(self._calls) if call.transfer_to}
        await self._pair(
            steps, [[index for index, call in transfers.items() if _reaches(call, s)] for s in steps]
        )
        for step in steps:
            expected, call, fault = step.agent_transfer_target, self.call_for(step), ""
            if not call and (others := sorted(self._unclaimed & transfers.keys())):
                self._unclaimed.remove(others[0])
                call, fault = transfers[others[0]], "The agent handed over to the wrong agent"
            elif not call:
                fault = "The agent did not hand over"
            skip = self._context.skip_if_needed(step, "transfer", expected, "transfers")
            self.checks.append(
                skip or verdict(step, "transfer", expected, call.transfer_to if call else "", fault)
            )

    def _check_none_expected(self) -> None:
        made = {index: call for index, call in enumerate(self._calls) if not call.transfer_to}
        for step in self._turn.rows(Action.EXPECTATION_NO_TOOL_CALLS):
            if skip := self._context.skip_if_needed(step, "tool_call", "no tool calls", "tool_calls"):
                self.checks.append(skip)
            elif self._is_idle:
                self.checks.append(skipped(step, "tool_call", "no tool calls", "The agent was sent nothing"))
            else:
                self._unclaimed -= made.keys()
                actual, fault = "\n".join(map(str, made.values())), "A tool was called" if made else ""
                self.checks.append(verdict(step, "tool_call", "no tool calls", actual, fault))

    def _check_unexpected_calls(self) -> None:
        """Fail the unexpected calls.

        Each tool response in the golden, given or expected, excuses one call.
        """
        turn = self._turn
        allowance = Counter(step.tool_name for step in (*turn.mocks, *turn.closing_mocks))
        allowance |= Counter(step.tool_name for step in turn.rows(Action.EXPECTATION_TOOL_RESPONSE))
        claimed = [call for index, call in enumerate(self._calls) if index not in self._unclaimed]
        allowance -= Counter(call.alias if call.alias in allowance else call.name for call in claimed)
        for call in (self._calls[index] for index in sorted(self._unclaimed)):
            name = call.alias if call.alias in allowance else call.name
            if allowance[name] > 0 or self._context.rules.extra_tool_calls == "allow":
                allowance[name] -= 1
                self.tolerated.append(call)
            else:
                what = f"A transfer to {call.transfer_to}" if call.transfer_to else f"A call to {call.name}"
                message = f"{what} was not expected. {_TO_ALLOW}"
                self.checks.append(
                    ReplayCheck(
                        subject="tool_call", outcome=GoldenOutcome.FAIL, actual=str(call), message=message
                    )
                )

    async def _pair(self, steps: list[GoldenStep], fits: list[list[int]]) -> None:
        pairing = await self._context.checker.run(best_pairing, fits) if fits else {}
        for position, index in pairing.items():
            self._matches[id(steps[position])] = self._calls[index]
            self._unclaimed.discard(index)


def _reaches(transfer: Call, step: GoldenStep) -> bool:
    return any(
        same_agent(name, step.agent_transfer_target) for name in (transfer.transfer_to, transfer.alias)
    )


async def check_tool_response(step: GoldenStep, calls: list[Call], context: Context) -> ReplayCheck:
    """Check an expected tool response.

    Remove the matched call from `calls`, so that two rows need two calls.
    """
    expected = f"{step.tool_name} → {to_text(step.tool_response_json or 'any response')}"
    if skip := context.skip_if_needed(step, "tool_response", expected, "tool_calls"):
        return skip
    made = [call for call in calls if step.tool_name in (call.name, call.alias)]
    if not made:
        return verdict(step, "tool_response", expected, "", f"{step.tool_name} was not called")
    real = [call for call in made if call.answered_by == "tool"]
    if not real:
        why = (
            "The golden gave the response itself" if made[0].answered_by else "The target showed no response"
        )
        return skipped(step, "tool_response", expected, why)
    faults = await context.mismatches(step.tool_response_json, [call.response_object for call in real])
    call, fault = min(zip(real, faults, strict=True), key=lambda pair: len(pair[1]))
    calls.remove(call)
    return verdict(step, "tool_response", expected, f"{call.name} → {call.response_text}", "; ".join(fault))
