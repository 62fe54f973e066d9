"""Any chat-completions server.

Such a server is often one's own and fast, and through Pydantic AI and OpenAI's SDK a call costs twice the
processor time, and the process 70 MB.
"""

from typing import Any

from pydantic import Field

from afterword.core.conversation import Shape
from afterword.judge.base import Answer, Usage
from afterword.judge.hosted.endpoint import OPTIONAL, check_ending, rejected_among
from afterword.judge.hosted.http import ModelServer
from afterword.judge.hosted.questionnaire import Schema
from afterword.judge.prices import context_tokens, price
from afterword.judge.spec import JudgeSpec
from afterword.settings import Settings


class _Said(Shape):
    content: str | list[dict[str, Any]] = ""
    refusal: str = ""

    @property
    def text(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return "".join(str(part.get("text", "")) for part in self.content if part.get("type") == "text")


class _Choice(Shape):
    message: _Said
    finish_reason: str = ""


class _Cached(Shape):
    cached_tokens: int = Field(default=0, ge=0)


class _Tokens(Shape):
    prompt_tokens: int = Field(default=0, ge=0)
    completion_tokens: int = Field(default=0, ge=0)
    prompt_tokens_details: _Cached = _Cached()


class _Completion(Shape):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Tokens = _Tokens()


class ChatEndpoint:
    def __init__(self, spec: JudgeSpec, url: str, settings: Settings) -> None:
        self._spec, self._server, self._sends = spec, ModelServer(spec, url), set(OPTIONAL)
        self.context_tokens = context_tokens(spec)
        self.concurrency = settings.judge_concurrency

    async def complete(self, instructions: str, question: str, schema: Schema) -> Answer[str]:
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": question}]
        body: dict[str, Any] = {"model": self._spec.model, "messages": messages}
        if "temperature" in (sends := set(self._sends)):
            body["temperature"] = 0
        if "schema" in sends:
            # Strict servers take only a closed schema, as the questionnaire's is.
            named = {
                "name": "answer",
                "schema": schema,
                "strict": schema.get("additionalProperties") is False,
            }
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        response = await self._server.post("/chat/completions", body)
        if response.is_error and (
            rejected := rejected_among(sends, response.status_code, self._server.detail(response))
        ):
            self._sends -= rejected
            return await self.complete(instructions, question, schema)
        completion = self._server.read(response, _Completion)
        choice = completion.choices[0]
        check_ending(self._spec.name, "content_filter" if choice.message.refusal else choice.finish_reason)
        return Answer(choice.message.text, self._usage(completion.usage))

    async def close(self) -> None:
        await self._server.close()

    def _usage(self, tokens: _Tokens) -> Usage:
        read, written = tokens.prompt_tokens, tokens.completion_tokens
        cached = min(tokens.prompt_tokens_details.cached_tokens, read)
        return Usage(read, written, price(self._spec, read, written, cached))
