"""One conversation in front of the model. It is read once; each question then costs only its own words."""

from collections.abc import Sequence

from afterword.core.conversation import Message
from afterword.core.evaluation import ErrorCode
from afterword.core.transcript import MIN_BUDGET, build_transcript
from afterword.judge.base import JudgeError
from afterword.judge.local.model import Chat, Model
from afterword.judge.prompts import prompt

# More than any ordinary text has, so that the first try cuts nothing that would fit.
_CHARACTERS_A_TOKEN = 8
_LINE = r'root ::= [^\n] [^\n]+ "\n"'
_SENTENCE_ENDS = ["\n", ". ", "。"]


class Reading:
    """Questions stand in the model's own turn, which saves the tokens of a new turn for each."""

    def __init__(self, model: Model, messages: Sequence[Message], agent: str = "", reserve: int = 0) -> None:
        """`reserve` is the tokens to leave free for a question and its answer."""
        self.model = model
        self.messages = messages
        room = model.context - reserve
        budget = room * _CHARACTERS_A_TOKEN
        while True:
            self.transcript = build_transcript(messages, budget)
            self._chat = Chat(prompt("local_read", agent=agent, transcript=self.transcript.text))
            if (size := len(model.tokens(self._chat))) <= room:
                return
            if budget <= MIN_BUDGET:
                message = f"The rubric's longest rule leaves no room in the model's {model.context:,} tokens."
                raise JudgeError(ErrorCode.JUDGE_REFUSED, message)
            budget = int(min(budget, len(self.transcript.text)) * 0.97 * room / size)

    def asked(self, question: str) -> Chat:
        return self._chat + f"Q: {question}\nA:"

    def log_odds(self, question: str) -> float:
        yes, no = self.model.log_chances(self.asked(question), ["yes", "no"])
        return yes - no

    def sentence(self, chat: Chat, limit: int) -> str:
        written = self.model.write(chat, limit, grammar=_LINE, stop=_SENTENCE_ENDS)
        text = written.text.strip()
        if not written.complete:
            return f"{text}…"
        return f"{text}." if text[-1:].isalnum() else text
