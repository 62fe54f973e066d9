"""Turn a question about many conversations into a criterion that is answered for each one."""

import re

from afterword.core import reading
from afterword.core.errors import InputError
from afterword.core.rubric import Criterion
from afterword.core.text import storable

MAX_QUESTION = 300
_NAME = "A question about this one conversation"

_VERB = r"(?:did|does|do|was|were|is|are|has|have|had|can|could)(?:n['’]t)?"
_PEOPLE = r"(?:users?|customers?|people|callers?|clients?)"
_ASKS_WHICH = re.compile(
    rf"(?:who|how often|(?:when|where)(?= {_VERB} the (?:agent|assistant|bot|user|customer) )"
    rf"|(?:in )?(?:which|what|how many) (?:of (?:the|our) )?"
    rf"(?:(?P<people>{_PEOPLE})|(?P<chats>conversations?|chats?|calls?|times))) (?P<rest>.+)",
    re.I,
)
_HAS_SUBJECT = re.compile(rf"{_VERB} (?:the|our|we|it|they|there|someone|anyone|{_PEOPLE}) ", re.I)
_YES_OR_NO = re.compile(rf"{_VERB} ", re.I)
_OPEN_ENDED = re.compile(r"(?:what|why|how)\b", re.I)
_SINGULAR = {"were": "was", "are": "is", "have": "has", "do": "does"}


def criterion_for(question: str) -> Criterion:
    """Return a criterion that fails where the answer is Yes, since both judges give a quote for a failure."""
    text = " ".join(storable(question).split())
    if not any(map(str.isalnum, text)):
        raise InputError.at("", "Type a question first")
    if len(text) > MAX_QUESTION:
        raise InputError.at("", f"A question can have at most {MAX_QUESTION} characters")
    prompt = _about_one_conversation(text)
    fails_when = reading.YES if prompt.endswith(("?", "？")) else reading.TRUE
    return Criterion(id="question", name=_NAME, prompt=prompt, fails_when=fails_when)


def _about_one_conversation(text: str) -> str:
    """Reword an English "Who…?" or "How many…?", since the embedded judge can only say Yes or No."""
    if not (found := _ASKS_WHICH.fullmatch(text.rstrip("?？. "))):
        if _OPEN_ENDED.match(text):
            raise InputError.at(
                "", "Ask something that can be counted, such as “Who complained about delivery?”"
            )
        return f"{text.rstrip('?？. ')}?" if _YES_OR_NO.match(text) else text
    if _HAS_SUBJECT.match(rest := found["rest"]):
        return f"{rest[0].upper()}{rest[1:]}?"
    subject = "The user" if found["people"] else "The conversation" if found["chats"] else "Someone"
    verb, space, more = rest.partition(" ")
    return f"{subject} {_SINGULAR.get(verb, verb)}{space}{more}."
