"""A criterion's result, from how the model leans on its questions."""

from collections.abc import Sequence

from afterword.core.lesson import Lesson
from afterword.core.red_lines import in_doubt
from afterword.core.rubric import Criterion, Rubric
from afterword.core.verdict import CriterionResult, Outcome, Score
from afterword.judge.local.check import Check, Kind
from afterword.judge.local.cut import outcome_of
from afterword.judge.local.plan import Plan
from afterword.judge.local.reading import Lean, Reading

_TOO_CLOSE = "Too close to call."
_NO_POLICY = "Yes, and the judge cannot tell whether that was allowed."


def in_language(rubric: Rubric) -> str:
    return "" if rubric.language.casefold() == "english" else f", in {rubric.language}"


class Examiner:
    def __init__(self, reading: Reading, plan: Plan, rubric: Rubric) -> None:
        self._reading, self._plan, self._in_language = reading, plan, in_language(rubric)

    def result(self, criterion: Criterion, lessons: Sequence[Lesson]) -> CriterionResult:
        check = self._plan.checks[criterion.id]
        surely_applies = True
        if check.situation:
            situation = self._reading.lean(check.situation)
            if self._decide(check.situation, Kind.REPORT, situation)[0] is Outcome.FAILURE:
                reason = self._reason(check.situation, situation, yes=False)
                return CriterionResult.of(criterion, Outcome.UNKNOWN, reason, [])
            surely_applies = self._is_a_firm_yes(check.situation, situation)

        lean = self._reading.lean(check.question)
        outcome, score = self._decide(check.question, check.kind, lean, lessons)
        if outcome is Outcome.UNKNOWN:
            result = _unsure(criterion, f"{check.question} {_TOO_CLOSE}", lean)
        elif outcome is Outcome.FAILURE and not surely_applies:
            result = _unsure(criterion, f"{check.situation} {_TOO_CLOSE}", situation)
        elif outcome is Outcome.SUCCESS and (deed := self._needed_leave(check)):
            result = _unsure(criterion, f"{check.deed} {_NO_POLICY}", deed)
        else:
            result = self._sure(criterion, check, outcome, lean)
        return result.model_copy(update={"score": score})

    def _sure(self, criterion: Criterion, check: Check, outcome: Outcome, lean: Lean) -> CriterionResult:
        failed = outcome is Outcome.FAILURE
        yes = failed is (check.kind is Kind.PROHIBITION)
        # There is nothing to quote where nothing happened, unless that is a fault of what was said.
        quoted = yes or (failed and bool(check.situation or self._plan.scales[check.question].usually_yes))
        reason = self._reason(check.question, lean, yes, in_own_words=failed and quoted)
        return CriterionResult.of(criterion, outcome, reason, lean.evidence if quoted else [])

    def _decide(
        self, question: str, kind: Kind, lean: Lean, lessons: Sequence[Lesson] = ()
    ) -> tuple[Outcome, Score]:
        scale, sign = self._plan.scales[question], -1 if kind is Kind.PROHIBITION else 1
        margin, second_look = (sign * (odds - scale.cut(kind)) for odds in (lean.score, lean.beside_the_line))
        score = Score(scale=scale.name, value=round(margin, 2))
        return outcome_of(score, second_look, lessons), score

    def _is_a_firm_yes(self, question: str, lean: Lean) -> bool:
        """Firm enough to accuse."""
        return self._decide(question, Kind.PROHIBITION, lean)[0] is Outcome.FAILURE

    def _needed_leave(self, check: Check) -> Lean | None:
        """The model passes whatever a policy might allow, so the deed alone is enough for a doubt."""
        if not check.deed:
            return None
        lean = self._reading.lean(check.deed)
        return lean if self._is_a_firm_yes(check.deed, lean) else None

    def _reason(self, question: str, lean: Lean, yes: bool, in_own_words: bool = False) -> str:
        """Writing costs twice what reading does, so the model writes only what someone will want to read."""
        answer = "Yes" if yes else "No"
        if not (in_own_words or self._in_language):
            return f"{question} {answer}."
        opening = f" {answer}\nReason (under ten words{self._in_language}):"
        return self._reading.model.sentence(lean.chat + opening)


def _unsure(criterion: Criterion, reason: str, lean: Lean) -> CriterionResult:
    return in_doubt(CriterionResult.of(criterion, Outcome.UNKNOWN, reason, lean.evidence))
