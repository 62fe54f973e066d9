"""Tell whether two tests of failures put an agent in much the same situation."""

from dataclasses import dataclass

from afterword.core.golden.golden import Golden
from afterword.core.golden.recording import Recording, calls_of
from afterword.core.issues.wording import message_of, similarity, words_of
from afterword.core.tool_failure import find_tool_failures

_ALIKE = 0.8  # The cosine similarity of two requests' words.
_ENOUGH_WORDS = 3  # A request such as "Yes, please" is known only by what the user had said before it.


@dataclass(frozen=True)
class Situation:
    """A test's rules, tools, errors and request, without their ids, numbers and names."""

    rules: frozenset[tuple[str, str]]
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
            frozenset((criterion.id or criterion.name, criterion.source) for criterion in golden.criteria),
            frozenset(call.name for call in calls_of(recording.reply)),
            frozenset(words_of(message_of(each.error)) for each in find_tool_failures(recording.reply)),
            words,
        )

    def is_like(self, other: "Situation") -> bool:
        if (self.rules, self.tools, self.errors) != (other.rules, other.tools, other.errors):
            return False
        return self.words == other.words or similarity(self.words, other.words) >= _ALIKE
