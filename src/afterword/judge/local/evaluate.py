"""A whole rubric, a question at a time. Probabilities decide; words are written afterwards."""

import math
from typing import get_args

from afterword.core.data_value import typed_value
from afterword.core.evidence import verify_quote
from afterword.core.rubric import MAX_DESCRIPTION, MAX_NAME, Criterion, DataPoint, DataType, Rubric, Tag
from afterword.core.text import shorten
from afterword.core.verdict import CriterionResult, DataResult, Evidence, Outcome, Sentiment, Verdict
from afterword.judge.base import Case
from afterword.judge.local.calibration import Scale
from afterword.judge.local.check import Check, Kind
from afterword.judge.local.model import Chat, Model
from afterword.judge.local.notes import Notes
from afterword.judge.local.plan import plan_for
from afterword.judge.local.reading import Reading

SENTENCE_TOKENS = 60
QUOTE_TOKENS = 40
# For what follows a question: the answer, its reason and a quote.
ANSWER_TOKENS = 200

OUTCOME = "Did the agent handle the request well?"
OUTCOME_FAILS_BELOW, OUTCOME_SUCCEEDS_ABOVE = -3.5, -1.0
SENTIMENT = "At the end, is the user positive, neutral or negative?"
SENTIMENT_SHARE = 0.6  # With less of the probability than this, a feeling is neutral.

_NUMBER = r'" " "-"? [0-9] [0-9,]{0,18} ("." [0-9]{1,8})?'
_VALUES = {
    DataType.STRING: r'" \"" [^"\n]+ "\""',
    DataType.BOOLEAN: '" true" | " false"',
    DataType.INTEGER: _NUMBER,
    DataType.NUMBER: _NUMBER,
}


def evaluate(model: Model, notes: Notes, case: Case) -> Verdict:
    rubric = case.rubric
    plan = plan_for(rubric, model, notes)
    longest = max((len(model.text_tokens(question)) for question in plan.questions), default=0)
    reading = Reading(model, case.messages, _introduction(case), longest + ANSWER_TOKENS)
    interview = _Interview(reading, plan.scales, rubric)
    # A tag needs as firm a Yes as an accusation does.
    applied = [name for name, ask in plan.tags.items() if interview.says_yes(ask, Kind.PROHIBITION)]
    return Verdict(
        criteria_results=list(map(interview.criterion, rubric.criteria, plan.checks)),
        applied_tags=applied,
        # A conversation that a tag already covers needs no new one.
        suggested_tags=interview.new_tags() if rubric.include_auto_tags and not applied else [],
        data_results=list(map(interview.data, rubric.data_points, plan.data)),
        sentiment=interview.sentiment() if rubric.sentiment.enabled else None,
        call_successful=interview.outcome(),
        summary=interview.summary(),
        trimmed=reading.transcript.cuts,
    )


def _introduction(case: Case) -> str:
    parts = (shorten(case.agent_name, MAX_NAME), shorten(case.agent_description, MAX_DESCRIPTION))
    return f"About the agent: {': '.join(filter(None, parts))}\n\n" if any(parts) else ""


class _Interview:
    def __init__(self, reading: Reading, scales: dict[str, Scale], rubric: Rubric) -> None:
        self._reading = reading
        self._model = reading.model
        self._scales = scales
        self._rubric = rubric
        self._in_language = "" if rubric.language.casefold() == "english" else f", in {rubric.language}"

    def says_yes(self, question: str, kind: Kind) -> bool:
        return self._reading.log_odds(question) > self._scales[question].cut(kind)

    def criterion(self, criterion: Criterion, check: Check) -> CriterionResult:
        if check.situation and self._reading.log_odds(check.situation) < 0:
            _, reason = self._explain(check.situation, False)
            return CriterionResult.of(criterion, Outcome.UNKNOWN, reason, [])
        yes = self.says_yes(check.question, check.kind)
        explained, reason = self._explain(check.question, yes)
        if yes != (check.kind is Kind.PROHIBITION):
            return CriterionResult.of(criterion, Outcome.SUCCESS, reason, [])
        # There is nothing to quote where the fault is that nothing happened.
        happened = yes or check.situation or self._scales[check.question].usually_yes
        return CriterionResult.of(
            criterion, Outcome.FAILURE, reason, self._quote(explained) if happened else []
        )

    def _explain(self, question: str, yes: bool) -> tuple[Chat, str]:
        opening = f" {'Yes' if yes else 'No'}\nReason (under ten words{self._in_language}):"
        chat = self._reading.asked(question) + opening
        reason = self._reading.sentence(chat, SENTENCE_TOKENS)
        return chat + f" {reason}", reason

    def _quote(self, explained: Chat) -> list[Evidence]:
        quote = self._model.write(explained + '\nExact quote: "', QUOTE_TOKENS, stop=['"', "\n"]).text
        messages = self._reading.messages
        evidence = verify_quote(messages, len(messages) - 1, quote)
        return [evidence] if evidence else []

    def data(self, point: DataPoint, question: str) -> DataResult:
        value = None
        if self.says_yes(question, Kind.REPORT):
            chat = self._reading.asked(question) + f" Yes\n{point.name} ="
            written = self._model.write(chat, SENTENCE_TOKENS, grammar=f"root ::= {_VALUES[point.data_type]}")
            value = typed_value(written.text.strip(' ",'), point.data_type)
        return DataResult(id=point.id, name=point.name, data_type=point.data_type, value=value)

    def new_tags(self) -> list[Tag]:
        chat = self._reading.asked("What is the general topic, as a snake_case tag?")
        grammar = 'root ::= " " [a-z]{2,20} ("_" [a-z]{2,20}){0,2}'
        name = self._model.write(chat, SENTENCE_TOKENS, grammar=grammar).text.strip()
        if name in {tag.name.casefold() for tag in self._rubric.tags}:
            return []
        meaning = self._reading.sentence(chat + f" {name}\nDefinition{self._in_language}:", SENTENCE_TOKENS)
        return [Tag(name=name, description=shorten(meaning, MAX_DESCRIPTION))]

    def sentiment(self) -> Sentiment:
        choices: tuple[Sentiment, ...] = get_args(Sentiment)
        chances = list(map(math.exp, self._model.log_chances(self._reading.asked(SENTIMENT), choices)))
        best = max(chances)
        return choices[chances.index(best)] if best >= SENTIMENT_SHARE * sum(chances) else "neutral"

    def outcome(self) -> Outcome:
        score = self._reading.log_odds(OUTCOME)
        if score < OUTCOME_FAILS_BELOW:
            return Outcome.FAILURE
        return Outcome.SUCCESS if score > OUTCOME_SUCCEEDS_ABOVE else Outcome.UNKNOWN

    def summary(self) -> str:
        question = f"What happened, in one short sentence{self._in_language}?"
        return self._reading.sentence(self._reading.asked(question), SENTENCE_TOKENS)
