"""Tell whether two tests of failures put an agent in much the same situation."""

from dataclasses import dataclass

from afterword.core.golden.golden import Golden
from afterword.core.golden.recording import Recording, calls_of
from afterword.core.issues.wording import message_of, similarity, words_of
from afterword.core.rubric import Criterion
from afterword.core.tool_failure import find_tool_failures

_ALIKE = 0.8  # The cosine similarity of two requests' words.
_ENOUGH_WORDS = 3  # A request such as "Yes, please" is known only by what the user had said before it.


def rule_of(criterion: Criterion) -> str:
    """Return what a criterion demands, which a new name, priority or description does not change."""
    worded = {"prompt", "fails_when", "applies_when"} if criterion.is_rule else set()
    return criterion.model_dump_json(include={"words", "check", "builtin", *worded})


@dataclass(frozen=True)
class Situation:
    """A test's rules, tools, errors and request, without their ids, numbers and names."""

    rules: frozenset[str]
    tools: frozenset[str]
    errors: frozenset[frozenset[str]]
    words: frozenset[str]

    @classmethod
    def of(cls, golden: Golden) -> "Situation":
        recording = golden.recording or Recording()
        said = [message.content for message in recording.history if message.role == "user"]
        said.append(" ".join(step.text_content for step in golden.steps if step.action_type.is_message))
        words: frozenset[str] = frozenset()
        while said and len(words) < _ENOUGH_WORDS:
            words |= words_of(said.pop())
        return cls(
            frozenset(rule_of(each) if each.id else f"{each.name} {each.source}" for each in golden.criteria),
            frozenset(call.name for call in calls_of(recording.reply)),
            frozenset(words_of(message_of(each.error)) for each in find_tool_failures(recording.reply)),
            words,
        )

    def is_like(self, other: "Situation") -> bool:
        if (self.rules, self.tools, self.errors) != (other.rules, other.tools, other.errors):
            return False
        return self.words == other.words or similarity(self.words, other.words) >= _ALIKE
