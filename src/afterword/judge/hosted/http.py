"""For the servers that are asked over plain HTTP."""

from contextlib import suppress
from typing import Any, TypeVar

import httpx2
from pydantic import BaseModel

from afterword.core.evaluation import ErrorCode
from afterword.judge.base import JudgeError, JudgeSetupError
from afterword.judge.hosted.endpoint import detail_of, http_failure, out_of_quota
from afterword.judge.hosted.reply import invalid_reply
from afterword.judge.spec import JudgeSpec

Shape = TypeVar("Shape", bound=BaseModel)


class ModelServer:
    def __init__(self, spec: JudgeSpec, url: str) -> None:
        self._spec = spec
        # The judge times each call, and limits how many there are.
        self._client = httpx2.AsyncClient(
            base_url=url,
            headers={"Authorization": f"Bearer {spec.key}"} if spec.key else {},
            timeout=None,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        )

    async def post(self, path: str, body: dict[str, Any]) -> httpx2.Response:
        try:
            return await self._client.post(path, json=body)
        except httpx2.HTTPError as error:
            message = f"{self._spec.name} could not be reached: {detail_of(self._spec, error)}"
            raise JudgeError(ErrorCode.JUDGE_UNAVAILABLE, message) from None

    def read(self, response: httpx2.Response, shape: type[Shape]) -> Shape:
        name, status = self._spec.name, response.status_code
        if response.is_success:
            try:
                return shape.model_validate(response.json())
            except (ValueError, RecursionError):
                raise invalid_reply("could not be read") from None
        if status == 402 or "insufficient_quota" in response.text:
            raise out_of_quota(name, self.detail(response))
        if response.is_redirect:
            raise JudgeSetupError(f"{name} is at another address (HTTP {status}). Check the base URL.")
        if "context_length_exceeded" in response.text:
            status = 413
        wait = response.headers.get("retry-after", "")
        raise http_failure(name, status, self.detail(response), float(wait) if wait.isdecimal() else None)

    def detail(self, response: httpx2.Response) -> str:
        with suppress(ValueError, RecursionError):
            return detail_of(self._spec, response.json())
        return detail_of(self._spec, response.text)

    async def close(self) -> None:
        await self._client.aclose()
