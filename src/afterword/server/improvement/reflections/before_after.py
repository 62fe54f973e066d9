"""Compares the agent's conversations before and after an accepted proposal."""

from dataclasses import replace

from django.urls import reverse

from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.pagination import page_of
from afterword.server.improvement.comparisons.comparison import Caveat, Comparison
from afterword.server.improvement.comparisons.live import compare_versions
from afterword.server.improvement.reflections.models import Proposal


def comparison_for(proposal: Proposal) -> Comparison | None:
    """Compare the version that a proposal made with the one that it changed.

    That one may have had no conversations, as when the instructions were added just before reflecting.
    "Before" is then the version of the last conversation that was graded before the proposal was accepted.
    """
    if not proposal.made:
        return None
    agent, base, made = proposal.agent, proposal.base.label, proposal.made.label
    direct = compare_versions(agent, base, made)
    if direct.a.count:
        return direct
    latest = page_of(Filter(agent=agent.id, graded=True, until=proposal.decided_at), 1).rows
    if not latest or (before := latest[0].conversation.agent_version) in (base, made):
        return direct
    message = (
        f"{base} has no graded conversations, so {made} is compared with {before}. "
        "Any other change between those two versions also affects the figures."
    )
    caveat = Caveat(
        "earlier_version", message, reverse("agent_versions", args=[agent.id]), "See the versions"
    )
    comparison = compare_versions(agent, before, made)
    return replace(comparison, caveats=[caveat, *comparison.caveats])
