"""Ollama, by its native route: the chat-completions one silently cuts a long prompt."""

import os

from afterword.core.conversation import Shape
from afterword.judge.base import Answer, Usage
from afterword.judge.hosted.endpoint import check_ending
from afterword.judge.hosted.http import ModelServer
from afterword.judge.hosted.questionnaire import Schema
from afterword.judge.spec import JudgeSpec
from afterword.settings import Settings

# One size for every request, since Ollama reloads the model whenever it changes.
CONTEXT_TOKENS = 32_768
# Ollama answers one request at a time by default; more would only time out in its queue.
CONCURRENCY = 2


class _Said(Shape):
    content: str


class _Reply(Shape):
    message: _Said
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


class OllamaEndpoint:
    context_tokens: int | None = CONTEXT_TOKENS

    def __init__(self, spec: JudgeSpec, settings: Settings) -> None:
        self._spec = spec
        url = spec.url or os.environ.get("OLLAMA_BASE_URL", "http://127.0.0.1:11434")
        self._server = ModelServer(spec, url.rstrip("/").removesuffix("/v1"))
        chosen = "judge_concurrency" in settings.model_fields_set
        self.concurrency = settings.judge_concurrency if chosen else CONCURRENCY

    async def complete(self, instructions: str, question: str, schema: Schema) -> Answer[str]:
        body = {
            "model": self._spec.model,
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": question}],
            "format": schema,
            "stream": False,
            "truncate": False,
            "shift": False,
            "options": {"num_ctx": CONTEXT_TOKENS, "temperature": 0},
        }
        reply = self._server.read(await self._server.post("/api/chat", body), _Reply)
        check_ending(self._spec.name, reply.done_reason)
        return Answer(reply.message.content, Usage(reply.prompt_eval_count, reply.eval_count))

    async def close(self) -> None:
        await self._server.close()
