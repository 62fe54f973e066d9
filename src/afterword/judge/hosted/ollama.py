"""Ollama, by its native route: the chat-completions one silently cuts a long prompt."""

import os

import httpx

from afterword.core.evaluation import ErrorCode
from afterword.judge.base import Answer, JudgeError, Usage
from afterword.judge.hosted.endpoint import http_failure
from afterword.judge.hosted.questionnaire import Schema
from afterword.judge.hosted.reply import invalid_reply
from afterword.judge.spec import JudgeSpec
from afterword.settings import Settings

# One size for every request, since Ollama reloads the model whenever it changes.
CONTEXT_TOKENS = 32_768
# Ollama answers one request at a time by default; more would only time out in its queue.
CONCURRENCY = 2


class OllamaEndpoint:
    context_tokens: int | None = CONTEXT_TOKENS

    def __init__(self, spec: JudgeSpec, settings: Settings) -> None:
        self._spec = spec
        url = spec.url or os.environ.get("OLLAMA_BASE_URL", "http://127.0.0.1:11434")
        self._client = httpx.AsyncClient(
            base_url=url.rstrip("/").removesuffix("/v1"),
            headers={"Authorization": f"Bearer {spec.key}"} if spec.key else {},
            timeout=None,
        )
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
        try:
            response = await self._client.post("/api/chat", json=body)
        except httpx.HTTPError as error:
            message = f"{self._spec.name} could not be reached: {error}"
            raise JudgeError(ErrorCode.JUDGE_UNAVAILABLE, message) from None
        if not response.is_success:
            wait = response.headers.get("retry-after", "")
            retry_after = float(wait) if wait.isdecimal() else None
            raise http_failure(self._spec.name, response.status_code, response.text, retry_after)
        try:
            reply = response.json()
            text = str(reply["message"]["content"])
        except (ValueError, LookupError, TypeError):
            raise invalid_reply("could not be read") from None
        if reply.get("done_reason") == "length":
            raise invalid_reply("was cut off")
        return Answer(text, Usage(reply.get("prompt_eval_count", 0), reply.get("eval_count", 0)))

    async def close(self) -> None:
        await self._client.aclose()
