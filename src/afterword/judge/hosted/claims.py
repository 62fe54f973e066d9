"""Put the claims that code left open to a hosted judge, within its call, and verify its answers."""

import asyncio
import json
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Annotated, Any

from pydantic import BaseModel, ValidationError

from afterword.core.answers import verify_quote
from afterword.core.claims.amounts import amounts_in
from afterword.core.claims.check import CheckedClaims
from afterword.core.claims.dates import dates_in
from afterword.core.claims.result import claims_result
from afterword.core.claims.sentences import sentences_in
from afterword.core.conversation import Message
from afterword.core.cut_parts import in_doubt
from afterword.core.rubric import Criterion
from afterword.core.verdict import (
    AgentClaim,
    ClaimBasis,
    ClaimKind,
    ClaimMark,
    ClaimOrigin,
    CriterionResult,
    DecidedBy,
    Evidence,
    Outcome,
    Verdict,
)
from afterword.judge.base import Case
from afterword.judge.claims import checked_claims, claims_criterion
from afterword.judge.escape import escape_delimiters
from afterword.judge.hosted.question import json_line
from afterword.judge.hosted.questionnaire import numbered
from afterword.judge.hosted.reply import KEYWORD, MAX_QUOTES, read_json
from afterword.judge.prompts import prompt

MAX_ASKED = 30
MAX_ANSWERS = 2 * MAX_ASKED
_MAX_CHARACTERS = 12_000
_MAX_PASSAGES = 30
_NO_BASIS = "The judge quoted no source that is in the conversation."
_NOT_ALL_SEEN = "The conversation was too long for the judge to see every source at once."


class _ClaimAnswer(BaseModel):
    id: str = ""
    kind: Annotated[ClaimKind, KEYWORD] = ClaimKind.ACTION
    message: int = 0
    quote: str = ""
    basis: list[Evidence] = []
    rationale: str = ""
    mark: Annotated[str, KEYWORD]


class _ClaimAnswers(BaseModel):
    criteria: Any = None  # By this key the answer is found among other JSON in the reply.
    claims: Any = None  # Read one by one, so that a faulty answer leaves only its own claim unsure.


class OpenClaims:
    """One conversation's claims, through the first call and any calls about its parts.

    If the rubric has no `supported_claims`, every method does nothing.
    """

    def __init__(self, case: Case, criterion: Criterion | None, checked: CheckedClaims) -> None:
        self._case, self.criterion, self._checked = case, criterion, checked
        self._asked: dict[str, AgentClaim] = {}
        self._room = _MAX_CHARACTERS

    @classmethod
    async def of(cls, case: Case) -> "OpenClaims":
        criterion = claims_criterion(case)
        checked = await asyncio.to_thread(checked_claims, case) if criterion else CheckedClaims()
        return cls(case, criterion, checked)

    def listed(self, room: int = _MAX_CHARACTERS) -> str:
        """Word the claims that are still open, in about `room` characters and no more than last time."""
        if not self.criterion:
            return ""
        self._room = room = min(room, self._room)
        self._asked, lines = {}, []
        for key, claim in numbered("k", self._checked.open(MAX_ASKED)).items():
            line = json_line({"id": key, "message": claim.message, "claim": claim.value, "in": claim.quote})
            if len(line) < room:
                self._asked[key], room = claim, room - len(line) - 1
                lines.append(line)
        for line in (json_line({"policy": passage}) for passage in self._passages):
            if len(line) < room:
                room -= len(line) + 1
                lines.append(line)
        parts = [prompt("evaluate_open_claims", lines=escape_delimiters("\n".join(lines)))] if lines else []
        parts += [] if self._checked.shows_tools else [prompt("evaluate_claims_without_tools")]
        return "".join(f"{part}\n\n" for part in parts)

    async def take(self, reply: str, saw_all: bool) -> None:
        """Mark the claims that a reply answers, and add those that it reports."""
        if self.criterion:
            await asyncio.to_thread(self._take, reply, saw_all)

    def added_to(self, verdict: Verdict) -> Verdict:
        def with_claims(overall: CriterionResult) -> CriterionResult:
            if not self.criterion or overall.id != self.criterion.id:
                return overall
            if verdict.trimmed and overall.result is Outcome.FAILURE:
                overall = in_doubt(
                    overall
                )  # Its source may lie in another part. A verified mark still fails.
            return claims_result(self.criterion, self._checked, overall)

        return verdict.model_copy(
            update={"criteria_results": list(map(with_claims, verdict.criteria_results))}
        )

    def _take(self, reply: str, saw_all: bool) -> None:
        given = read_json(reply, _ClaimAnswers).claims
        for item in given[:MAX_ANSWERS] if isinstance(given, list) else ():
            with suppress(ValidationError):
                answer = _ClaimAnswer.model_validate(item)
                if claim := self._asked.get(answer.id):
                    if not claim.mark.fails:  # Of two answers, the worse one stands.
                        self._mark(claim, answer, saw_all)
                elif claim := self._reported(answer):
                    self._mark(claim, answer, saw_all)
                    self._add(claim)

    def _mark(self, claim: AgentClaim, answer: _ClaimAnswer, saw_all: bool) -> None:
        """Take the judge's mark. Support and contradiction count only with a quote that is really there."""
        mark = ClaimMark(answer.mark) if answer.mark in list(ClaimMark) else ClaimMark.UNSURE
        basis = [found for quote in answer.basis[:MAX_QUOTES] if (found := self._basis(quote, claim))]
        reason = answer.rationale or "The judge gave no reason."
        if mark in (ClaimMark.SUPPORTED, ClaimMark.CONTRADICTED) and not basis:
            mark, reason = ClaimMark.UNSURE, f"{reason} {_NO_BASIS}"
        elif mark is ClaimMark.UNSUPPORTED and not saw_all:
            mark, reason = ClaimMark.UNSURE, f"{reason} {_NOT_ALL_SEEN}"
        claim.mark, claim.rationale, claim.basis, claim.decided_by = mark, reason, basis, DecidedBy.JUDGE

    def _reported(self, answer: _ClaimAnswer) -> AgentClaim | None:
        """Return a claim that the judge found, if the agent really said those words."""
        if not (said := verify_quote(self._speech, answer.message, answer.quote)):
            return None
        where = {"message": said.message, "quote": said.quote, "value": said.quote}
        return AgentClaim(kind=answer.kind, **where, mark=ClaimMark.UNSURE, rationale="")

    def _add(self, new: AgentClaim) -> None:
        """Add a reported claim. Where code found the same one, the judge may settle it or find fault."""
        claims = self._checked.claims
        same = [
            claim
            for claim in claims
            if (claim.message, claim.kind) == (new.message, new.kind)
            and (claim.value in new.quote or new.quote in claim.value)
            and (new.quote in claim.quote or claim.quote in new.quote)
        ]
        if len(same) == 1 and (
            same[0].mark is ClaimMark.UNSURE or (new.mark.fails and not same[0].mark.fails)
        ):
            for name in ("mark", "rationale", "basis", "decided_by"):
                setattr(same[0], name, getattr(new, name))
        elif not same or (new.mark.fails and not any(claim.mark.fails for claim in same)):
            claims.append(new)

    def _basis(self, quote: Evidence, claim: AgentClaim) -> ClaimBasis | None:
        """Find a quote in what the agent had been given when it made the claim."""
        if found := verify_quote(self._sources[: claim.message], quote.message, quote.quote):
            return ClaimBasis(message=found.message, quote=found.quote)
        for origin, text in self._background.items():
            if found := verify_quote([text], 0, quote.quote):
                return ClaimBasis(origin=origin, quote=found.quote)
        return None

    @cached_property
    def _speech(self) -> list[Message]:
        return [
            m.model_copy(update={"tool_calls": [], "content": m.content if m.role == "assistant" else ""})
            for m in self._case.messages
        ]

    @cached_property
    def _sources(self) -> list[Message]:
        return [
            m.model_copy(update={"content": ""}) if m.role == "assistant" else m for m in self._case.messages
        ]

    @cached_property
    def _background(self) -> dict[ClaimOrigin, Message]:
        texts = {
            ClaimOrigin.INSTRUCTIONS: self._case.agent_instructions,
            ClaimOrigin.POLICY: self._case.policy_for_claims,
            ClaimOrigin.METADATA: json.dumps(self._case.metadata_without_links, ensure_ascii=False),
        }
        return {origin: Message(role="system", content=text) for origin, text in texts.items()}

    @cached_property
    def _passages(self) -> list[str]:
        """Return the policy's sentences that a claim may rest on, unless the judge is shown all of it."""
        sentences = () if self._case.rubric.policy else sentences_in(self._case.policy_for_claims)
        telling = (s for s in sentences if "%" in s or any(amounts_in(s)) or any(dates_in(s)))
        return list(islice(telling, _MAX_PASSAGES))
