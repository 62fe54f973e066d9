"""Check a case's claims by code, before its judge is asked about the open ones.

Each judge calls this on the case that it was given, which is already redacted. So no claim can show the model
what the transcript hides.
"""

from afterword.core.claims.check import CheckedClaims, check_claims
from afterword.core.rubric import Builtin, Criterion
from afterword.judge.base import Case


def claims_criterion(case: Case) -> Criterion | None:
    return next((c for c in case.rubric.criteria if c.builtin is Builtin.SUPPORTED_CLAIMS), None)


def checked_claims(case: Case) -> CheckedClaims:
    """This blocks, so never call it on an event loop."""
    instructions = "" if case.own_instructions else case.agent_instructions
    return check_claims(case.messages, instructions, case.policy_for_claims, case.metadata_without_links)
