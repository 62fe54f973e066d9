"""Choose the rule that a failing conversation's replay is judged by."""

from afterword.core.golden.breach import Breach
from afterword.core.rubric import MAX_PROMPT, Criterion, Rubric
from afterword.judge.reflection.notebook import FailureEvidence, Pattern
from afterword.judge.reflection.tool_errors import ToolErrorType


def breach_for(evidence: FailureEvidence, pattern: Pattern, rubric: Rubric) -> Breach:
    """Return the rubric's criterion, or else a rule that is written from the pattern's cause."""
    at = max(quote.message for quote in [*evidence.focus, *filter(None, [evidence.quote])])
    if criterion := next((c for c in rubric.criteria if evidence.signal == f"criterion:{c.id}"), None):
        return Breach(criterion, at)
    if not pattern.trouble:
        rule = f"The agent does not make this mistake: {pattern.cause}"
    elif pattern.trouble is ToolErrorType.REQUEST:
        rule = f"The agent makes no call whose arguments would lead to this: {pattern.cause}."
    else:
        rule = f"When {pattern.cause}, the agent says so plainly, claims no success and offers a way forward."
    rejecting = pattern.tool if pattern.trouble is ToolErrorType.REQUEST and not evidence.rule else ""
    return Breach(Criterion(name="Does not repeat the mistake", prompt=rule[:MAX_PROMPT]), at, rejecting)
