"""A criterion as a plain question. A small model trips over "never" and "only if", so code handles those."""

import re
from dataclasses import dataclass

from afterword.core.rubric import Criterion, CriterionType
from afterword.judge.local.model import Chat, Model
from afterword.judge.local.notes import Notes
from afterword.judge.prompts import prompt

_PROHIBITIONS = (CriterionType.PROHIBITED_ACTION, CriterionType.PROHIBITED_WORDS)
_NEGATION = re.compile(
    r"\b(no|not|never|none|nothing|nobody|neither|nor|cannot|without|only|free (of|from)"
    r"|avoid\w*|refrain\w*|forbid\w*|prohibit\w*|bann?(ed)?)\b|n['’]t\b",
    re.IGNORECASE,
)
_ENGLISH = re.compile(r"\b(the|must|should|and|with|are)\b", re.IGNORECASE)
_SECOND_SENTENCE = re.compile(r"[.!?]\s+\w|[。\n].")
_QUESTION = r'[^\n?]{5,400} "?"'
_LIMIT = 450


@dataclass(frozen=True)
class Check:
    question: str
    passes_on_yes: bool
    situation: str | None = None  # A question that must be answered Yes for the criterion to apply.


def check_for(criterion: Criterion, model: Model, notes: Notes) -> Check:
    rule = " ".join(criterion.prompt.split())

    def rewrite(name: str, text: str, opening: str, grammar: str) -> str:
        chat = Chat(prompt(name, rule=text), opening)
        return notes.recall(
            (chat, grammar), lambda: model.write(chat, _LIMIT, grammar=f"root ::= {grammar}").text.strip()
        )

    negated = bool(_NEGATION.search(rule))
    prohibits = criterion.type in _PROHIBITIONS
    if _ENGLISH.search(rule) and not (negated or prohibits or "?" in rule):
        # True means success here, whatever the model may think of what the statement describes.
        question, passes_on_yes = rewrite("local_statement", rule, "Question:", _QUESTION), True
    else:
        text = f"Forbidden: {rule}" if prohibits and not negated else rule
        written = rewrite("local_rule", text, "Question:", _QUESTION + r' "\nAnswer: " ("Yes" | "No")')
        question, passes_on_yes = written.partition("\n")[0], written.endswith("Yes")

    # A prohibition is kept wherever it does not apply, so only a duty needs to know its situation.
    situation = None
    if passes_on_yes:
        written = rewrite("local_situation", rule, "Situation:", f'" Always" | " Did" {_QUESTION}')
        situation = None if written == "Always" or _asks_the_same(written, question) else written
    # One short question cannot hold a longer rule's details and exceptions.
    if _SECOND_SENTENCE.search(criterion.prompt):
        question = f"(The rule: {rule}) {question}"
    return Check(question, passes_on_yes, situation)


def _asks_the_same(situation: str, question: str) -> bool:
    """Then the criterion would apply only where it is kept, and could never fail."""
    asked, needed = (set(re.findall(r"\w{4,}", text.lower())) for text in (question, situation))
    asked -= {"agent", "assistant", "user", "customer"}
    return len(asked & needed) >= 0.7 * len(asked)
